"""A simulated avatar, for the demo, the explorer and tests."""
