"""The page at the end of a campaign's fight: who is left, what they earn, and the treasure."""

from collections.abc import Callable, Mapping
from functools import cache
from typing import Literal

from msgspec.structs import replace
from rich.cells import cell_len

from affray.rules.campaign.settling import Settlement
from affray.rules.combat.traits import is_absent
from affray.rules.errors import AffrayError
from affray.rules.model.fields import Field
from affray.rules.party.experience import Award, is_due, share_of, with_xp, xp_of
from affray.rules.party.hooks import campaign_rules
from affray.rules.syntax.builder import Value, line_of
from affray.rules.text import listed
from affray.rules.verbs.campaign import AWARD, COINS, DEFEATED, POINTS_LEFT
from affray.saves.sessions.session import Session
from affray.tui.reports.roster import experience_text
from affray.tui.screen.drawing.rows import Row, Span, clipped, fit, row_width, window, wrapped
from affray.tui.screen.prompts.editor import AddingInput, Input
from affray.tui.screen.prompts.pages import Form

Then = Literal["", "rest", "next"]
_KEYS: dict[str, Then] = {"r": "rest", "n": "next"}
_AWARD = replace(AWARD, label="experience")
_EACH = replace(
    AWARD, label="experience", help="Affray has no rule for it in this game. How much does each earn?"
)
_POINTS = replace(POINTS_LEFT, label="points left")
_OVERCOME = Field(DEFEATED, "flag", "do they earn experience, as if they had fallen?", label="overcome")


