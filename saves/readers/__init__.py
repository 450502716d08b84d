"""Reading what a GM already keeps, in English: stat lines, lists and dungeon keys."""
