"""Choosing, editing and previewing profiles."""
