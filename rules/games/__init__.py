"""A package for each game. Each is imported only when it is played."""
