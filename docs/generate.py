"""Write the manual's tables of keys and commands from their declarations: python docs/generate.py"""

import re
from collections.abc import Iterable
from pathlib import Path

from msgspec.structs import replace

from affray.rules.combat.action import Action
from affray.rules.game import AnyGame
from affray.rules.registry import GAMES, game_named
from affray.rules.verbs import COMMON_ACTIONS
from affray.rules.verbs.delve import CHECK_ROLLS, MEETING_ROLLS
from affray.tui.screen.bindings import Binding
from affray.tui.screen.keymap import REPLACED
from affray.tui.screen.play.keys import play_bindings
from affray.tui.screen.replay import REPLAY_BINDINGS
from affray.tui.screen.start import start_bindings
from affray.tui.screen.view import APP_BINDINGS

DOCS = Path(__file__).parent
_GENERATED = re.compile(r"(?s)(<!-- generated: ([\w -]+) -->\n).*?(<!-- end -->)")


def _table(header: Iterable[str], rows: Iterable[Iterable[str]]) -> str:
    header = list(header)
    lines = [f"| {' | '.join(row)} |" for row in (header, *rows)]
    lines.insert(1, "|" + "---|" * len(header))
    return "\n".join(lines) + "\n"


def _keys(bindings: Iterable[Binding]) -> str:
    """A game's own actions say nothing of what they do, and are on the game's page."""
    listed = [one for one in bindings if one.does]
    keys = {one.id: one.key for one in listed}
    rows = []
    for one in listed:
        key = one.key or f"{keys[one.menu]} {one.menu_key}"
        is_a_menu = any(other.menu == one.id for other in listed)
        rows.append((f"`{key}`", f"`{one.id}`", f"**{one.does}**" if is_a_menu else one.does))
    return _table(("Key", "Action", "Does"), rows)


def _usage(action: Action) -> str:
    """Less the dice of passing time and of a meeting, and an effect's settings, which are each told once."""
    rolls = action.rolls
    if set(MEETING_ROLLS) <= set(rolls):
        rolls = tuple(roll for roll in rolls if roll not in CHECK_ROLLS)
    if action.verb == "effect":
        return "`effect WHO LABEL [SETTING=VALUE by= force lasts=]`"
    return f"`{replace(action, rolls=rolls).usage()}{' …' if rolls != action.rolls else ''}`"


def _commands(actions: Iterable[Action]) -> str:
    rows = ((_usage(action), re.sub(r"\w+=[\w+]*(?:\".*\")?", r"`\g<0>`", action.does)) for action in actions)
    return _table(("Command", "Does"), rows)


def _actions_of(game: AnyGame) -> str:
    """A rare one is in a menu, which is not the same in a fight and between fights."""
    rows = []
    for action in game.actions:
        bindings = {one.id: one for one in play_bindings(game, action.suits_the_time(between_fights=True))}
        one = bindings[action.verb]
        rows.append((f"`{one.key or f'{bindings[one.menu].key} {one.menu_key}'}`", f"`{action.usage()}`"))
    return _table(("Key", "Command"), rows)


def tables() -> dict[str, str]:
    """Each generated table, by the name in its marker."""
    game = game_named(next(iter(GAMES)))
    fight, between = ({one.id: one for one in play_bindings(game, when)} for when in (False, True))
    everything = [*between.values(), *(one for one in fight.values() if one.id not in between)]
    menus = dict.fromkeys(one.menu for one in everything if one.menu)
    in_menus = [one for menu in menus for one in everything if menu in (one.id, one.menu)]
    own = [one for one in everything if one not in in_menus]
    return {
        "keys at any time": _keys(
            [*(one for one in own if one.id in fight and one.id in between), *APP_BINDINGS]
        ),
        "keys in a fight": _keys([*(one for one in own if one.id not in between), fight["campaign"]]),
        "keys between fights": _keys(one for one in own if one.id not in fight),
        "menus": _keys(in_menus),
        "keys in a replay": _keys(one for one in REPLAY_BINDINGS if one.id not in fight),
        "keys on the start screen": _keys(start_bindings()),
        "commands": _commands(one for one in COMMON_ACTIONS if one.when != "between fights"),
        "commands between fights": _commands(one for one in COMMON_ACTIONS if one.when == "between fights"),
        **{f"actions of {name}": _actions_of(game_named(name)) for name in GAMES},
        "replaced actions": "".join(
            f"- `{new}` replaces {', '.join(f'`{old}`' for old in REPLACED if REPLACED[old] == new)}.\n"
            for new in sorted(set(REPLACED.values()))
        ),
    }


def up_to_date(page: str, generated: dict[str, str]) -> str:
    """The page with each of its generated tables written afresh."""
    return _GENERATED.sub(lambda found: found[1] + "\n" + generated[found[2]] + "\n" + found[3], page)


if __name__ == "__main__":
    generated = tables()
    for path in DOCS.glob("*.md"):
        path.write_text(up_to_date(path.read_text("utf-8"), generated), "utf-8")
