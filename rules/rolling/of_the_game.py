"""The game's lists of wanderers, magic things and spells, as tables to roll on."""

import re
from collections import defaultdict

from affray.rules.combat.entries import COUNT, NAME
from affray.rules.dice.notation import DIE
from affray.rules.errors import AffrayError
from affray.rules.model.chances import STAND_IN
from affray.rules.model.dungeon.places import Group
from affray.rules.model.dungeon.roll_tables import Link, RollTable, TableRow
from affray.rules.model.rulebook import Rulebook
from affray.rules.rolling.links import onward_in
from affray.rules.text import in_quotes, late_pattern

_GROUP = late_pattern(
    rf"(?:({DIE}[-+0-9dx×]*|[0-9][-–0-9x×]*) (?:[x×] )?|(?:an?|one) )?(.+?)(?: ?[x×]([0-9]+))?", re.I
)
_BLANK = late_pattern(r"\{([^{}]+)\}")


def read_groups(text: str) -> tuple[Group, ...]:
    """Read groups of monsters from text such as `2d4 goblins and an Ogre`."""
    groups = []
    for part in filter(None, re.split(r"(?i) *[,;] *(?:and )?| and | & ", text.strip().rstrip("."))):
        found = _GROUP.fullmatch(part)
        assert found
        if found[1] and found[3]:
            raise AffrayError(f"{in_quotes(part)} has two numbers. Keep one.")
        groups.append(Group(NAME.read(found[2]), str(COUNT.read(found[1] or found[3] or 1))))
    return tuple(groups)


def title_of(name: str) -> str:
    """`magic_items` is Magic items."""
    return name.replace("_", " ").capitalize()


def _row(low: int, high: int, text: str, gives: str) -> TableRow:
    """Read a row. Semicolons part what it gives, and a table's name in braces is a blank to fill."""
    links = [Link(found[1], found[0]) for found in _BLANK.finditer(text)]
    rest = []
    for part in filter(None, map(str.strip, text.split(";"))):
        onward = onward_in(part) if re.match(r"(?i)(?:re-?)?roll\b|see ", part) else []
        links += [Link(phrase.where) for phrase in onward for _ in range(phrase.times)]
        if not onward:
            rest.append(part)
    monsters = read_groups("; ".join(rest)) if gives == "monsters" else ()
    return TableRow(low, high, text, monsters, tuple(links), things=tuple(rest) if gives == "things" else ())


def game_table(rules: Rulebook, name: str) -> RollTable:
    """One of the game's tables that says what it gives, with any house rules."""
    table = rules.tables[name]
    gives = table.shape.gives
    try:
        rows = [_row(*span, text, gives) for span, (text,) in zip(table.ranges(), table.cells, strict=True)]
        dice = str(table.dice)
    except AffrayError as error:
        raise AffrayError(error.at(f"table {name}")) from None
    return RollTable(
        title_of(name),
        dice,
        tuple(rows),
        wandering=gives == "monsters",
        stand_in=table.stand_in,
        of_things=gives == "things",
    )


def outdoor_title(name: str) -> str:
    """What one of the game's outdoor lists is called among all tables."""
    return f"{name.capitalize()} outdoors"


def outdoor_list(rules: Rulebook, name: str) -> RollTable:
    """One of the game's outdoor lists. A result that is another list's name leads there."""
    table = rules.tables["outdoor_lists"]
    (text,) = table.named(name)
    rows = []
    for face, result in enumerate(map(str.strip, text.replace(STAND_IN, "").split(";")), 1):
        if not result:
            raise AffrayError("one of its results is empty. Take out the extra semicolon.")
        other = table.label(result)
        if other:
            rows.append(TableRow(face, face, result, links=(Link(outdoor_title(other)),)))
        else:
            rows.append(TableRow(face, face, result, read_groups(result)))
    stand_in = table.stand_in or STAND_IN in text
    return RollTable(outdoor_title(name), f"d{len(rows)}", tuple(rows), wandering=True, stand_in=stand_in)


def spell_tables(rules: Rulebook) -> list[RollTable]:
    """A table for each level of each list of spells, such as "Cleric 2 spells". Each is as likely."""
    spells: defaultdict[str, dict[str, None]] = defaultdict(dict)
    for table in rules.game.power_tables.values():
        for place in table.get("levels", ()):
            spells[place][table["name"]] = None
    for power in rules.powers.values():
        for place in power.levels:
            spells[place][power.name] = None
    return [
        RollTable(
            f"{place.capitalize()} spells",
            f"d{len(names)}",
            tuple(TableRow(face, face, name) for face, name in enumerate(names, 1)),
            stand_in=True,  # the book's list may have more
        )
        for place, names in spells.items()
        if len(names) > 1
    ]
