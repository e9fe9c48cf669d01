"""The game: hearing it, writing to it, and the controls inside it."""
