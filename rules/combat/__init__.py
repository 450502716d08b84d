"""The mechanisms that every game shares."""
