"""Pairing, limiting, testing and driving devices."""
