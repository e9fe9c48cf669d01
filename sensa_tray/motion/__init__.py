"""Signals in, channel values out. Pure: no I/O and no clock."""
