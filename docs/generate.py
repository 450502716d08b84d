"""Write the manual's tables of keys from their declarations: python docs/generate.py"""

import re
from collections.abc import Iterable
from pathlib import Path

from affray.rules.registry import GAMES, game_named
from affray.tui.screen.bindings import Binding
from affray.tui.screen.keymap import REPLACED
from affray.tui.screen.play.keys import play_bindings
from affray.tui.screen.replay import REPLAY_BINDINGS
from affray.tui.screen.start import start_bindings
from affray.tui.screen.view import APP_BINDINGS

DOCS = Path(__file__).parent
_GENERATED = re.compile(r"(?s)(<!-- generated: ([\w ]+) -->\n).*?(<!-- end -->)")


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
        "replaced actions": _table(
            ("Action", "Now does the job of"),
            (
                (f"`{new}`", ", ".join(f"`{old}`" for old in REPLACED if REPLACED[old] == new))
                for new in sorted(set(REPLACED.values()))
            ),
        ),
    }


def up_to_date(page: str, generated: dict[str, str]) -> str:
    """The page with each of its generated tables written afresh."""
    return _GENERATED.sub(lambda found: found[1] + "\n" + generated[found[2]] + "\n" + found[3], page)


if __name__ == "__main__":
    generated = tables()
    for path in DOCS.glob("*.md"):
        path.write_text(up_to_date(path.read_text("utf-8"), generated), "utf-8")
