"""The tray, the stop key, sounds and start at login. Each OS has a folder with the same file names."""

APP_NAME = "Sensa Tray"
APP_ID = "sensa-tray"
