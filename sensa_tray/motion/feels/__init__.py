"""What a device makes of its channels, ahead of its limits. Pure: the time is an argument."""
