"""The things that a roll on a table gives, and a hoard's magic items."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from affray.rules import limits
from affray.rules.combat.holdings import charged
from affray.rules.combat.scene import Scene
from affray.rules.dice.notation import DIE, parse_dice
from affray.rules.errors import AffrayError
from affray.rules.model.dungeon.roll_tables import RollTable
from affray.rules.model.events import total
from affray.rules.model.rulebook import Rulebook
from affray.rules.rolling.finding import LOW, Tables, usual_column
from affray.rules.rolling.roller import Result, Roller
from affray.rules.text import in_quotes, late_pattern
from affray.rules.things.plain_names import plain_name_for
from affray.rules.things.thing import Thing, parse_thing, recognised

ITEM_ROLL = "item"
_DICE = rf"{DIE}(?:[+-][0-9]+)?"
_NUMBER = late_pattern(rf"^{_DICE}(?= )")
_CHARGES = late_pattern(rf"(?:(?<=\()|(?<=, )){_DICE}(?= (?:charges|wishes|drains)\b)")
_LOW_LEVELS = 3


class Wanted(NamedTuple):
    """Part of a hoard that is still to be rolled, such as 3 magic items."""

    number: int
    what: str

    def __str__(self) -> str:
        return f"{self.number} {self.what}"


def hoard_table_names(rules: Rulebook) -> list[str]:
    """The names under which a table of the GM's takes the place of a step of a hoard."""
    names = ["gems", "jewellery"]
    for name in ("treasure_types", "treasure_by_depth"):
        for label, cells in rules.tables[name].rows.items() if name in rules.tables else ():
            names.append(f"treasure type {label}")
            names += re.findall(r"(?:^|, |% )[0-9d+]+ ([^\W\d][^,|]*)", ", ".join(filter(None, cells)))
    return [*dict.fromkeys(names), *Tables(rules, ()).names()]


def _things_in_text(scene: Scene, text: str, is_magic: bool) -> list[Thing]:
    """With its number and its charges rolled."""
    for pattern, name in ((_NUMBER, "count"), (_CHARGES, "charges")):
        dice = pattern.search(text)
        if dice:
            rolled = max(1, total(scene.throw_sum(name, parse_dice(dice[0]), each=True)))
            text = pattern.sub(str(rolled), text, count=1)
    thing = recognised(scene.rules, parse_thing(text[: limits.NAME_LENGTH]))  # the log has the whole row
    if is_magic and not thing.known_as:  # whatever its name, since it came from a table of magic things
        thing = thing.known_only_as(plain_name_for(scene.rules, thing))
    return charged(scene, thing, each=True)


def things_of(scene: Scene, results: Iterable[Result]) -> list[str]:
    """The things that these rows give, as a sheet holds them."""
    things: list[Thing] = []
    for table, row, _ in results:
        for text in row.things:
            try:
                things += _things_in_text(scene, text, table.of_things)
            except AffrayError as error:
                raise AffrayError(error.at(f"the table {in_quotes(table.title)}")) from None
    return list(map(str, things))


def _table_for(scene: Scene, roller: Roller, what: str) -> RollTable | None:
    """The table whose name the words begin with, as "Eyes of some kind" does."""
    levels = [scene.game.level(one.sheet) or 0 for one in scene.roster.values() if one.status != "dead"]
    words = what.split()
    for length in range(len(words), 0, -1):
        name = " ".join(words[:length])
        table = roller.tables.named(name)
        if table and levels and max(levels) <= _LOW_LEVELS:
            table = roller.tables.named(LOW + name) or table
        if table:
            return usual_column(roller.tables.as_things(table))
    return None


def roll_wanted(scene: Scene, wanted: Sequence[Wanted]) -> tuple[list[Result], list[str]]:
    """The rows that come up for a hoard's magic items, and those of its parts that no table is for."""
    if sum(one.number for one in wanted) > limits.TABLE_ROLLS:
        raise AffrayError(f"That hoard is over the limit of {limits.TABLE_ROLLS:,} magic items.")
    roller, results, unrolled = Roller(scene, ITEM_ROLL), list[Result](), list[str]()
    for one in wanted:
        table = _table_for(scene, roller, one.what)
        if table is None:
            unrolled.append(str(one))
            continue
        for _ in range(one.number):
            results += roller.roll(table, ITEM_ROLL, each=True)
    return results, unrolled
