"""The data of a fight. Nothing here resolves a rule."""
