"""Small grammars, each of which reads one kind of field and says just which words it read."""
