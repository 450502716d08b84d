"""A campaign's clock, its days of rest, and the beginning and settling of its fights."""
