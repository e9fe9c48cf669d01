"""Device drivers behind one latch, one set of limits and one lease."""
