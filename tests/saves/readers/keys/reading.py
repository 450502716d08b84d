from affray.rules.model.rulebook import Rulebook
from affray.rules.registry import game_named
from affray.saves.content.library import Library
from affray.saves.readers.keys.adventure import read_key


def read(text, ruleset="odnd"):
    game = game_named(ruleset)
    return read_key(text, Rulebook(game), Library(game))


def counts(place):
    return ", ".join(f"{group.count} {group.name}" for group in place.monsters)


def room(text, ruleset="odnd"):
    """The first of two rooms, above an appendix."""
    appendix = "\n\nMONSTERS\n\nBog Thing: AC 6, HD 2, D 1-8\n" if ruleset == "odnd" else ""
    return read(f"1. Hall. {text}\n2. Stairs. Bare.{appendix}", ruleset).rooms[0]


def unread(place):
    return [one.text for one in place.unread]


def unticked(place):
    return [one.text for one in place.proposals if not one.ticked]
