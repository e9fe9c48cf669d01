"""A folder for each feature. Features meet only through their `api` and `settings` modules."""
