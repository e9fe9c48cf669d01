"""TCode strokers, over a serial port, UDP, TCP or a WebSocket."""
