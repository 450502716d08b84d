"""What the GM writes for Affray: encounters, the library, house rules and games of their own."""
