"""From a creature's figures, as modules print them, to its entry."""
