"""Pairing, and which feature follows what."""
