"""What each pane shows, as rows of styled text."""
