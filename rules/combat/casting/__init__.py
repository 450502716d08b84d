"""Using a power: whom it reaches, what it does to them, and the order of it all."""
