"""Receiving Posy streams."""
