"""Recording the input, and replaying it."""
