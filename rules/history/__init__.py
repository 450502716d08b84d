"""The one list of steps: recording them, correcting them, and telling them again."""
