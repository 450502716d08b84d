"""What a game declares and may hook. A game is a subpackage whose `GAME` is an instance of a subclass."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

import tomli
from msgspec import Struct

from affray.rules.actions import Action, NamedRoll
from affray.rules.dice import DiceSum
from affray.rules.events import Sum, Wording
from affray.rules.fields import Field
from affray.rules.state import Combatant, Sheet
from affray.rules.tables import Table, built_in_table

if TYPE_CHECKING:
    from affray.rules.fight import Fight
    from affray.rules.rulebook import Rulebook


class Column(Struct, frozen=True):
    heading: str
    width: int


def common_options(initiative: str, reroll: bool, origins: Mapping[str, str] = {}) -> tuple[Field, ...]:
    def choice(name: str, help: str, default: str, *choices: str) -> Field:
        return Field(name, "choice", help, default, choices=choices, origin=origins.get(name, "stand-in"))

    return (
        choice("at_zero", "at 0 a combatant is dead, or down until healed", "dead", "dead", "down"),
        choice("initiative", "how the turn order is set", initiative, "side", "individual", "listed"),
        Field("reroll_initiative", "flag", "roll initiative again between rounds", reroll),
        Field("players_side", "name", "the side whose numbers the players may see", "party"),
    )


class Game:
    id: ClassVar[str]
    title: ClassVar[str]
    folder: ClassVar[Path]  # holds tables.toml, library.toml and demo.toml
    fields: ClassVar[tuple[Field, ...]]
    options: ClassVar[tuple[Field, ...]]
    actions: ClassVar[tuple[Action, ...]]
    columns: ClassVar[tuple[Column, ...]] = ()
    counters: ClassVar[tuple[Field, ...]] = ()  # counts that `set` may change
    wordings: ClassVar[Mapping[str, Wording]] = {}
    round_rolls: ClassVar[tuple[NamedRoll, ...]] = ()
    effects: ClassVar[tuple[str, ...]] = ("stunned", "unconscious", "prone")
    displaces: ClassVar[Mapping[str, tuple[str, ...]]] = {}  # giving a field drops these inherited ones
    round_word: ClassVar[str] = "Round"
    hp_word: ClassVar[str] = "HP"
    late_effect: ClassVar[str] = ""  # its bearers act last

    @cached_property
    def tables(self) -> dict[str, Table]:
        source = (self.folder / "tables.toml").read_text(encoding="utf-8")
        return {name: built_in_table(raw) for name, raw in tomli.loads(source).items()}

    def with_defaults(self, sheet: Sheet) -> dict[str, Any]:
        return {field.name: sheet.get(field.name, field.default) for field in self.fields}

    def profile(self, rules: "Rulebook", sheet: Sheet) -> Any:
        """Whatever the game works out once from a sheet. Raises AffrayError for a sheet that is no good."""
        return self.with_defaults(sheet)

    def warnings(self, rules: "Rulebook", sheet: Sheet) -> list[str]:
        return []

    def table_problems(self, rules: "Rulebook") -> list[str]:
        return []

    def hp_dice(self, rules: "Rulebook", sheet: Sheet) -> DiceSum | None:
        """What to roll when `hp` is left out, or None if it is required."""
        return None

    def cells(self, rules: "Rulebook", combatant: Combatant) -> tuple[str, ...]:
        """The roster's text under `columns`."""
        return ()

    def tags(self, rules: "Rulebook", combatant: Combatant) -> list[str]:
        """Conditions to show beside the effects."""
        return []

    def workings(self, rules: "Rulebook", combatant: Combatant) -> list[tuple[str, str | Sum]]:
        """How the combatant's numbers add up."""
        return []

    def clock(self, round_number: int) -> str:
        """The time elapsed when that round starts, in a game that keeps it."""
        return ""

    def initiative_bonus(self, rules: "Rulebook", combatant: Combatant) -> Sum:
        return ()

    def ordinary_verb(self, combatant: Combatant) -> str:
        """What a simulated combatant does with its turn."""
        return "attack"

    def hp_changed(self, fight: "Fight", before: Combatant, wound: int) -> None:
        """Called after any change of hit points; `wound` is the damage, if it counts as one."""

    def statuses_changed(self, fight: "Fight") -> None:
        """Called at the end of a step that changed who is standing."""

    def end_round(self, fight: "Fight") -> None:
        """The game's end-of-round rules."""

    def experience(self, rules: "Rulebook", victor: Combatant, slain: Sequence[Combatant]) -> int | None:
        return None
