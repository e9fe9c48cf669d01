"""Commands in, snapshots out: all that a face sees of the running program."""
