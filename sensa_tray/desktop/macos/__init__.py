"""macOS: pystray and a LaunchAgent. It has no stop key and no sleep hook."""
