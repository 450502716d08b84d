"""Every action that the settings file may bind, on any screen and in any game."""

from collections.abc import Iterable

from affray.rules.registry import GAMES, game_named
from affray.rules.text import in_quotes, suggestion
from affray.tui.screen.bindings import Binding
from affray.tui.screen.play.keys import play_bindings
from affray.tui.screen.replay import REPLAY_BINDINGS
from affray.tui.screen.start import start_bindings
from affray.tui.screen.view import APP_BINDINGS

REPLACED = {
    "absent": "status",
    "add_monsters": "confirm",
    "avoid": "leave",
    "bring_back": "status",
    "carry": "campaign",
    "earlier": "order",
    "flee": "status",
    "gauge": "sim",
    "import": "add",
    "join": "add",
    "later": "order",
    "loot_room": "treasure",
    "lose": "hand_over",
    "option": "rules",
    "palette": "help",
    "prepare": "next_fight",
    "pursuit": "leave",
    "reroll": "amend",
    "rest_longer": "rest",
    "room": "read_room",
    "route": "sim",
    "save_as": "keep",
    "shelve": "keep",
    "start": "next",
    "strike_monsters": "meeting",
    "talk": "leave",
    "unidentified": "identify",
    "use": "cast",
    "wander": "table",
    "wanderers": "rooms",
    "workings": "signs",
}
"""For each action that an earlier release had, the one that now does its job."""


def every_binding() -> list[Binding]:
    """List the actions of every screen, in every game."""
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
    problems = []
    for id in ids:
        if id in REPLACED:
            problems.append(
                f"the action {in_quotes(id)} is now part of {in_quotes(REPLACED[id])}. Bind that."
            )
        elif id not in known:
            problems.append(f"there is no action {in_quotes(id)}. {suggestion(id, known)}")
    return problems
