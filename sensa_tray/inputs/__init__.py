"""Where events come from. No input knows profiles or devices."""
