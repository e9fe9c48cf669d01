"""Sensa Tray. Its public surface is the command line, the control API and the file formats (docs/cli.md)."""

__version__ = "0.2.0"
