"""Parameters in, signals out. Pure: no I/O and no clock."""
