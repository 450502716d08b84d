"""Which table the wanderers come from, and the monsters that a roll on it gives."""

from collections.abc import Sequence

from affray.rules.combat.scene import Scene
from affray.rules.dice.notation import DiceSum
from affray.rules.errors import AffrayError
from affray.rules.model import kinds
from affray.rules.model.dungeon.places import Group
from affray.rules.model.dungeon.roll_tables import RollTable
from affray.rules.model.events import total
from affray.rules.rolling.finding import usual_column
from affray.rules.rolling.of_the_game import game_table
from affray.rules.rolling.roller import Result, Roller
from affray.rules.text import in_quotes


def monsters_of(results: Sequence[Result]) -> tuple[Group, ...]:
    """Return the monsters of the rows that came up. Raises AffrayError if they name only unknown ones."""
    groups = tuple(group for result in results for group in result.row.monsters)
    for table, row, _ in results:
        if row.unread and not groups:
            raise AffrayError(
                f"The table {in_quotes(table.title)} gives {in_quotes(row.text)}, "
                "which names no known monster. Give it a stat line in the key, or add it to your library."
            )
    return groups


def roll_for_monsters(scene: Scene, table: RollTable) -> tuple[Group, ...]:
    """Roll on a table of wanderers, and return those who come."""
    return monsters_of(Roller(scene).roll(usual_column(table), "row"))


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
    name = f"monsters_{number}"
    if not scene.rules.tables[name].rows:
        return None
    return game_table(scene.rules, name)
