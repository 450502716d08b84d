"""Finding creatures in running text: their stat lines, their names and the words around them."""
