"""Linux: StatusNotifierItem, X11 grabs and the shortcuts portal, logind, XDG autostart."""
