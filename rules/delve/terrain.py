"""The kinds of country that a party travels through, and the GM's tables that are named for them."""

import re
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from affray.rules.errors import AffrayError
from affray.rules.model.chances import STAND_IN, Chance, parse_chance
from affray.rules.model.dungeon.roll_tables import RollTable
from affray.rules.model.rulebook import Rulebook
from affray.rules.text import in_quotes, keyword

# A table is a terrain's only if its name says no more than this, so "Forest rumours" is not.
_COMMON_WORD = re.compile(
    r"(?:wander(?:ing|er)|monster|encounter|meeting|random|table|wilderness|outdoor|overland|daily"
    r"|terrain|by|in|on|of|for|the|an?|and|or|[0-9]*d[0-9]+)s?"
)
_OUTDOORS = re.compile(r"(?i)wilderness|outdoor|overland")


class Terrain(NamedTuple):
    name: str
    miles: Fraction  # in a day, at full pace
    slowed: bool  # by the party's load
    meeting: Chance
    lost: Chance
    names: frozenset[str]  # as `_word` gives them
    stand_in: bool  # its miles


def _word(text: str) -> str:
    return keyword(text).removesuffix("s")


@lru_cache(maxsize=256)
def read_terrain(name: str, row: tuple[str, bool, str, str, str], stand_in: bool) -> Terrain:
    miles, slowed, meeting, lost, other_names = row
    figure = miles.replace(STAND_IN, "")
    if not re.fullmatch(r"[0-9]{1,4}(?:\.[0-9]{1,2})?", figure):
        raise AffrayError(f'{in_quotes(miles)} is no number of miles. Write such as 12, or "7.5".')
    mark = STAND_IN if stand_in else ""
    return Terrain(
        name,
        Fraction(figure),
        slowed,
        parse_chance(meeting + mark),
        parse_chance(lost + mark),
        frozenset(filter(None, map(_word, (name, *other_names.split(","))))),
        STAND_IN in miles + mark,
    )


def terrains_of(rules: Rulebook) -> list[Terrain]:
    table = rules.tables["terrain"]
    return [read_terrain(name, tuple(row), table.stand_in) for name, row in table.rows.items()]


def terrain_called(rules: Rulebook, text: str) -> Terrain:
    """The terrain with that name, or with none the game's first. Raises AffrayError, with the choices."""
    terrains = terrains_of(rules)
    if not terrains:
        raise AffrayError("The table of terrain has no rows. Give it one in your house rules.")
    found = [one for one in terrains if _word(text) == _word(one.name)]
    found += [one for one in terrains if not text or _word(text) in one.names]
    if not found:
        raise AffrayError(
            f"There is no terrain {in_quotes(text)}. Use {', '.join(one.name for one in terrains)}, "
            "or add it in your house rules."
        )
    return found[0]


def _telling_words(name: str) -> list[str]:
    """The words of a table's name, less those that any table of meetings might have."""
    return [word for word in re.findall(r"\w+", name.lower()) if not _COMMON_WORD.fullmatch(word)]


def terrains_named_by(name: str, terrains: Sequence[Terrain]) -> list[Terrain]:
    """Those that a table is for, as "Forest encounters" or "Hills and mountains" says."""
    words = _telling_words(name)
    as_one_name = [one for one in terrains if _word("".join(words)) in one.names]
    by_word = [[one for one in terrains if _word(word) in one.names] for word in words]
    if as_one_name or not all(by_word):
        return as_one_name
    return [one for alike in by_word for one in alike]


def may_be_for_outdoors(name: str, terrains: Sequence[Terrain]) -> bool:
    """Whether a table of this name is for a terrain, or may have a column for each."""
    return not _telling_words(name) or bool(terrains_named_by(name, terrains))


def is_for_outdoors(name: str, terrains: Sequence[Terrain]) -> bool:
    """Whether a table of this name is for a terrain, or for any, as "Wilderness encounters" is."""
    return bool(terrains_named_by(name, terrains) or (_OUTDOORS.search(name) and not _telling_words(name)))


def own_table_for(
    terrain: Terrain, tables: Sequence[RollTable], terrains: Sequence[Terrain]
) -> RollTable | None:
    """The GM's table that is named for the terrain, or else such a column, or else theirs for any terrain."""
    found = [table for table in tables if terrain in terrains_named_by(table.name, terrains)]
    for table in tables:
        if not _telling_words(table.name):
            found += [one for one in table.columns if terrain in terrains_named_by(one.column, terrains)]
    for table in tables:
        if _OUTDOORS.search(table.name) and not (_telling_words(table.name) or table.columns):
            found.append(table)
    return found[0] if found else None
