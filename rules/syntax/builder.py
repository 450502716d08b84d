"""The one place that spells a command line. Whatever it is given reaches the parser as that value."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from affray.rules.combat.action import FORCE
from affray.rules.model.combatant import Combatant
from affray.rules.model.state import State
from affray.rules.text import as_typed, quote


class Verbatim(NamedTuple):
    """Text that is already in the command's own syntax, such as a list of names that the GM typed."""

    text: str


Value = str | int | bool | Verbatim | Combatant | Sequence[Combatant]


def _word(value: Value) -> str:
    if isinstance(value, Verbatim):
        return value.text
    if isinstance(value, int):
        return as_typed(value)
    if isinstance(value, str):
        return quote(value)
    if isinstance(value, Combatant):
        return quote(value.name)
    return ",".join(map(_word, value))


def line_of(verb: str, *slots: Value, args: Mapping[str, Value] = {}) -> str:
    """Write a command line, quoting each value as it needs."""
    pairs = (f"{name if name.isidentifier() else quote(name)}={_word(value)}" for name, value in args.items())
    return " ".join([verb, *map(_word, slots), *pairs])


def forced(line: str) -> str:
    """Add `force` to a command line."""
    return f"{line} {FORCE.name}"


def group_word(state: State, group: Sequence[Combatant]) -> Value:
    """Name several combatants: by their side, if they are all of it that stands."""
    side = [one for one in state.combatants.values() if one.side == group[0].side and one.status == "active"]
    return f"@{group[0].side}" if side == list(group) else group
