"""The page at the end of a campaign's fight: who is left, what they earn, and the treasure."""

from collections.abc import Callable
from typing import Literal

from rich.cells import cell_len

from affray.rules import limits
from affray.rules.campaign.experience import is_due, with_xp, xp_of
from affray.rules.model.fields import Field
from affray.saves.campaign.settling import Settlement
from affray.tui.reports.campaign import experience_text
from affray.tui.screen.drawing.rows import Row, Span, clipped, fit, row_width, window, wrapped
from affray.tui.screen.prompts.editor import Input
from affray.tui.screen.prompts.pages import Form

_TREASURE = Field("treasure", "number", "in coins", 0, 0, limits.TREASURE)
_AWARD = Field("experience", "number", "type a figure to overrule the game's", None, 0, limits.EXPERIENCE)
_POINTS = Field("hit points", "number", "type a figure to overrule the fight's", None, 0, limits.HIT_POINTS)
Then = Literal["", "rest", "next"]
_KEYS: dict[str, Then] = {"enter": "", "r": "rest", "n": "next"}


class SettlingPage(Form):
    """`settle` gets the treasure, the typed awards and hit points, and what the GM wants to do next."""

    def __init__(
        self, settlement: Settlement, settle: Callable[[int, dict[int, int], dict[int, int], Then], object]
    ) -> None:
        self.settlement = settlement
        self.settle = settle
        self.treasure = Input(_TREASURE)
        self.awards = {one.id: Input(_AWARD) for one in settlement.members}
        self.points = {one.id: Input(_POINTS) for one in settlement.members}
        inputs = [self.treasure, *self.awards.values(), *self.points.values()]
        super().__init__(f"After {settlement.title}", inputs, lambda: None)

    def key(self, key: str) -> bool:
        if key.lower() in _KEYS:
            treasure = _TREASURE.read(self.treasure.value or 0)
            awards, points = (
                {who: one.field.read(one.value) for who, one in typed.items() if one.value}
                for typed in (self.awards, self.points)
            )
            self.settle(treasure, awards, points, _KEYS[key.lower()])
            return True
        return super().key(key) if len(key) > 1 or key.isdigit() else False

    def _box(self, one: Input, usual: int, width: int) -> Row:
        one.placeholder, index = str(usual), self.inputs.index(one)
        row = clipped(
            [Span("▸" if index == self.focus else " ", "key"), *one.spans(width - 1, index == self.focus)],
            width,
        )
        return [span._replace(click=f"pick {index}") for span in (*row, Span(" " * (width - row_width(row))))]

    def page(self, width: int, height: int) -> list[Row]:
        settlement, rules = self.settlement, self.settlement.rules
        usual = settlement.awards(_figure(self.treasure, 0))
        name_width = (
            min(width // 4, max(map(cell_len, ["Treasure", *(one.name for one in settlement.members)]))) + 1
        )
        head = (
            f"{fit('', name_width)} {fit('Earns', 10)} {fit(rules.game.hp_word, 13)}{fit('Experience', 22)}"
        )
        rows = []
        for one in settlement.members:
            after = with_xp(one, xp_of(one) + _figure(self.awards[one.id], usual.get(one.id, 0)))
            tone = "grave" if one.status == "dead" else "party"
            rows.append(
                [
                    Span(fit(one.name, name_width), tone),
                    *self._box(self.awards[one.id], usual.get(one.id, 0), 11),
                    *self._box(self.points[one.id], one.hp, 6),
                    Span(fit(f"of {one.max_hp}", 8), "quiet"),
                    Span(fit(experience_text(rules, after), 22)),
                    Span("level due", "good")
                    if is_due(rules, after)
                    else Span(one.status * (one.status != "active"), "grave"),
                ]
            )
        notes = [row for note in settlement.notes() for row in wrapped([Span(note, "notice")], width)][:4]
        shown = window(
            len(rows), (self.focus - 1) % max(1, len(rows)) if self.focus else 0, height - 5 - len(notes)
        )
        top = [
            Span(fit("Treasure", name_width), "bold"),
            *self._box(self.treasure, 0, 12),
            Span("coins", "quiet"),
        ]
        return [[], top, [], [Span(head, "quiet")], *rows[shown.start : shown.stop], [], *notes]

    def keys(self) -> list[tuple[str, str]]:
        return [("enter", "Settle"), ("r", "Settle and rest a day"), ("n", "Next fight"), ("↑↓", "Figure")]


def _figure(one: Input, usual: int) -> int:
    return int(one.value[:9]) if one.value.isascii() and one.value.isdigit() else usual
