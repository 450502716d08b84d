"""A game together with the options and tables in force."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar, TypeVar

import tomli

from affray.rules.dice.notation import DiceSum
from affray.rules.errors import AffrayError
from affray.rules.model.combatant import Sheet
from affray.rules.model.command import Entry
from affray.rules.model.events import EventKind
from affray.rules.model.fields import Field, Origin, read_each
from affray.rules.model.kinds import KINDS
from affray.rules.model.tables import Table, built_in_table
from affray.rules.text import fold, keyword, shown, suggestion

Worked = TypeVar("Worked")


class GameData:
    """What a game declares about its files and its words. `Game` adds how it is played."""

    id: ClassVar[str]
    title: ClassVar[str]
    folder: ClassVar[Path]  # holds tables.toml, library.toml and demo.toml
    fields: ClassVar[tuple[Field, ...]]
    options: ClassVar[tuple[Field, ...]]
    counters: ClassVar[tuple[Field, ...]] = ()  # counts that `set` may change
    own_kinds: ClassVar[Mapping[str, EventKind]] = {}
    effects: ClassVar[tuple[str, ...]] = ("stunned", "unconscious", "prone")
    displaces: ClassVar[Mapping[str, tuple[str, ...]]] = {}  # giving a field drops these inherited ones
    round_word: ClassVar[str] = "Round"
    hp_word: ClassVar[str] = "HP"

    def __reduce__(self) -> str:
        return "GAME"  # another process imports its own

    @cached_property
    def tables(self) -> dict[str, Table]:
        source = (self.folder / "tables.toml").read_text(encoding="utf-8")
        return {name: built_in_table(raw) for name, raw in tomli.loads(source).items()}

    @cached_property
    def kinds(self) -> dict[str, EventKind]:
        return {**KINDS, **self.own_kinds}

    def with_defaults(self, sheet: Sheet) -> dict[str, Any]:
        return {field.name: sheet.get(field.name, field.default) for field in self.fields}

    def profile(self, rules: "Rulebook", sheet: Sheet) -> object:
        """Whatever the game works out from a sheet. Raises AffrayError for a sheet that is no good."""
        raise NotImplementedError

    def warnings(self, rules: "Rulebook", sheet: Sheet) -> list[str]:
        return []

    def import_doubts(self, entries: Sequence[Entry]) -> list[str]:
        """Signs that a list was written for another game."""
        return []

    def table_problems(self, rules: "Rulebook") -> list[str]:
        return []

    def hp_dice(self, rules: "Rulebook", sheet: Sheet) -> DiceSum | None:
        """What to roll when `hp` is left out, or None if it is required."""
        return None

    def clock(self, round_number: int) -> str:
        """The time elapsed when that round starts, in a game that keeps it."""
        return ""


class Rulebook:
    def __init__(
        self, game: GameData, options: Mapping[str, Any] = {}, tables: Mapping[str, Table] = {}
    ) -> None:
        self.game = game
        self.options = {option.name: option.default for option in game.options} | dict(options)
        self.tables = game.tables | dict(tables)
        self.worked_out: defaultdict[object, dict[int, tuple[Sheet, Any]]] = defaultdict(dict)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Rulebook) and (
            (self.game.id, self.options, self.tables) == (other.game.id, other.options, other.tables)
        )

    def __reduce__(self) -> tuple[object, ...]:
        # What is worked out goes by identity, so it must not travel to another process.
        return Rulebook, (self.game, self.options, self.tables)

    def is_players(self, side: str) -> bool:
        return fold(side) == fold(self.options["players_side"])

    def suggestions(self, field: Field) -> tuple[str, ...]:
        return tuple(self.tables[field.table].rows) if field.table else field.choices

    def option_origin(self, option: Field) -> Origin:
        return option.origin if self.options[option.name] == option.default else "house"

    def amended(self, options: Mapping[str, object], tables: Mapping[str, object] = {}) -> "Rulebook":
        """These rules with a GM's options and tables laid over them. Raises with every problem."""
        problems: list[str] = []
        values = read_each(self.game.options, options, problems, "option")
        names = {keyword(name): name for name in self.tables}
        changed = dict(self.tables)
        for key, raw in tables.items():
            if (name := names.get(keyword(key))) is None:
                problems.append(f"unknown table {shown(key)}. {suggestion(key, self.tables)}")
                continue
            try:
                changed[name] = changed[name].amended(raw)
            except AffrayError as error:
                problems += error.at(f"table {name}")
            if changed[name].rows == self.game.tables[name].rows:
                changed[name] = self.game.tables[name]
        rules = Rulebook(self.game, self.options | values, changed)
        if problems := problems or self.game.table_problems(rules):
            raise AffrayError(problems)
        return rules


def per_sheet(work_out: Callable[[Rulebook, Sheet], Worked]) -> Callable[[Rulebook, Sheet], Worked]:
    """Work it out once for each sheet under each rulebook."""

    def remembered(rules: Rulebook, sheet: Sheet) -> Worked:
        known = rules.worked_out[work_out]
        if (held := known.get(id(sheet))) is None:
            held = known[id(sheet)] = (sheet, work_out(rules, sheet))  # holding the sheet keeps its id unique
        result: Worked = held[1]
        return result

    return remembered
