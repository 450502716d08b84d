"""A game together with the options and tables in force."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar, TypeVar

import tomli

from affray.rules import limits
from affray.rules.dice.notation import DiceSum, HitDice
from affray.rules.english import singular
from affray.rules.errors import AffrayError
from affray.rules.model.combatant import Combatant, Sheet
from affray.rules.model.command import Entry
from affray.rules.model.events import EventKind
from affray.rules.model.fields import Field, Origin, read_each
from affray.rules.model.kinds import KINDS
from affray.rules.model.powers import (
    FAULTY,
    Power,
    faulty,
    gear_table,
    power_table,
    read_power,
    scroll_of,
    spell_on_scroll,
)
from affray.rules.model.rules_change import RulesChange, plain_table, table_from, with_tuples
from affray.rules.model.tables import Table, built_in_table
from affray.rules.text import fold, in_quotes, keyword, names_meant, suggestion

Worked = TypeVar("Worked")
_RULESET = re.compile(r"(?m)^ruleset *=.*$")
_COMMON = Path(__file__).parents[1] / "games"  # holds the data that every game has


def _text(path: Path) -> str:
    return path.read_text(encoding="utf-8") if path.exists() else ""


class GameData:
    """What a game declares about its files and its words. `Game` adds how it is played."""

    id: str
    title: str
    folder: Path  # holds tables.toml, library.toml, demo.toml and perhaps powers.toml and gear.toml
    fields: ClassVar[tuple[Field, ...]]
    options: tuple[Field, ...]
    based_on: "GameData | None" = None  # for a GM's own game
    own_files: Mapping[str, str] = {}  # the texts that define it, by their names in its folder
    recipe: tuple[object, ...] = ()  # how another process makes it again
    counters: ClassVar[tuple[Field, ...]] = ()  # counts that `set` may change
    saves: ClassVar[Field | None] = None  # a choice of the kinds of saving throw
    own_kinds: ClassVar[Mapping[str, EventKind]] = {}
    effects: ClassVar[tuple[str, ...]] = ("stunned", "unconscious", "prone")
    displaces: ClassVar[Mapping[str, tuple[str, ...]]] = {}  # giving a field drops these inherited ones
    usual_charges: ClassVar[str] = "1"  # of an item that gives no number
    scroll_level: ClassVar[int] = 0  # at which a scroll is cast, if not the reader's
    plus_to_hit_only: ClassVar[tuple[str, ...]] = ()  # the arms, by word or place, whose plus adds no damage
    slings_the_shield: ClassVar[bool] = True  # of one who is written down with a two-handed weapon too
    feet_a_move: ClassVar[int] = 1  # in a turn, for each 1 of a creature's printed move
    normal_man: ClassVar[Mapping[str, str]] = {"level": "0"}  # the fields of someone with no class
    level_field: ClassVar[str] = "level"
    round_word: ClassVar[str] = "Round"
    duration_word: ClassVar[str] = "round"
    hp_word: ClassVar[str] = "HP"
    has_power_points: ClassVar[bool] = False
    races_with_any_arms: ClassVar[tuple[str, ...]] = ("elf",)  # whatever their profession allows

    def __reduce__(self) -> str | tuple[object, ...]:
        return self.recipe or "GAME"  # another process imports its own

    def text(self, name: str) -> str:
        """Read one of its files, or return "". A GM's game takes any that it lacks from its base."""
        if not self.based_on:
            return _text(self.folder / name)
        return self.as_its_own(self.own_files[name] if name in self.own_files else self.based_on.text(name))

    def as_its_own(self, text: str) -> str:
        """Make a file's `ruleset` name this game, even if its folder was renamed or copied."""
        return _RULESET.sub(lambda _: f'ruleset = "{self.id}"', text, count=1)

    def data(self, name: str) -> dict[str, Any]:
        """Parse one of its TOML files."""
        return tomli.loads(self.text(name))

    def class_tables(self) -> dict[str, Table]:
        """Return the tables that come with its classes, in a game whose classes are data."""
        return {}

    def class_spellings(self) -> dict[str, tuple[str, ...]]:
        """Return what stat lines may call each class, in a game whose classes are data."""
        return {}

    @cached_property
    def tables(self) -> dict[str, Table]:
        """Its built-in tables. It may give a table that all games share its own origin or rows."""
        own = self.data("tables.toml") | self.data("exploring.toml") | self.data("magic_tables.toml")
        common = tomli.loads(_text(_COMMON / "tables.toml") + _text(_COMMON / "exploring.toml"))
        listed = {name: built_in_table(common.get(name, {}) | own.get(name, {})) for name in own | common}
        return self.class_tables() | listed

    @cached_property
    def common_gear(self) -> dict[str, Any]:
        return tomli.loads(_text(_COMMON / "gear.toml"))

    @cached_property
    def foes(self) -> dict[str, Any]:
        """The words for the foes that a magic weapon may name."""
        return tomli.loads(_text(_COMMON / "foes.toml"))

    @cached_property
    def creatures(self) -> dict[str, dict[str, Any]]:
        """The bestiary's entries by folded name, unread. In a GM's game they may hold mistakes."""
        files = ("extras.toml", "stand_ins.toml", "library.toml")
        sections = (self.data(name).get("combatant") for name in files)
        entries = (entry for section in sections if isinstance(section, list) for entry in section)
        return {fold(str(entry.get("name", ""))): entry for entry in entries if isinstance(entry, dict)}

    def built_in_creature(self, name: str) -> Entry:
        """Return a bestiary's entry as its file has it, or nothing. It is for those not yet on the roster."""
        known = (
            self.creatures[one] for one in (fold(name), *sorted(names_meant(name))) if one in self.creatures
        )
        entry: dict[str, Any] = next(known, {})
        return self.creatures.get(fold(str(entry.get("from", ""))), {}) | entry

    @cached_property
    def power_tables(self) -> dict[str, dict[str, Any]]:
        """The built-in powers by keyword, each unread until it is wanted."""
        listed = self.data("powers.toml").get("power", [])
        listed += map(gear_table, (*self.common_gear["gear"], *self.data("gear.toml").get("gear", [])))
        return {keyword(name): table for table in listed for name in (table["name"], *table.pop("also", ()))}

    def own_power(self, table: Mapping[str, object]) -> Power:
        """Read a power that the GM has written. Raises AffrayError if this game can't play it."""
        power = read_power(self.saves, table)
        if power.cost and not self.has_power_points:
            raise AffrayError(f"cost: {self.title} has no Power Points. For money, write price.")
        return power

    def built_in_power(self, name: str) -> Power | None:
        table = self.power_tables.get(keyword(name))
        return read_power(self.saves, table) if table else None

    @cached_property
    def kinds(self) -> dict[str, EventKind]:
        """Every kind of event in this game, by name."""
        return {**KINDS, **self.own_kinds}

    def with_defaults(self, sheet: Sheet) -> dict[str, Any]:
        """Fill out a sheet with the default of each field that it lacks."""
        return {field.name: sheet.get(field.name, field.default) for field in self.fields}

    def level(self, sheet: Sheet) -> int | None:
        """Return a character's level, or None for a creature."""
        return None

    def spell_slots(self, rules: "Rulebook", sheet: Sheet) -> tuple[str, tuple[int, ...]]:
        """Return the profession whose spells they choose from, and how many of each level, if known."""
        return sheet.get("profession", ""), ()

    def full_power_points(self, rules: "Rulebook", sheet: Sheet) -> int:
        """Return the Power Points that they have when rested."""
        return 0

    def hit_dice(self, sheet: Sheet) -> HitDice:
        """Return what powers measure them by: a creature's hit dice, or a character's level."""
        return HitDice(self.level(sheet) or 1)

    def is_creature(self, sheet: Sheet) -> bool:
        """Whether the sheet is plainly a monster's, on whichever side."""
        return False

    def spelt_out(self, rules: "Rulebook", part: str) -> str:
        """Write out in full any of the game's shorthand in a part of a character's line."""
        return part

    def why_not_wield(self, rules: "Rulebook", sheet: Sheet, weapon: str) -> str | None:
        """Any reason of the game's own, besides their profession. It is worded to follow their name."""
        return None

    def check_purse(self, rules: "Rulebook", sheet: Sheet) -> None:
        """Raise AffrayError unless their purse and their wage are in the game's coins."""

    def drained(self, sheet: Sheet) -> Sheet:
        """Return the sheet with one level or hit die less. It must have more than one."""
        raise NotImplementedError

    def natural_tags(self, sheet: Sheet) -> tuple[str, ...]:
        """Return the tags that a sheet has without listing them."""
        return () if self.level(sheet) is None else ("person",)

    def profile(self, rules: "Rulebook", sheet: Sheet) -> object:
        """Work out the game's figures from a sheet. Raises AffrayError for a bad sheet."""
        raise NotImplementedError

    def warnings(self, rules: "Rulebook", sheet: Sheet) -> list[str]:
        """List whatever is allowed on a sheet but probably a mistake."""
        return []

    def import_doubts(self, entries: Sequence[Entry]) -> list[str]:
        """List any signs that imported entries were written for another game."""
        return []

    def table_problems(self, rules: "Rulebook") -> list[str]:
        """List whatever makes these rules' tables unplayable."""
        return []

    def exploring_problems(self, rules: "Rulebook") -> list[str]:
        """List whatever can't be read in the tables of exploring, which every game has."""
        return []

    def hp_dice(self, rules: "Rulebook", sheet: Sheet) -> DiceSum | None:
        """Return the dice to roll when `hp` is left out, or None if it is required."""
        return None

    def clock(self, round_number: int) -> str:
        """Return the time elapsed when that round starts, in a game that keeps it."""
        return ""


