"""What a party earns: treasure, experience and levels."""
