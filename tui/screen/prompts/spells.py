"""Choosing a caster's spells, level by level."""

from collections.abc import Callable, Collection, Mapping, Sequence

from affray.rules.errors import AffrayError
from affray.rules.model.powers import Power
from affray.rules.model.rulebook import GameData
from affray.rules.text import fold, in_quotes
from affray.tui.reports.powers import power_summary
from affray.tui.screen.drawing.rows import Row, Span, fit, highlighted, window, wrapped
from affray.tui.screen.prompts.prompt import Prompt


class SpellPage(Prompt):
    """A page to choose spells. Each comes with its level or 0, and `slots` is empty for no limit."""

    def __init__(
        self,
        title: str,
        game: GameData,
        spells: Sequence[tuple[int, Power]],
        slots: Sequence[int],
        held: Mapping[str, int],
        accept: Callable[[dict[str, int]], object],
        paid_for: Collection[str] = (),  # those that are only known or not, and cast for Power Points
    ) -> None:
        self.paid_for = paid_for
        self.page_title = title
        self.game = game
        self.spells = spells
        self.slots = slots
        self.accept = accept
        self.held = dict(held)
        open_levels = {level for level in range(1, len(slots) + 1) if self._chosen(level) < slots[level - 1]}
        self.index = next((index for index, (level, _) in enumerate(spells) if level in open_levels), 0)
        self.typed = ""  # of a name, with any space that may be within it

    def _chosen(self, level: int) -> int:
        return sum(self.held.get(spell.name, 0) for its_level, spell in self.spells if its_level == level)

    def _tally(self, level: int) -> Span:
        chosen = self._chosen(level)
        name = f"Level {level}" if level else "Other spells"
        if not (self.slots and level):
            return Span(f"{name}: {chosen} chosen", "bold")
        most = self.slots[level - 1] if level <= len(self.slots) else 0
        return Span(f"{name}: {chosen} of {most}", "grave" if chosen > most else "bold")

    def _change(self, step: int) -> None:
        name = self.spells[self.index][1].name
        count = max(0, self.held.get(name, 0) + step)
        self.held[name] = min(count, 1) if name in self.paid_for else count

    def pick(self, index: int) -> bool:
        self.index = min(index, len(self.spells) - 1)
        self._change(1)
        return False

    def _named(self, typed: str) -> int | None:
        names = (fold(spell.name) for _, spell in self.spells)
        return next((index for index, name in enumerate(names) if name.startswith(fold(typed))), None)

    def _type(self, letter: str) -> None:
        if self.typed.endswith(" "):
            words = self.spells[self.index][1].name.split()
            if len(words) > self.typed.count(" "):
                self._change(-1)  # that space was part of the name
            else:
                self.typed = ""
        self.typed += letter
        index = self._named(self.typed)
        if index is not None:
            self.index = index

    def key(self, key: str) -> bool:
        if key == "enter":
            if self.typed and self._named(self.typed) is None:
                typed = self.typed.strip()
                self.typed = ""
                raise AffrayError(f"No spell here is called {in_quotes(typed)}.")
            if self.typed and not self.held.get(self.spells[self.index][1].name):
                self._change(1)
            self.accept({name: count for name, count in self.held.items() if count})
            return True
        if len(key) == 1 and key.isalpha():
            self._type(key)
            return False
        is_after_a_word = key == " " and self.typed[-1:].isalpha()
        if key == "backspace" and self.typed[-1:].isalpha():
            self.typed = self.typed[:-1]
            return False
        self.typed = self.typed + key if is_after_a_word else ""
        step = {" ": 1, "right": 1, "+": 1, "left": -1, "backspace": -1, "-": -1}.get(key)
        if step:
            self._change(step)
        moves = {"up": -1, "down": 1, "pageup": -10, "pagedown": 10}
        self.index = (self.index + moves.get(key, 0)) % len(self.spells)
        return False

    def page(self, width: int, height: int) -> list[Row]:
        rows: list[Row] = []
        here = 0
        for index, (level, spell) in enumerate(self.spells):
            if not index or level != self.spells[index - 1][0]:
                rows.append([self._tally(level)])
            count = self.held.get(spell.name, 0)
            mark = "▸" if index == self.index else " "
            sign = "[x]" if spell.name in self.paid_for else f"×{count}"
            text = f"{mark} {fit(sign if count else '', 3)} {fit(spell.name, 28)} "
            row = [
                Span(text, "good" if count else "", f"pick {index}"),
                Span(power_summary(self.game, spell), "quiet"),
            ]
            here = len(rows) if index == self.index else here
            rows.append(highlighted(row, width) if index == self.index else row)
        return [rows[index] for index in window(len(rows), here, height)]

    def rows(self, width: int) -> list[Row]:
        levels = dict.fromkeys(level for level, _ in self.spells if self.slots or self._chosen(level))
        tallies = [span for level in levels for span in (self._tally(level), Span("   "))]
        spell = self.spells[self.index][1]
        return [tallies, *wrapped([Span(f"{spell.about} {spell.note}".strip(), "notice")], width)[:2]]

    def keys(self) -> list[tuple[str, str]]:
        return [("enter", "Done"), ("space", "One more"), ("←", "One fewer"), ("↑↓", "Move, or type a name")]
