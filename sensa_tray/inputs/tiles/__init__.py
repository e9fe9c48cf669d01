"""Measurements that an avatar's shader draws on the screen as QR tiles."""
