"""Windows: pystray, RegisterHotKey, session and power messages, the Run key."""
