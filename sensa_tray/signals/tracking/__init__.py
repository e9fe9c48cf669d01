"""Trackers: groups of avatar parameters that together say where a target is."""
