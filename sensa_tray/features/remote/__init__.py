"""The remote: a small page with large controls, at an address that lasts."""
