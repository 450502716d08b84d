"""Every action that the settings file may bind, on any screen and in any game."""

from collections.abc import Iterable

from affray.rules.registry import GAMES, game_named
from affray.rules.text import in_quotes, suggestion
from affray.tui.screen.bindings import Binding
from affray.tui.screen.play.keys import play_bindings
from affray.tui.screen.replay import REPLAY_BINDINGS
from affray.tui.screen.start import start_bindings
from affray.tui.screen.view import APP_BINDINGS


def every_binding() -> list[Binding]:
    fighting = (
        binding
        for name in GAMES
        for between_fights in (False, True)
        for binding in play_bindings(game_named(name), between_fights)
    )
    return [*fighting, *REPLAY_BINDINGS, *start_bindings(), *APP_BINDINGS]


def unknown_actions(ids: Iterable[str]) -> list[str]:
    """Return a problem for each id that no screen of any game has."""
    known = dict.fromkeys(binding.id for binding in every_binding())
    return [f"there is no action {in_quotes(id)}. {suggestion(id, known)}" for id in ids if id not in known]
