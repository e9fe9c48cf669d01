"""The files that users keep: profiles, settings and the saved stop."""
