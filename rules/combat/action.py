"""The declarations that the parser, the keys and the help are all built from."""

from collections.abc import Callable
from typing import Literal

from msgspec import Struct

from affray.rules.combat.scene import Scene
from affray.rules.combat.working_copy import BY_NAME
from affray.rules.model.combatant import Combatant
from affray.rules.model.command import Command
from affray.rules.model.fields import Field
from affray.rules.model.rulebook import Rulebook
from affray.rules.model.state import State

Role = Literal[
    "actor",
    "subjects",
    "target",
    "ranks",
    "before",
    "kind",
    "effect",
    "held effect",
    "power",
    "value",
    "number",
    "line",
]
When = Literal["in a fight", "between fights", "always"]
Need = Literal[
    "powers",
    "newcomers",
    "summoned",
    "tables",
    "tables in a dungeon",
    "tables for wanderers",
    "named table",
    "tables for a hoard",
    "key",
    "named room",
    "present room",
    "room to correct",
    "room to confirm",
    "typed monsters",
    "fight's room",
    "foes",
]
"""What an action takes from the GM's library or dungeon key."""


class Slot(Struct, frozen=True):
    """A word of a command that is known by its position.

    `actor`, `subjects` and `target` name combatants, and `before` is that word. The other roles
    (`kind`, `effect`, `held effect`, `value`, `line`) take the rest as text, read by `field`, and
    `number` takes one word. `ranks` takes the rest as lists of names, one to a word.
    """

    role: Role
    label: str
    field: Field = Field("text", "text")
    several: bool = False
    optional: bool = False


class NamedRoll(Struct, frozen=True):
    name: str
    sides: int = 0  # when it is always one die of this size
    each: bool = False  # made once for each of several, so it takes a list

    @property
    def by_name(self) -> bool:
        return self.name in BY_NAME


Bar = Callable[[Rulebook, Combatant], str | None]
"""Why the rules forbid this combatant an action just now, worded to follow their name."""


class Action(Struct, frozen=True):
    verb: str
    title: str
    key: str
    run: Callable[[Scene, Command], None]
    slots: tuple[Slot, ...] = ()
    choices: tuple[Field, ...] = ()
    rolls: tuple[NamedRoll, ...] = ()
    barred: Bar | None = None
    starts_fight: bool = False
    may_end_round: bool = False
    open_args: str = ""  # how the usage shows arguments that `run` reads for itself
    has_odds: bool = False
    melee: bool = False  # it can't reach a rear rank
    aliases: tuple[str, ...] = ()
    suits: Callable[[Rulebook, Combatant], bool] | None = (
        None  # whether they are worth suggesting as a target
    )
    is_for: Callable[[Rulebook, Combatant], bool] | None = None  # whether to offer it to this actor
    preview: Callable[[State, Command], str] | None = None  # what the dice will have to show
    when: When = "in a fight"
    needs: tuple[Need, ...] = ()
    changes_loads: bool = False  # so the log tells of any change in the party's pace
    does: str = ""  # for the manual's table of commands

    def suits_the_time(self, between_fights: bool) -> bool:
        return self.when in ("always", "between fights" if between_fights else "in a fight")

    def usage(self) -> str:
        extras = [choice.name if choice.kind == "flag" else f"{choice.name}=" for choice in self.choices]
        extras += [f"{roll.name}=" for roll in self.rolls] + self.open_args.split()
        words = [self.verb, *(f"[{slot.label}]" if slot.optional else slot.label for slot in self.slots)]
        return " ".join(words) + (f" [{' '.join(extras)}]" if extras else "")


FORCE = Field("force", "flag", "do it although the rules forbid it")
MOD = Field("mod", "number", "added to the roll", 0)
RANGE = Field("range", "choice", "how far", "medium", choices=("short", "medium", "long"))

ACTOR = Slot("actor", "WHO")
SUBJECTS = Slot("subjects", "WHO", several=True)
INITIATIVE_ROLL = NamedRoll("initiative", each=True)
