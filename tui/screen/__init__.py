"""The screens. Views and prompts are plain state machines; only app.py and drawing/canvas.py paint."""
