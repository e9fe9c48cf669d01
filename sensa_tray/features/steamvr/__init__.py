"""SteamVR: the controller stop, the dashboard panel, notices in view, and starting with it."""
