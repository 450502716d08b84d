"""The screens. Views and prompts are plain state machines; only app.py and panes/pane.py draw."""
