"""The games that can be played: the built-in ones, and the GM's own in the settings folder."""
