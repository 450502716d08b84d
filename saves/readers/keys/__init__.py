"""A GM's dungeon key, read in place: its rooms, what is in them, and its tables."""
