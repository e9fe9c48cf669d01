"""Reading tracking from tiles on the screen."""
