"""Encounter files: what the GM writes, and playing never changes."""

import zlib
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from msgspec import Struct

from affray.rules import limits
from affray.rules.combat import entries
from affray.rules.combat.traits import powers_named
from affray.rules.dice.sources import SeededDice
from affray.rules.engine import scene_from
from affray.rules.errors import AffrayError
from affray.rules.model.aliases import introduced
from affray.rules.model.command import Entry
from affray.rules.model.effects import effect_table
from affray.rules.model.fields import Field
from affray.rules.model.names import Namer
from affray.rules.model.powers import Power
from affray.rules.model.rulebook import GameData, Rulebook
from affray.rules.model.state import State
from affray.saves.content import house_rules
from affray.saves.content.document import TITLE, game_in, powers_text, read_document, read_entries
from affray.saves.content.games.rules_text import table_text
from affray.saves.content.library import PARTY, Library
from affray.saves.disk.paths import is_campaign, stem_of
from affray.saves.disk.read import decode, read_bytes
from affray.saves.disk.write import entry_text, toml_text

SEED = Field("seed", "number", low=-(2**63), high=2**63 - 1)
_HOUSE_RULES = Field("house_rules", "text", aliases=("house",))


class Encounter(Struct, frozen=True):
    """An encounter file that has been read and checked."""

    path: Path
    title: str
    rules: Rulebook
    entries: tuple[Entry, ...]  # with `from` worked in
    seed: int | None
    sources: dict[str, int]  # a checksum of each file that was read, by its path from the encounter
    warnings: tuple[str, ...]

    def start(self, seed: int) -> tuple[State, int]:
        """Return the state before any command, and how many dice its hit points took."""
        dice = SeededDice(seed)
        fight = scene_from(State(self.rules), dice)
        spellings: dict[str, str] = {}
        namer = Namer(())
        for entry in self.entries:
            names = namer.as_listed(
                entry["name"], entries.how_many(fight, entry), isinstance(entry.get("count"), str)
            )
            entries.enlist(fight, entry, names, spellings)
        fight.order = tuple(fight.roster)
        fight.roster = introduced(fight.rules, fight.roster)
        return fight.state(), dice.drawn


def check_entries(
    rules: Rulebook,
    placed: Sequence[tuple[str, Entry, bool]],
    problems: list[str],
    warnings: list[str],
    thorough: bool = False,
) -> tuple[Rulebook, list[Entry]]:
    """Return the rules with the powers that the entries use, and the entries with `from` resolved.

    Each comes with its place, and whether its values were all read. Unless `thorough`, it stops at
    more problems than anyone would read.
    """
    library = Library(rules.game)
    namer = Namer(())
    count = 0
    local = [entry for _, entry, _ in placed]
    result: list[Entry] = []
    for place, given, whole in placed:
        if len(problems) > limits.PROBLEMS and not thorough:
            break
        try:
            entry = library.resolved(given, local)
            most = entries.most_of(entry)
            entries.check_room(count, most)
            count += most
            if "name" in entry:
                namer.as_listed(entry["name"], most, isinstance(entry.get("count"), str))
            if whole:
                rules = library.stocked(rules, entry)
                if library.problems and not all(map(rules.find_power, powers_named(entry))):
                    problems += [problem for problem in library.problems if problem not in problems]
                entries.starting_hp(rules, entry)
                found = rules.game.warnings(rules, entries.sheet_of(rules.game, entry))
                warnings += [f"{place}: {warning}" for warning in found]
                result.append(entry)
        except AffrayError as error:
            problems += error.at(place)
    warnings += library.problems
    return rules, result


def parse_encounter(path: Path, data: bytes, game: GameData | None = None) -> Encounter:
    """Read an encounter from its bytes. Raises AffrayError with all of its problems."""
    return parse_with(path, data, (), game)[0]


