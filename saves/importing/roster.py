"""What an import gives, and what it may need to ask."""

from collections.abc import Callable, Mapping
from pathlib import Path

from msgspec import Struct

from affray.rules import limits
from affray.rules.combat.entries import most_of
from affray.rules.errors import AffrayError
from affray.rules.model.command import Entry
from affray.rules.model.rulebook import GameData, Rulebook
from affray.rules.text import listed
from affray.saves.disk import folders
from affray.saves.encounters.encounter import check_entries, encounter_text
from affray.saves.importing.doubts import side_doubts


class Roster(Struct, frozen=True):
    title: str
    entries: tuple[Entry, ...]
    notes: tuple[str, ...]  # what was converted, attached or left unused, and warnings
    unused_columns: tuple[str, ...] = ()

    def as_encounter(self, game: GameData) -> str:
        return encounter_text(self.title, game, self.entries)

    def library_file(self) -> Path:
        return folders.library_folder() / f"{folders.file_stem(self.title)}.toml"


class Choices(Struct, frozen=True):
    """The GM's answers."""

    sheet: str = ""
    columns: Mapping[str, str] = {}  # a heading, and the field that it holds
    hit_dice: Mapping[str, str] = {}  # by name, for those given a range; "" stands for all
    skip_bad: bool = False


NO_CHOICES = Choices()


class Unclear(AffrayError):
    """A question that the screen can ask. On the command line, the message says how to answer it."""

    def __init__(
        self, message: str, question: str, answers: Mapping[str, Callable[[Choices], Choices]]
    ) -> None:
        super().__init__(message)
        self.question = question
        self.answers = answers


class BadRows(AffrayError):
    def __init__(self, problems: list[str], good: int) -> None:
        super().__init__(problems)
        self.good = good


class Remarks:
    """Each remark once, with whom it is about."""

    def __init__(self) -> None:
        self._about: dict[str, dict[str, None]] = {}

    def add(self, remark: str, name: str) -> None:
        self._about.setdefault(remark, {})[name] = None

    def lines(self) -> list[str]:
        return [f"{listed(names, 6)}: {remark}" for remark, names in self._about.items()]


def checked_roster(
    rules: Rulebook,
    title: str,
    placed: list[tuple[str, Entry, bool]],
    problems: list[str],
    notes: list[str],
    choices: Choices,
) -> Roster:
    """One bad row refuses them all, unless the GM has said to skip it."""
    if sum(most_of(entry) for _, entry, _ in placed) > limits.COMBATANTS:
        placed = [(place, _number_as_a_note(entry), whole) for place, entry, whole in placed]
        if sum(most_of(entry) for _, entry, _ in placed) <= limits.COMBATANTS:
            notes.append(
                "The dice for how many would make too big a fight, so they are in the notes, and each is one."
            )
    _, entries = check_entries(rules, placed, problems, notes, thorough=True)
    if problems and not (choices.skip_bad and entries):
        raise BadRows(problems, len(entries))
    if not entries:
        raise AffrayError("there are no rows under the header.")
    notes += [*side_doubts(rules, entries), *rules.game.import_doubts(entries)]
    return Roster(title, tuple(entries), (*notes, *(f"Left out, {problem}" for problem in problems)))


def _number_as_a_note(entry: Entry) -> Entry:
    if not isinstance(count := entry.get("count"), str):
        return entry
    return {key: value for key, value in entry.items() if key != "count"} | {
        "notes": noted(entry, f"Number appearing {count}")
    }


def noted(entry: Entry, *more: str) -> str:
    return "; ".join(filter(None, (entry.get("notes", ""), *more)))[: limits.TEXT_LENGTH]
