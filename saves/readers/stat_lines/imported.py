"""What an import gives, and what it may need to ask."""

import re
from collections.abc import Callable, Mapping, Sequence
from itertools import islice
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from affray.rules import limits
from affray.rules.combat.entries import NAME, most_of
from affray.rules.errors import AffrayError
from affray.rules.model.command import Entry
from affray.rules.model.rulebook import GameData, Rulebook
from affray.rules.text import listed
from affray.saves.content.encounter import check_entries, encounter_text
from affray.saves.disk import folders
from affray.saves.readers.stat_lines.creature import Creature
from affray.saves.readers.stat_lines.doubts import side_doubts


class Roster(Struct, frozen=True):
    """The creatures that an import found, and its warnings."""

    title: str
    creatures: tuple[Creature, ...]
    warnings: tuple[str, ...]  # about the whole of it, and from the game's own checks
    unused_columns: tuple[str, ...] = ()
    is_a_list: bool = False

    @property
    def entries(self) -> tuple[Entry, ...]:
        return tuple(entry for creature in self.creatures for entry in creature.entries)

    @property
    def notes(self) -> tuple[str, ...]:
        """List the warnings, then each remark with whom it is about, then what was left unread."""
        about: dict[str, dict[str, None]] = {}
        for creature in self.creatures:
            for remark in creature.remarks:
                about.setdefault(remark, {})[creature.name] = None
        unread = [
            f"{one.name}, not read, so in the notes: {'; '.join(part.words for part in one.unread)[:300]}"
            for one in self.creatures
            if one.unread and not self.is_a_list
        ]
        return (
            *self.warnings,
            *(f"{listed(names, 6)}: {remark}" for remark, names in about.items()),
            *unread,
        )

    def as_encounter(self, game: GameData) -> str:
        """Write the roster as the text of an encounter file."""
        return encounter_text(self.title, game, self.entries)

    def library_file(self) -> Path:
        """Return the path that the roster would have in the GM's library."""
        return folders.library_folder() / f"{folders.file_stem(self.title)}.toml"


class Choices(Struct, frozen=True):
    """The GM's answers."""

    sheet: str = ""
    columns: Mapping[str, str] = {}  # a heading, and the field that it holds
    hit_dice: Mapping[str, str] = {}  # by name, for those given a range; "" stands for all
    skip_bad: bool = False
    as_printed: bool = False  # build nobody on the library
    corrections: Mapping[int, Mapping[str, str]] = {}  # by the creature's number; a blank drops the field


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
    """Some rows can't be read. The GM may choose to skip them."""

    def __init__(self, problems: list[str], good: int) -> None:
        super().__init__(problems)
        self.good = good


def _checked(
    rules: Rulebook, placed: Sequence[tuple[str, Creature]], problems: list[str], warnings: list[str]
) -> list[Creature]:
    """Return the creatures that the game accepts, with `from` resolved."""
    own_problems: list[str] = []
    own_warnings: list[str] = []
    each = [(place, entry, True) for place, creature in placed for entry in creature.entries]
    entries = iter(check_entries(rules, each, own_problems, own_warnings, thorough=True)[1])
    for place, entry, _ in each:
        try:
            NAME.read(entry["name"])  # the number of one of several may have made it too long
        except AffrayError as error:
            own_problems += error.at(place)
    problems += dict.fromkeys(own_problems)
    # A name may hold a colon too, so any of a problem's colons may be the one that follows its place.
    faulty = {problem[: colon.start()] for problem in own_problems for colon in re.finditer(": ", problem)}
    sound = [(place, creature) for place, creature in placed if place not in faulty]
    if len(sound) < len(placed):
        return _checked(rules, sound, problems, warnings)
    warnings += dict.fromkeys(own_warnings)
    return [replace(one, entries=tuple(islice(entries, len(one.entries)))) for _, one in placed]


def _most(placed: Sequence[tuple[str, Creature]]) -> int:
    return sum(most_of(entry) for _, creature in placed for entry in creature.entries)


def checked_roster(
    rules: Rulebook,
    title: str,
    placed: list[tuple[str, Creature]],
    problems: list[str],
    notes: list[str],
    choices: Choices,
) -> Roster:
    """Check the creatures and make a roster. One bad row refuses all, unless the GM skips it."""
    if _most(placed) > limits.COMBATANTS:
        placed = [
            (place, replace(one, entries=tuple(map(_number_as_a_note, one.entries)))) for place, one in placed
        ]
        if _most(placed) <= limits.COMBATANTS:
            notes.append(
                "The dice for how many would make too big a fight, so they are in the notes, and each is one."
            )
    creatures = _checked(rules, placed, problems, notes)
    if problems and not (choices.skip_bad and creatures):
        raise BadRows(problems, len(creatures))
    if not creatures:
        raise AffrayError("there are no rows under the header.")
    entries = [entry for creature in creatures for entry in creature.entries]
    notes += [*side_doubts(rules, entries), *rules.game.import_doubts(entries)]
    return Roster(title, tuple(creatures), (*notes, *(f"Left out, {problem}" for problem in problems)))


def _number_as_a_note(entry: Entry) -> Entry:
    count = entry.get("count")
    if not isinstance(count, str):
        return entry
    return {key: value for key, value in entry.items() if key != "count"} | {
        "notes": notes_with(entry, f"Number appearing {count}")
    }


def notes_with(entry: Entry, *more: str) -> str:
    """Return the entry's notes with more added."""
    return "; ".join(filter(None, (entry.get("notes", ""), *more)))[: limits.TEXT_LENGTH]
