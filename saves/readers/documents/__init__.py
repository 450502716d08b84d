"""The files that a dungeon key may come in, each turned into Markdown or plain text."""
