"""Things that take the keys for a while. None is a widget, so focus never moves and no key goes astray."""