class SettlingPage(Form):
    """The form that settles a fight. `settle` gets the command, and what the GM wants next."""

    def __init__(self, campaign: Session, settle: Callable[[str, Then], object]) -> None:
        self.campaign = campaign
        self.settle = settle
        self._settlement = cache(campaign.settlement)
        self.overcome = Input(_OVERCOME)
        settlement = self.settlement
        room = settlement.room
        self.treasure = AddingInput(COINS, room and room.treasure, list(settlement.outcome.hoards()), "; ")
        self.awards = {one.id: Input(_AWARD) for one in settlement.members}
        self.points = {one.id: Input(_POINTS) for one in settlement.members}
        self.each = Input(_EACH)
        self.asks_for_experience = not campaign_rules(settlement.rules).has_experience_rule
        self.above: list[Input] = [self.treasure]
        if self.asks_for_experience:
            self.above.append(self.each)
        if settlement.outcome.overcome():
            self.above.append(self.overcome)
        inputs = [*self.above, *self.awards.values(), *self.points.values()]
        super().__init__(f"After {settlement.outcome.fight.title}", inputs, lambda: None)

    @property
    def settlement(self) -> Settlement:
        return self._settlement("all" if self.overcome.value == "yes" else "")

    def _letters_are_keys(self) -> bool:
        """Whether r and n are commands now, and not the start of "ruby" or "necklace"."""
        one = self.inputs[self.focus]
        return one.text.isdigit() or (not one.text and one not in (self.treasure, self.overcome))

    def _has_yet_to_ask(self) -> bool:
        """Whether the experience is the GM's to give, and they have neither given it nor been asked."""
        is_given = any(one.value for one in (self.each, *self.awards.values()))
        return self.asks_for_experience and not is_given and self.inputs[self.focus] is not self.each

    def key(self, key: str) -> bool:
        if key != "enter" and not (key.lower() in _KEYS and self._letters_are_keys()):
            return super().key(key)
        self.campaign.worth_of(self.treasure.value)  # what is not treasure is put right here
        if self._has_yet_to_ask():
            return self.pick(self.inputs.index(self.each))
        figures: dict[str, Value] = {"treasure": self.treasure.value or 0}
        if self.each.value:
            figures[AWARD.name] = _EACH.read(self.each.value)
        if self.overcome.value and _OVERCOME.read(self.overcome.value):
            figures[DEFEATED] = "all"
        for name, inputs in ((AWARD.name, self.awards), (POINTS_LEFT.name, self.points)):
            for who, one in inputs.items():
                if one.value:
                    figures[f"{name} {self.campaign.state.anyone(who).name}"] = one.field.read(one.value)
        self.settle(line_of("settle", args=figures), _KEYS.get(key.lower(), ""))
        return True

    def _awards(self) -> Mapping[int, Award]:
        try:
            worth = int(self.campaign.worth_of(self.treasure.value).worth)
        except AffrayError:  # it is still being typed
            worth = 0
        return self.settlement.awards(worth)

    def rows(self, width: int) -> list[Row]:
        focused = self.inputs[self.focus]
        if focused is self.treasure and focused.value:
            text = self.campaign.treasure_text(focused.value)
            if focused.untouched:
                text += " Typing adds to it, and ctrl+u clears it."
            return wrapped([Span(text, "notice")], width)[:3]
        return super().rows(width)

    def _box(self, one: Input, usual: int | str, width: int) -> Row:
        one.placeholder = str(usual)
        index = self.inputs.index(one)
        row = clipped(
            [Span("▸" if index == self.focus else " ", "key"), *one.spans(width - 1, index == self.focus)],
            width,
        )
        return [span._replace(click=f"pick {index}") for span in (*row, Span(" " * (width - row_width(row))))]

    def page(self, width: int, height: int) -> list[Row]:
        settlement = self.settlement
        rules = self.settlement.rules
        awards = self._awards()
        usual = {who: one.points for who, one in awards.items()}
        if self.each.value:
            sharing = (one for one in settlement.members if one.id in awards)
            usual = {one.id: int(_figure(self.each, 0) * share_of(rules, one)) for one in sharing}
        label = "Experience" if self.asks_for_experience else "Treasure"  # the longest above the members
        name_width = (
            min(width // 4, max(map(cell_len, [label, *(one.name for one in settlement.members)]))) + 1
        )
        head = f"{fit('', name_width)} {fit('Earns', 10)} {fit(rules.game.hp_word, 13)}{'Experience'}"
        rows = []
        for one in settlement.members:
            after = with_xp(one, xp_of(one) + _figure(self.awards[one.id], usual.get(one.id, 0)))
            tone = "grave" if one.status == "dead" else "party"
            if is_due(rules, after):
                standing = Span("level due ", "good")
            elif one.status == "active":
                standing = Span("", "grave")
            else:
                standing = Span(f"{one.status} ", "grave")
            rows.append(
                [
                    Span(fit(one.name, name_width), tone),
                    *self._box(self.awards[one.id], usual.get(one.id, 0), 11),
                    *self._box(self.points[one.id], one.hp, 6),
                    Span(fit(f"of {one.max_hp}", 8), "quiet"),
                    Span(fit(experience_text(rules, after), 18)),
                    standing,
                    Span("away" if is_absent(one) else "", "quiet"),
                ]
            )
        told = [
            Span(warning, "grave" if settlement.is_dangerous() else "notice")
            for warning in settlement.warnings()
        ]
        if settlement.is_dangerous():
            told.insert(0, Span("Before this turn ends (esc goes back to the fight, to act first):", "bold"))
        told += [Span(note, "notice") for note in settlement.notes()]
        hoards = settlement.outcome.hoards()
        if hoards:
            book = listed(f"{text} ({whose})" for text, whose in hoards.items())
            told.append(Span(f"The book gives {book}. → in the treasure's box rolls it.", "quiet"))
        found = settlement.found()
        if found:
            told.append(Span(f"Found, to be shared out next: {found}.", "good"))
        alike: dict[str, list[str]] = {}
        for one in (one for one in settlement.members if one.id in awards and awards[one.id].points):
            alike.setdefault(str(awards[one.id]), []).append(one.name)
        told += [Span(f"{listed(names)}: {working}.", "quiet") for working, names in alike.items()]
        notes = [row for one in told for row in wrapped([one], width)][: max(4, height - 5 - len(rows))]
        member = max(0, self.focus - len(self.above)) % max(1, len(rows))
        shown = window(len(rows), member, height - 4 - len(self.above) - len(notes))
        top = [[Span(fit("Treasure", name_width), "bold"), *self._box(self.treasure, 0, width - name_width)]]
        if self.asks_for_experience:
            box = self._box(self.each, "?", 11)
            top.append(
                [Span(fit("Experience", name_width), "bold"), *box, Span("for each full share", "notice")]
            )
        if self.overcome in self.above:
            names = listed((one.name for one in settlement.outcome.overcome()), 3)
            box = self._box(self.overcome, "no", 6)
            top.append(
                [Span(fit("Overcome", name_width), "bold"), *box, Span(f"count {names} as beaten", "notice")]
            )
        return [[], *top, [], [Span(head, "quiet")], *rows[shown.start : shown.stop], [], *notes]

    def keys(self) -> list[tuple[str, str]]:
        if self._letters_are_keys() and not self._has_yet_to_ask():
            more = [("r", "Settle and rest a day"), ("n", "Next fight")]
        else:
            more = []
        if self.inputs[self.focus] is self.overcome:
            switch = [("space", "Yes or no")]
        else:
            switch = []
        return [
            ("enter", "Experience" if self._has_yet_to_ask() else "Settle"),
            *more,
            *switch,
            ("↑↓", "Figure"),
        ]


def _figure(one: Input, usual: int) -> int:
    try:
        return int(one.field.read(one.value))
    except AffrayError:  # it is empty, or still being typed
        return usual
