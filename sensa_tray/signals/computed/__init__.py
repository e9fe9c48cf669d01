"""Signals worked out from other signals."""
