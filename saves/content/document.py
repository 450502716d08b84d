"""What encounters, library files and house rules have in common: a ruleset, and known top-level keys."""

import re
from collections.abc import Iterable
from typing import Any

from affray.rules import limits
from affray.rules.combat.entries import entry_fields
from affray.rules.errors import AffrayError
from affray.rules.model.fields import Field, read_each
from affray.rules.model.powers import Power, gear_table, power_table
from affray.rules.model.rulebook import GameData
from affray.rules.text import in_quotes, keyword, listed
from affray.saves.content.games.finding import find_game, game_ids, ruleset_field
from affray.saves.disk.read import STRING_OR_COMMENT, parse_toml
from affray.saves.disk.write import entry_text

TITLE = Field("title", "name")
POWER_SECTIONS = ("power", "gear")
# TOML would file [[Combatant]] and [[combatant]] in two lists, and lose the order between them.
_HEADER = re.compile(
    rf"{STRING_OR_COMMENT}|^[ \t]*\[\[[ \t]*(combatant|power|gear)[ \t]*\]\]", re.I | re.M | re.S
)


def read_document(
    text: str,
    fields: tuple[Field, ...],
    sections: tuple[str, ...],
    problems: list[str],
    game: GameData | None = None,
) -> dict[str, Any]:
    """Read the top-level values, leaving `sections` raw. Lesser problems are added to `problems`."""
    raw = parse_toml(_HEADER.sub(lambda found: f"[[{found[1].lower()}]]" if found[1] else found[0], text))
    known = (ruleset_field(game), *fields, *(Field(name, "section") for name in sections))
    values = read_each(known, raw, problems)
    if not any(keyword(key) == "ruleset" for key in raw):
        problems.append(
            f'ruleset: it is missing. Put ruleset = "ept" at the top; there are {listed(game_ids())}.'
        )
    for name in {"options", "tables"} & values.keys():
        if not isinstance(values[name], dict):
            problems.append(f"{name}: expected a section headed [{name}], not {in_quotes(values.pop(name))}.")
    return values


def game_in(values: dict[str, Any], problems: list[str], known: GameData | None = None) -> GameData:
    """Find the game that a document names. A `known` one, such as a campaign's, needn't be installed."""
    if "ruleset" not in values:
        raise AffrayError(problems)
    if known and known.id == values["ruleset"]:
        return known
    return find_game(values["ruleset"])


def place_of(noun: str, number: int, raw: dict[str, Any]) -> str:
    """Name a section for an error message, by its number and its name."""
    name = next((value for key, value in raw.items() if keyword(key) == "name"), None)
    return f"{noun} {number}" + (f" ({in_quotes(name)})" if isinstance(name, str) else "")


def _sections(noun: str, raw: object, most: int, problems: list[str]) -> list[dict[str, Any]]:
    items = [raw] if isinstance(raw, dict) else raw
    if not isinstance(items, list) or not all(isinstance(item, dict) for item in items):
        problems.append(f"{noun}: expected sections, each headed [[{noun}]].")
        return []
    if len(items) > most:
        raise AffrayError(f"{len(items):,} {noun}s is over the limit of {most:,}.")
    return items


def read_powers(game: GameData, values: dict[str, Any], problems: list[str]) -> list[Power]:
    """Read each [[power]] and [[gear]]. A bad one keeps its name, so its holders aren't errors too."""
    powers: dict[str, Power] = {}
    tables = [
        (noun, number, item)
        for noun in POWER_SECTIONS
        for number, item in enumerate(_sections(noun, values.get(noun, []), limits.POWERS, problems), 1)
    ]
    for noun, number, item in tables:
        if len(problems) > limits.PROBLEMS:
            break
        try:
            power = game.own_power(gear_table(item) if noun == "gear" else item)
            if powers.setdefault(keyword(power.name), power) is not power:
                raise AffrayError("name: two powers are called this. Rename one.")
        except AffrayError as error:
            problems += error.at(place_of(noun, number, item))
            name = item.get("name")
            if isinstance(name, str):
                powers.setdefault(keyword(name), Power(name))
    return list(powers.values())


def powers_text(powers: Iterable[Power]) -> str:
    """Write powers as [[power]] sections."""
    return "".join(entry_text("power", power_table(power)) for power in powers)


def read_entries(game: GameData, raw: object, problems: list[str]) -> list[tuple[str, dict[str, Any], bool]]:
    """Read each [[combatant]] as its place in the file, its values, and whether all were readable."""
    items = _sections("combatant", raw, limits.COMBATANTS, problems)
    fields = entry_fields(game)
    entries = []
    for number, item in enumerate(items, 1):
        if len(problems) > limits.PROBLEMS:
            break
        own: list[str] = []
        entry = read_each(fields, item, own)
        if not any(keyword(key) in ("name", "from") for key in item) and "name" not in entry:
            own.append('name: it is missing. Add one, such as name = "Guard".')
        problems += [f"{place_of('combatant', number, item)}: {problem}" for problem in own]
        entries.append((place_of("combatant", number, item), entry, not own))
    return entries
