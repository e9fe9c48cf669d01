"""Importing OscGoesBrrr's settings."""
