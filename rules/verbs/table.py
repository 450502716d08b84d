"""Rolling on a table by its name."""

import re

from affray.rules.combat.action import Action, NamedRoll, Slot
from affray.rules.combat.scene import Scene
from affray.rules.delve import meetings
from affray.rules.delve.tables import monsters_of
from affray.rules.model.command import Command
from affray.rules.model.fields import Field
from affray.rules.party.finds import things_of
from affray.rules.party.spoils import FIND_ROLLS, take_and_award
from affray.rules.rolling.names import names_meetings
from affray.rules.rolling.roller import Roller
from affray.rules.verbs.delve import MEETING_ROLLS

COLUMN = Field("column", "name", "its heading, or a part of that")
MOD = Field("mod", "number", "added to the roll")
_A_NUMBER = re.compile(r"[\W_]*d?[0-9]|[^()]{1,40}\([0-9]*d?[0-9][0-9+-]*\)$", re.I)


def _table(scene: Scene, command: Command) -> None:
    roller = Roller(scene)
    table = roller.tables.typed(command.text, command.args.get(COLUMN.name, ""))
    results = roller.roll(table, "roll", command.args.get(MOD.name))
    # A rumour may tell of monsters too, but not as `2d4 orcs` or `Orc (2d4)` does.
    met = [
        one
        for one in results
        if table.wandering
        or one.table.wandering
        or _A_NUMBER.match(one.row.text)
        or (one.row.monsters and names_meetings(table))
    ]
    groups = monsters_of(met)
    if groups:
        meetings.meet_wanderers(scene, groups)
    elif not table.wandering:
        treasure = [one.row.treasure for one in results if one.row.treasure]
        things = things_of(scene, results)
        if treasure or things:
            take_and_award(scene, treasure, things)


TABLE = Action(
    "table",
    "Roll on a table",
    "",
    _table,
    (Slot("value", "NAME", Field("table", "text")),),
    (COLUMN, MOD),
    (NamedRoll("roll"), NamedRoll("next", each=True), *MEETING_ROLLS, *FIND_ROLLS),
    when="between fights",
    needs=("named table",),
    changes_loads=True,
    does="rolls on a table",
)
