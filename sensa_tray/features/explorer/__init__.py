"""Simulated scenes for the workbench."""
