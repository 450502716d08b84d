"""Plain-text reports, shared by the command line and the screens."""
