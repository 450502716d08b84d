"""Rolling on a table: the GM's own, or one of the game's lists of wanderers."""

import re
from collections.abc import Sequence

from affray.rules import limits
from affray.rules.combat.entries import COUNT, NAME
from affray.rules.combat.scene import Scene
from affray.rules.dice.notation import DIE, DiceSum, parse_dice
from affray.rules.errors import AffrayError
from affray.rules.model import kinds
from affray.rules.model.dungeon.places import Group, RollTable, TableRow
from affray.rules.model.events import total
from affray.rules.model.names import index_named
from affray.rules.model.rulebook import Rulebook
from affray.rules.party.hooks import campaign_of
from affray.rules.text import in_quotes, keyword, late_pattern, listed, suggestion

_ANOTHER_TABLE = late_pattern(r"(?:roll on|see) (?:the )?(.+?)\.?", re.I)
_GROUP = late_pattern(
    rf"(?:({DIE}[-+0-9dx×]*|[0-9][-–0-9x×]*) (?:[x×] )?|(?:an?|one) )?(.+?)(?: ?[x×]([0-9]+))?", re.I
)
_LIST = "monsters_"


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


def game_table(rules: Rulebook, name: str) -> RollTable:
    """Turn one of the game's lists of wanderers into a table to roll on."""
    table = rules.tables[name]
    rows = []
    try:
        for (low, high), (text,) in zip(table.ranges(), table.cells, strict=True):
            other = _ANOTHER_TABLE.fullmatch(text)
            rows.append(
                TableRow(low, high, text, () if other else read_groups(text), other[1] if other else "")
            )
        dice = str(table.dice)
    except AffrayError as error:
        raise AffrayError(error.at(f"table {name}")) from None
    return RollTable(
        name.replace("_", " ").capitalize(), dice, tuple(rows), wandering=True, stand_in=table.stand_in
    )


def table_names(rules: Rulebook, own: Sequence[RollTable]) -> list[str]:
    """List the tables that can be rolled on, the GM's own first."""
    lists = (name for name, table in rules.tables.items() if name.startswith(_LIST) and table.rows)
    return [*(table.name for table in own), *(name.replace("_", " ").capitalize() for name in lists)]


def table_called(rules: Rulebook, own: Sequence[RollTable], name: str) -> RollTable:
    """Find a table by its name or the start of it. Raises AffrayError if there is none."""
    names = table_names(rules, own)
    index = next((index for index, one in enumerate(names) if keyword(one) == keyword(name)), None)
    if index is None:
        index = index_named(names, name)
        if index is None:
            if names:
                advice = suggestion(name, names)
            else:
                advice = "Tables come from the adventure and from your library."
            raise AffrayError(f"There is no table {in_quotes(name)}. {advice}")
    if index < len(own):
        return own[index]
    return game_table(rules, names[index].lower().replace(" ", "_"))


def _check_references(rules: Rulebook, own: Sequence[RollTable], first: RollTable) -> None:
    sound: set[str] = set()

    def visit(path: list[RollTable]) -> None:
        for name in dict.fromkeys(row.table for row in path[-1].rows if row.table):
            other = table_called(rules, own, name)
            if other in path or len(path) > limits.FROM_CHAIN:
                way = [one.name for one in path[path.index(other) + 1 if other in path else 1 :]]
                through = f", through {listed(way, 4)}" if way else ""
                if other in path:
                    problem = "refers to itself"
                else:
                    problem = "is too far down a chain of tables"
                raise AffrayError(f"The table {in_quotes(other.name)} {problem}{through}. Change that row.")
            if other.name not in sound:
                visit([*path, other])
        sound.add(path[-1].name)

    visit([first])


def roll_on(scene: Scene, table: RollTable, roll_name: str) -> TableRow:
    """Roll on a table and any that it leads to, and return the row. `roll_name` is the first roll's."""
    own = campaign_of(scene).tables
    _check_references(scene.rules, own, table)
    while True:
        terms = scene.gm_throws(roll_name, parse_dice(table.dice), f"on {table.name}")
        row = next((row for row in table.rows if row.low <= total(terms) <= row.high), None)
        if row is None:
            raise AffrayError(f"The table {in_quotes(table.name)} has no row for {total(terms)}. Add one.")
        scene.emit(kinds.TABLE_ROLL, sums=(terms,), words=(table.name, row.text), stand_in=table.stand_in)
        if not row.table:
            return row
        table = table_called(scene.rules, own, row.table)
        roll_name = "next"


def monsters_of(table: RollTable, row: TableRow) -> tuple[Group, ...]:
    """Return a row's monsters. Raises AffrayError if it names only unknown ones."""
    if row.unread and not row.monsters:
        raise AffrayError(
            f"The table {in_quotes(table.name)} gives {in_quotes(row.text)}, which names no known monster. "
            "Give it a stat line in the key, or add it to your library."
        )
    return row.monsters


def own_wanderers(tables: Sequence[RollTable], depth: int) -> RollTable | None:
    """Return the GM's table of wanderers for that level, or else theirs for every level."""
    wandering = [table for table in tables if table.wandering]
    fitting = [table for table in wandering if depth in table.depths]
    return next(iter(fitting or [table for table in wandering if not table.depths]), None)


def games_wanderers(scene: Scene, depth: int) -> RollTable | None:
    """Pick one of the game's lists of wanderers for that level, by a roll if there are several."""
    table = scene.rules.tables["wanderers_by_depth"]
    lists = table.at(depth)
    number = lists[0]
    if len(set(lists)) > 1:
        terms = scene.gm_throws("table", DiceSum((len(lists),)), "which list of monsters")
        number = lists[total(terms) - 1]
        words = (f"Level {depth}", f"list {number}.")
        scene.emit(kinds.TABLE_ROLL, sums=(terms,), words=words, stand_in=table.stand_in)
    name = f"{_LIST}{number}"
    if not scene.rules.tables[name].rows:
        return None
    return game_table(scene.rules, name)
