"""A step's outcome as plain data, and applying it again without running any rule.

A change is `[id, field, value]`, where id 0 is the fight or the campaign itself. stored.py spells the values.
"""

from collections.abc import Iterable, Sequence
from typing import Any

from msgspec.structs import replace

from affray.rules.model.campaign import Campaign, FightLink, FightReport
from affray.rules.model.combatant import Combatant, Sheet
from affray.rules.model.command import Command
from affray.rules.model.dungeon.places import Room
from affray.rules.model.powers import Power, power_table, read_power
from affray.rules.model.recording.stored import codec_for, restore_any, store_any
from affray.rules.model.rulebook import GameData, Rulebook
from affray.rules.model.state import State

Change = tuple[int, str, Any]

_FIGHT_FIELDS = ("order", "usual_order", "round", "turn", "counters")
_FIGHT = {name: codec_for(State.__annotations__[name]) for name in _FIGHT_FIELDS}
_COMBATANT = {name: codec_for(kind) for name, kind in Combatant.__annotations__.items()}
_CAMPAIGN = {name: codec_for(kind) for name, kind in Campaign.__annotations__.items()}
_SUPPLIES = {
    "fight": ("link", codec_for(FightLink)),
    "settle": ("report", codec_for(FightReport)),
    "go": ("room", codec_for(Room)),
    "loot": ("room", codec_for(Room | None)),
}
_store_combatant, _restore_combatant = codec_for(Combatant)
_store_options, _restore_options = codec_for(Sheet)
_EFFECTS, _OPEN = _COMBATANT["effects"], codec_for(Any)


def changes_between(before: State, after: State) -> list[Change]:
    changes: list[Change] = []
    gone = {} if after.removed is before.removed else after.removed
    for who, now in (*after.combatants.items(), *((w, c) for w, c in gone.items() if w in before.combatants)):
        was = before.combatants.get(who)
        if was is None:
            changes.append((who, "new", _store_combatant(now)))
        elif was is not now:
            differing = (name for name in now.__struct_fields__ if getattr(was, name) != getattr(now, name))
            changes += [(who, name, _COMBATANT[name][0](getattr(now, name))) for name in differing]
        if who in gone:
            changes.append((who, "removed", True))
    for name in _FIGHT_FIELDS:
        if getattr(before, name) != getattr(after, name):
            changes.append((0, name, _FIGHT[name][0](getattr(after, name))))
    if after.campaign != before.campaign:
        for name, (store, _) in _CAMPAIGN.items():
            if getattr(before.campaign, name) != getattr(after.campaign, name):
                changes.append((0, name, store(getattr(after.campaign, name))))
    if after.rules is not before.rules:
        for name, table in after.rules.tables.items():
            if table != before.rules.tables[name]:
                rows = {
                    label: row
                    for label, row in table.rows.items()
                    if label not in before.rules.tables[name].rows
                }
                changes.append((0, "rows", store_any({name: rows})))
        if after.rules.options != before.rules.options:
            changes.append((0, "options", _store_options(after.rules.options)))
        powers = (new for key, new in after.rules.powers.items() if new != before.rules.powers.get(key))
        changes += [(0, "power", store_any(power_table(power))) for power in powers]
    return changes


def stored_supplies(command: Command) -> list[Any]:
    """What a command was given from outside its line: library entries, its fight or its room."""
    if command.verb in _SUPPLIES:
        name, (store, _) = _SUPPLIES[command.verb]
        return [store(getattr(command, name))]
    return [
        [[name, (_EFFECTS if name == "effects" else _OPEN)[0](value)] for name, value in entry.items()]
        for entry in command.entries
    ]


def with_supplies(command: Command, stored: list[Any], changes: Sequence[Change], game: GameData) -> Command:
    """The command with those again, and with the powers and tables that its step brought in."""
    tables = next((_CAMPAIGN[name][1](value) for _, name, value in changes if name == "tables"), None)
    if command.verb in _SUPPLIES:
        name, (_, restore) = _SUPPLIES[command.verb]
        return replace(command, tables=tables, **{name: restore(stored[0])})
    entries = tuple(
        {name: (_EFFECTS if name == "effects" else _OPEN)[1](value) for name, value in pairs}
        for pairs in stored
    )
    return replace(command, entries=entries, powers=powers_in(changes, game), tables=tables)


def powers_in(changes: Iterable[Change], game: GameData) -> tuple[Power, ...]:
    return tuple(read_power(game.saves, restore_any(value)) for _, name, value in changes if name == "power")


class Replayer:
    """Applies recorded changes one after another, making a State only when asked."""

    def __init__(self, state: State) -> None:
        self.rules = state.rules
        self.roster = dict(state.combatants)
        self.removed = state.removed
        self.campaign = state.campaign
        self.fields = {name: getattr(state, name) for name in _FIGHT_FIELDS}

    def play(self, changes: Iterable[Change]) -> None:
        roster = self.roster
        leaving = {}
        for who, name, value in changes:
            if who and name in _COMBATANT:
                roster[who] = replace(roster[who], **{name: _COMBATANT[name][1](value)})
            elif name == "options":
                self.rules = Rulebook(
                    self.rules.game, _restore_options(value), self.rules.tables, self.rules.powers
                )
            elif name == "power":
                self.rules = self.rules.with_powers(powers_in([(who, name, value)], self.rules.game))
            elif name == "rows":
                self.rules = self.rules.amended({}, restore_any(value))
            elif not who and name in _FIGHT:
                self.fields[name] = _FIGHT[name][1](value)
            elif not who and self.campaign:
                self.campaign = replace(self.campaign, **{name: _CAMPAIGN[name][1](value)})
            elif name == "new":
                roster[who] = _restore_combatant(value)
            elif name == "removed":
                leaving[who] = roster.pop(who)
            else:
                raise KeyError(name)
        if leaving:
            self.removed = {**self.removed, **leaving}

    def state(self) -> State:
        return State(self.rules, dict(self.roster), self.removed, campaign=self.campaign, **self.fields)
