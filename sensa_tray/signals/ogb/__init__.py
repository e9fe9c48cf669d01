"""The contacts that VRCFury puts on sockets, plugs and touch zones, in every generation."""
