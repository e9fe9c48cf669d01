"""Looking through the avatar's parameters."""
