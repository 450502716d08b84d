"""What is told of a fight, to the GM and to the players."""