class Rulebook:
    """A game with the options, tables and powers in force."""

    def __init__(
        self,
        game: GameData,
        options: Mapping[str, Any] = {},
        tables: Mapping[str, Table] = {},
        powers: Mapping[str, Power] = {},
    ) -> None:
        self.game = game
        self.options = {option.name: option.default for option in game.options} | dict(options)
        self.tables = game.tables | dict(tables)
        self.powers = powers  # by keyword: the GM's own, and a copy of each other one that is in use
        self.worked_out: dict[object, dict[int, tuple[Sheet, Any]]] = {}
        self._shared_sheets: dict[str, Sheet] = {}

    def shared(self, sheet: Sheet) -> Sheet:
        """The one copy of all equal sheets, so that what is worked out for it serves them all."""
        return self._shared_sheets.setdefault(repr(sheet), sheet)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Rulebook) and self.__reduce__() == other.__reduce__()

    def __reduce__(self) -> tuple[object, ...]:
        # What is worked out goes by identity, so it must not travel to another process.
        return Rulebook, (self.game, self.options, self.tables, self.powers)

    @property
    def rounds_per_turn(self) -> int:
        return int(self.options["rounds_per_turn"])

    def is_players(self, side: str) -> bool:
        """Whether this is the players' side."""
        return fold(side) == fold(self.options["players_side"])

    def is_hidden(self, one: Combatant) -> bool:
        """Whether they are hidden from the players, who always see their own side."""
        return one.hidden and not self.is_players(one.true_side)

    def find_power(self, name: str) -> Power | None:
        """Look a power up among the GM's own, the built-in ones and scrolls, or return None."""
        own = self.powers.get(keyword(name))
        if own:
            return own
        built_in = self.game.built_in_power(name)  # which may go by another name
        if built_in:
            return self.powers.get(keyword(built_in.name), built_in)
        if name.lower().endswith(FAULTY):
            sound = self.find_power(name[: -len(FAULTY)])
            return faulty(sound) if sound and sound.kind == "item" else None
        spell = spell_on_scroll(name)
        return self._scroll(self.find_power(spell)) if spell else None

    def _scroll(self, spell: Power | None) -> Power | None:
        if spell and spell.kind != "item":
            return scroll_of(spell, self.game.scroll_level)
        return None

    def find_thing(self, name: str) -> Power | None:
        """Return the power of a piece of gear, if the rules know it."""
        found = (self.find_power(spelling) for spelling in dict.fromkeys((name, singular(name))))
        return next((power for power in found if power and power.kind == "item"), None)

    def power_names(self) -> list[str]:
        built_in = {keyword(table["name"]): table["name"] for table in self.game.power_tables.values()}
        return list((built_in | {key: power.name for key, power in self.powers.items()}).values())

    def power(self, name: str) -> Power:
        """Look a power up. Raises AffrayError, with a suggestion, if there is none."""
        power = self.find_power(name)
        if power is None:
            advice = suggestion(name, self.power_names())
            begun = [known for known in self.power_names() if keyword(known).startswith(keyword(name))]
            if begun:
                advice = f"Did you mean {' or '.join(begun[:4])}?"
            elif not advice.startswith("Did"):
                advice = "Define it first, as a new power."
            raise AffrayError(f"there is no power {in_quotes(name)}. {advice}")
        return power

    def with_powers(self, powers: Iterable[Power]) -> "Rulebook":
        """Return these rules with the powers added, in place of any of the same names."""
        merged = {**self.powers, **{keyword(power.name): power for power in powers}}
        if len(merged) > limits.POWERS:
            raise AffrayError(f"{len(merged):,} powers is over the limit of {limits.POWERS:,}.")
        if merged == self.powers:
            return self
        return Rulebook(self.game, self.options, self.tables, merged)

    def stocked(self, names: Iterable[str], shelf: Iterable[Power] = ()) -> "Rulebook":
        """Return these rules with a copy of each named power: from the `shelf`, or else built in."""
        lacking = [name for name in names if keyword(name) not in self.powers]
        if not lacking:
            return self
        shelved = {keyword(power.name): power for power in shelf}

        def find(name: str) -> Power | None:
            spell = spell_on_scroll(name)
            scroll = self._scroll(shelved.get(keyword(spell))) if spell else None
            return shelved.get(keyword(name)) or scroll or self.find_power(name)

        return self.with_powers(filter(None, map(find, lacking)))

    def suggestions(self, field: Field) -> tuple[str, ...]:
        """Return the values to offer for a field."""
        if field.table:
            return tuple(self.tables[field.table].rows)
        return field.choices

    def option_origin(self, option: Field) -> Origin:
        """Return where an option's value comes from: `house` if it has been changed."""
        if self.options[option.name] == option.default:
            return option.origin
        return "house"

    def amended(self, options: Mapping[str, object], tables: Mapping[str, object] = {}) -> "Rulebook":
        """Lay a GM's options and tables over these rules. Raises AffrayError with every problem."""
        problems: list[str] = []
        values = read_each(self.game.options, options, problems, "option")
        names = {keyword(name): name for name in self.tables}
        changed = dict(self.tables)
        for key, raw in tables.items():
            name = names.get(keyword(key))
            if name is None:
                problems.append(f"unknown table {in_quotes(key)}. {suggestion(key, self.tables)}")
                continue
            try:
                changed[name] = changed[name].amended(raw)
            except AffrayError as error:
                problems += error.at(f"table {name}")
            if changed[name].rows == self.game.tables[name].rows:
                changed[name] = self.game.tables[name]
        rules = Rulebook(self.game, self.options | values, changed, self.powers)
        problems = problems or [*self.game.table_problems(rules), *self.game.exploring_problems(rules)]
        if problems:
            raise AffrayError(problems)
        return rules

    def change_to(self, other: "Rulebook") -> RulesChange | None:
        """Return the change that turns these rules into the others, or None if they are the same."""
        if other is self:
            return None
        powers = (power for key, power in other.powers.items() if power != self.powers.get(key))
        change = RulesChange(
            {name: value for name, value in other.options.items() if value != self.options[name]},
            {name: plain_table(table) for name, table in other.tables.items() if table != self.tables[name]},
            with_tuples([power_table(power) for power in powers]),
            tuple(key for key in self.powers if key not in other.powers),
        )
        return None if change == RulesChange() else change

    def changed_by(self, change: RulesChange | None) -> "Rulebook":
        """Return these rules after a change that `change_to` gave."""
        if change is None or change == RulesChange():
            return self
        tables = {name: table_from(plain, self.game.tables[name]) for name, plain in change.tables.items()}
        kept = {key: power for key, power in self.powers.items() if key not in change.dropped_powers}
        rules = Rulebook(self.game, self.options | dict(change.options), self.tables | tables, kept)
        return rules.with_powers(read_power(self.game.saves, dict(table)) for table in change.powers)


def per_sheet(work_out: Callable[[Rulebook, Sheet], Worked]) -> Callable[[Rulebook, Sheet], Worked]:
    """Cache a function's result for each sheet under each rulebook."""

    def remembered(rules: Rulebook, sheet: Sheet) -> Worked:
        try:
            result: Worked = rules.worked_out[work_out][id(sheet)][1]
            return result
        except KeyError:
            pass
        result = work_out(rules, sheet)
        # Holding the sheet keeps its id unique.
        rules.worked_out.setdefault(work_out, {})[id(sheet)] = (sheet, result)
        return result

    return remembered
