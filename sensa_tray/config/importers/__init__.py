"""Turns OscGoesBrrr's settings into a profile and device settings."""
