"""The games that Affray knows. Each is imported only when it is played."""

from importlib import import_module

from affray.rules.fields import Field
from affray.rules.game import Game

GAMES = {
    "ept": "affray.rules.ept",
    "wizards-realm": "affray.rules.wizards_realm",
    "odnd": "affray.rules.odnd",
}


def ruleset_field() -> Field:
    return Field("ruleset", "choice", choices=tuple(GAMES))


def game_named(name: object) -> Game:
    game: Game = import_module(GAMES[ruleset_field().read(name)]).GAME
    return game
