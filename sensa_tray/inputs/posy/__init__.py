"""Receives Posy pose streams: `posy/1` at revision 1.5, by Ron81 (https://github.com/Ron81/posy).

Only `client` does I/O. Everything is in Posy's axes (right-handed, +X to the avatar's left) up to `measures`.
"""
