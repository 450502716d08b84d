"""A step's outcome as plain data, and applying it again without running any rule.

A change is `[id, field, value]`, where id 0 is the fight itself. Values are numbers, text, flags and
lists of these; a mapping is a list of pairs.
"""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from msgspec import Struct, convert, to_builtins
from msgspec.structs import replace

from affray.rules.rulebook import Rulebook
from affray.rules.state import Combatant, Effect, State

Change = tuple[int, str, Any]

_FIGHT_FIELDS = ("order", "usual_order", "round", "turn", "counters")


def flattened(value: object) -> Any:
    if isinstance(value, Mapping):
        return [[key, flattened(item)] for key, item in value.items()]
    if isinstance(value, Effect):
        return list(to_builtins(value))
    if isinstance(value, Struct):
        return flattened(to_builtins(value))
    return [flattened(item) for item in value] if isinstance(value, list | tuple) else value


def changes_between(before: State, after: State) -> list[Change]:
    changes: list[Change] = []
    gone = {} if after.removed is before.removed else after.removed
    for who, now in (*after.combatants.items(), *((w, c) for w, c in gone.items() if w in before.combatants)):
        was = before.combatants.get(who)
        if was is None:
            changes.append((who, "new", flattened(now)))
        elif was is not now:
            differing = (name for name in now.__struct_fields__ if getattr(was, name) != getattr(now, name))
            changes += [(who, name, flattened(getattr(now, name))) for name in differing]
        if who in gone:
            changes.append((who, "removed", True))
    for name in _FIGHT_FIELDS:
        if getattr(before, name) != getattr(after, name):
            changes.append((0, name, flattened(getattr(after, name))))
    if after.rules is not before.rules:
        changes.append((0, "options", flattened(after.rules.options)))
    return changes


def _sheet(pairs: Any) -> dict[str, Any]:
    return {key: tuple(value) if isinstance(value, list) else value for key, value in dict(pairs).items()}


_READERS: dict[str, Callable[[Any], Any]] = {
    "sheet": _sheet,
    "tally": dict,
    "counters": dict,
    "order": tuple,
    "usual_order": tuple,
    "former_names": tuple,
    "effects": lambda value: convert(value, tuple[Effect, ...]),
}


def _restored(name: str, value: Any) -> Any:
    return _READERS[name](value) if name in _READERS else value


def combatant_from(fields: Any) -> Combatant:
    return Combatant(**{name: _restored(name, value) for name, value in dict(fields).items()})


def entry_from(pairs: Any) -> dict[str, Any]:
    return {name: _restored(name, value) for name, value in _sheet(pairs).items()}


class Player:
    """Applies recorded changes one after another, making a State only when asked."""

    def __init__(self, state: State) -> None:
        self.rules = state.rules
        self.roster = dict(state.combatants)
        self.removed = state.removed
        self.fields = {name: getattr(state, name) for name in _FIGHT_FIELDS}

    def play(self, changes: Iterable[Change]) -> None:
        roster = self.roster
        leaving = {}
        for who, name, value in changes:
            if name == "options":
                self.rules = Rulebook(self.rules.game, dict(value), self.rules.tables)
            elif not who:
                self.fields[name] = _restored(name, value)
            elif name == "new":
                roster[who] = combatant_from(value)
            elif name == "removed":
                leaving[who] = roster.pop(who)
            else:
                roster[who] = replace(roster[who], **{name: _restored(name, value)})
        if leaving:
            self.removed = {**self.removed, **leaving}

    def state(self) -> State:
        return State(self.rules, dict(self.roster), self.removed, **self.fields)
