"""Calibration, and the avatar's target selectors."""