def parse_with(
    path: Path,
    data: bytes,
    more: tuple[Field, ...],
    game: GameData | None = None,
    base: Rulebook | None = None,
) -> tuple[Encounter, dict[str, Any]]:
    """Read an encounter and its top-level values, `more` among them. Raises with all its problems.

    Its own rules are laid over `base` if that is of its game, or else over the GM's default ones.
    """
    problems: list[str] = []
    warnings: list[str] = []
    elsewhere: list[str] = []
    sources = {path.name: zlib.crc32(data)}
    try:
        fields = (TITLE, SEED, PARTY, _HOUSE_RULES, *more)
        decoded = decode(data)
        values = read_document(decoded.text, fields, ("combatant", *house_rules.SECTIONS), problems, game)
        rules = Rulebook(game_in(values, problems, game))
        try:
            if base and base.game.id == rules.game.id:
                rules = base
            else:
                rules = house_rules.default_rules(rules.game)
            name = values.get("house_rules")
            if name:
                house_data = read_bytes(path.parent / name)
                sources[name] = zlib.crc32(house_data)
                rules = house_rules.read_house_rules(path.parent / name, house_data, rules)
        except AffrayError as error:
            elsewhere += error.problems
        rules = house_rules.amended(rules, values, problems)
        placed = read_entries(rules.game, values.get("combatant", []), problems)
        if values.get("party"):
            placed = [(place, {"side": "party", **entry}, whole) for place, entry, whole in placed]
        rules, listed = check_entries(rules, placed, problems, warnings)
        if problems or elsewhere:
            raise AffrayError(problems)
    except AffrayError as error:
        raise AffrayError([*elsewhere, *error.at(str(path))]) from None
    title = values.get("title") or TITLE.read(printable_stem(path))
    warnings += decoded.doubts(entry["name"] for entry in listed)
    noted = tuple(f"{path}: {warning}" for warning in warnings)
    return Encounter(path, title, rules, tuple(listed), values.get("seed"), sources, noted), values


def printable_stem(path: Path) -> str:
    """Turn a file's name into a title."""
    stem = "".join(letter for letter in stem_of(path) if letter.isprintable())[: limits.NAME_LENGTH]
    if any(letter.isalnum() for letter in stem):
        return stem
    return "Untitled"


def load_encounter(path: Path, game: GameData | None = None, base: Rulebook | None = None) -> Encounter:
    """Read an encounter file. `game` is its session's, if any, and `base` its campaign's rules."""
    if is_campaign(path):
        raise AffrayError(f"{path}: it is a campaign, not a fight. See affray campaign --help.")
    return parse_with(path, read_bytes(path), (), game, base)[0]


def rules_text(rules: Rulebook) -> str:
    """Write the rules that differ from the game's own, or from the GM's default ones, as TOML."""
    usual = [Rulebook(rules.game)]
    with suppress(AffrayError):  # opening the encounter will say what is wrong with them
        usual.append(house_rules.default_rules(rules.game))
    options = {
        name: value
        for name, value in rules.options.items()
        if any(value != one.options[name] for one in usual)
    }
    tables = {
        name: table
        for name, table in rules.tables.items()
        if any(table.rows != one.tables[name].rows for one in usual)
    }
    text = "\n" + toml_text({"options": options}) if options else ""
    return text + "".join(table_text(name, table) for name, table in tables.items())


def entry_table(entry: Entry) -> Entry:
    """Turn an entry into plain values for TOML."""
    if not entry.get("effects"):
        return entry
    return {**entry, "effects": list(map(effect_table, entry["effects"]))}


def encounter_text(
    title: str,
    game: GameData,
    listed: Iterable[Entry],
    party: bool = False,
    rules: Rulebook | None = None,
    powers: Iterable[Power] = (),
) -> str:
    """Write an encounter or a library file. Given `rules`, it opens under exactly those."""
    text = toml_text({"title": title, "ruleset": game.id} | ({"party": True} if party else {}))
    text += rules_text(rules) if rules else ""
    powers = rules.powers.values() if rules else powers
    text += powers_text(power for power in powers if power != game.built_in_power(power.name))
    text += "".join(entry_text("combatant", entry_table(entry)) for entry in listed)
    if len(text.encode()) > limits.INPUT_BYTES:
        raise AffrayError(
            f"That would be over the limit of {limits.INPUT_BYTES // 2**20} MiB for an encounter."
        )
    return text
