"""A few actions that each take one more key."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from affray.rules.errors import AffrayError
from affray.tui.screen.drawing.rows import Row, Span, chip, packed, row_width
from affray.tui.screen.prompts.prompt import Prompt

_GAP = 2


class Item(NamedTuple):
    """One action of a menu."""

    label: str
    run: Callable[[], object]
    possible: bool = True  # if not, running it says why


class Menu(Prompt):
    """A prompt that runs one of its items at a single key."""

    def __init__(self, title: str, items: Mapping[str, Item]) -> None:
        self.title = title
        self.items = items  # by key

    def key(self, key: str) -> bool:
        if key not in self.items:
            raise AffrayError("Press one of the keys above, or esc to go back.")
        self.items[key].run()
        return True

    def rows(self, width: int) -> list[Row]:
        chips = [chip(key, item.label, item.possible) for key, item in self.items.items()]
        column = min(max(map(row_width, chips)) + _GAP, width // 3)
        cells = ([*one, Span(" " * (-(row_width(one) + 1) % column + 1))] for one in chips)
        return [[Span(f"{self.title} ›", "heading")], *packed(cells, width, gap=0)]
