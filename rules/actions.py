"""Commands, and the declarations that the parser, the keys and the help are all built from."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

from msgspec import Struct

from affray.rules.fields import Field
from affray.rules.state import Combatant

if TYPE_CHECKING:
    from affray.rules.fight import Fight
    from affray.rules.rulebook import Rulebook

Entry = Mapping[str, Any]
"""One [[combatant]] of an encounter or a library, with its values read."""


class Typed(Struct, frozen=True):
    label: str  # as the GM wrote it
    values: tuple[str, ...]


class Command(Struct, frozen=True):
    verb: str
    who: tuple[int, ...] = ()
    targets: tuple[int, ...] = ()
    text: str = ""
    args: Mapping[str, Any] = {}
    typed: Mapping[str, Typed] = {}
    several: bool = False  # a name was given as a list or a pattern
    entries: tuple[Entry, ...] = ()  # what `add` starts from


class Slot(Struct, frozen=True):
    """A word of a command that is known by its position.

    `actor`, `subjects` and `target` name combatants, and `before` is that word. The other roles
    (`kind`, `effect`, `held effect`, `value`, `line`) take the rest as text, read by `field`.
    """

    role: str
    label: str
    field: Field = Field("text", "text")
    several: bool = False


class NamedRoll(Struct, frozen=True):
    name: str
    sides: int = 0  # when it is always one die of this size
    each: bool = False  # made once for each of several, so it takes a list
    by_name: bool = False  # may be typed under a side's or a combatant's name


Bar = Callable[["Rulebook", Combatant], str | None]
"""Why the rules forbid this combatant an action just now, worded to follow their name."""


class Action(Struct, frozen=True):
    verb: str
    title: str
    key: str
    run: Callable[["Fight", Command], None]
    slots: tuple[Slot, ...] = ()
    choices: tuple[Field, ...] = ()
    rolls: tuple[NamedRoll, ...] = ()
    barred: Bar | None = None  # an action that has one is part of the fighting, and starts the fight
    may_end_round: bool = False
    open_args: str = ""  # how the usage shows arguments that `run` reads for itself
    has_odds: bool = False

    def usage(self) -> str:
        extras = [choice.name if choice.kind == "flag" else f"{choice.name}=" for choice in self.choices]
        extras += [f"{roll.name}=" for roll in self.rolls] + self.open_args.split()
        words = [self.verb, *(slot.label for slot in self.slots)]
        return " ".join(words) + (f" [{' '.join(extras)}]" if extras else "")


FORCE = Field("force", "flag", "do it although the rules forbid it")
MOD = Field("mod", "number", "added to the roll", 0)
RANGE = Field("range", "choice", "how far", "medium", choices=("short", "medium", "long"))

ACTOR = Slot("actor", "WHO")
SUBJECTS = Slot("subjects", "WHO", several=True)
INITIATIVE = NamedRoll("initiative", each=True, by_name=True)
