"""Rolling on tables, whether they come from a key, the library, house rules or a game."""
