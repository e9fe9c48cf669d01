"""Wires the parts together and owns the threads. It schedules; it holds no rules."""
