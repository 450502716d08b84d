"""What the GM writes: encounters, libraries and house rules."""
