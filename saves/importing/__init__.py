"""Combatants from what the GM already keeps."""
