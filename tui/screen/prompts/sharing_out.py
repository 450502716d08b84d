"""One prompt for a whole find: each thing, and who takes it."""

from collections.abc import Callable, Sequence

from rich.cells import cell_len

from affray.rules.errors import AffrayError
from affray.rules.model.combatant import Combatant
from affray.rules.model.rulebook import Rulebook
from affray.rules.text import fold
from affray.rules.things.thing import Thing, thing_text
from affray.tui.screen.drawing.rows import Row, Span, fit, highlighted, packed, window
from affray.tui.screen.prompts.prompt import Prompt

IDENTIFY_KEY = "tab"  # a letter would name a taker
_FEW = 4  # of a kind, which get a row each so that they can go to several


def rows_for(things: Sequence[Thing]) -> list[Thing]:
    rows = []
    for thing in things:
        rows += [thing.so_many(1)] * thing.number if thing.number <= _FEW else [thing]
    return rows


class SharingOut(Prompt):
    """`accept` gets each thing that has a taker, and `identify` the name of a thing."""

    page_title = "Share out"

    def __init__(
        self,
        rules: Rulebook,
        things: Sequence[Thing],
        members: Sequence[Combatant],
        accept: Callable[[list[tuple[Combatant, Thing]]], object],
        identify: Callable[[str], object],
    ) -> None:
        self._rules = rules
        self._members = members
        self._accept = accept
        self._identify = identify
        self.things = rows_for(things)
        self.takers: list[Combatant | None] = [None] * len(self.things)
        self.index = 0

    def _named_by(self, key: str) -> Combatant | None:
        """By their number, or by an initial that nobody else has."""
        if key.isdecimal():
            return self._members[int(key) - 1] if 0 < int(key) <= len(self._members) else None
        alike = [one for one in self._members if len(key) == 1 and fold(one.name)[:1] == fold(key)]
        return alike[0] if len(alike) == 1 else None

    def key(self, key: str) -> bool:
        if key == "enter":
            taken = [(one, thing) for one, thing in zip(self.takers, self.things, strict=True) if one]
            if not taken:
                raise AffrayError(
                    "Nobody takes anything yet. Press a member's number, or Esc to leave it all."
                )
            self._accept(taken)
            return True
        if key == IDENTIFY_KEY:
            name = self.things[self.index].name
            self._identify(name)
            self.things = [one.known_only_as("") if one.name == name else one for one in self.things]
        elif key in ("up", "down"):
            self.index = (self.index + (1 if key == "down" else -1)) % len(self.things)
        elif key in ("left", "right"):
            choices = [None, *self._members]
            place = choices.index(self.takers[self.index]) + (1 if key == "right" else -1)
            self.takers[self.index] = choices[place % len(choices)]
        elif key in ("0", "backspace", "delete") or self._named_by(key):
            self.takers[self.index] = self._named_by(key)
            self.index = min(self.index + 1, len(self.things) - 1)
        return False

    def pick(self, index: int) -> bool:
        self.index = min(index, len(self.things) - 1)
        return False

    def rows(self, width: int) -> list[Row]:
        members = ([Span(f"{number} ", "key"), Span(one.name)] for number, one in enumerate(self._members, 1))
        return packed(
            [[Span("Who takes it?", "heading")], *members, [Span("0 ", "key"), Span("nobody")]], width
        )

    def page(self, width: int, height: int) -> list[Row]:
        labels = [thing_text(self._rules, thing) for thing in self.things]
        label_width = min(width * 3 // 4, max(map(cell_len, labels)))
        rows = []
        for index in window(len(labels), self.index, height):
            taker, click = self.takers[index], f"pick {index}"
            row = [Span("▸ " if index == self.index else "  ", "key", click)]
            row.append(Span(fit(labels[index], label_width), "", click))
            row.append(Span(f"  {taker.name}", "good", click) if taker else Span("  stays", "quiet", click))
            rows.append(highlighted(row, width) if index == self.index else row)
        return rows

    def keys(self) -> list[tuple[str, str]]:
        keys = [("enter", "Share them out"), ("↑↓", "Thing"), ("←→", "Taker")]
        return [*keys, (IDENTIFY_KEY, "Identify")] if self.things[self.index].known_as else keys
