"""Picking a fight by its title."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from pathlib import Path

from affray.saves.sessions.listing import Listed
from affray.tui.screen.drawing.rows import fit
from affray.tui.screen.prompts.question import Option, Question, narrowing


def fight_picker(
    label: str,
    fights: Iterable[Listed],
    accept: Callable[[Path], object],
    others: Mapping[str, Callable[[], object]] = {},
) -> Question:
    """Make a question that picks a fight. `others` are offered after the unfinished fights."""
    fights = list(fights)

    def options(over: bool) -> list[Option]:
        wanted = (one for one in fights if (one.progress not in ("prepared", "under way")) == over)
        return [
            Option(one.title, partial(accept, one.path), f"{fit(one.progress, 10)} {one.detail}")
            for one in wanted
        ]

    offered = [
        *options(over=False),
        *(Option(name, act) for name, act in others.items()),
        *options(over=True),
    ]
    return Question(label, lambda act: act(), narrowing(offered), page_title="Fights")
