"""The command line and the screens. Only `screen` imports Textual."""
