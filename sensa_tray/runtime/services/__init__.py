"""One service for each part of the program that has commands or a status."""
