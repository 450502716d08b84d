"""What a step did to the state, and doing it again without running any rule.

A change is `(id, name, value)`. The id is a combatant's, or 0 for everything else.
"""

from collections.abc import Iterable, Mapping
from typing import Any, Literal

from msgspec.structs import replace

from affray.rules.model.campaign import Campaign
from affray.rules.model.combatant import Combatant
from affray.rules.model.dungeon.meetings import RoomMemory
from affray.rules.model.rules_change import RulesChange
from affray.rules.model.state import State

Change = tuple[int, str, Any]
Place = Literal["roster", "aside", "removed", "gone"]

_ROUND_FIELDS = ("order", "usual_order", "round", "turn", "counters")
_CAMPAIGN_FIELDS = tuple(name for name in Campaign.__struct_fields__ if name != "memories")

COMBATANT_CHANGES: dict[str, Any] = {**Combatant.__annotations__, "new": Combatant, "place": Place}
"""The type of each value that a change to a combatant can have, by its name."""

OTHER_CHANGES: dict[str, Any] = {
    **{name: State.__annotations__[name] for name in _ROUND_FIELDS},
    **{name: Campaign.__annotations__[name] for name in _CAMPAIGN_FIELDS},
    "memory": tuple[str, str, RoomMemory | None],  # of one room of one key
    "listing": tuple[int, ...],  # the roster, where newcomers don't simply go last
    "rules": RulesChange,
    "usual_rules": RulesChange | None,
}


def _places(state: State) -> dict[Place, Mapping[int, Combatant]]:
    return {"roster": state.combatants, "aside": state.aside, "removed": state.removed}


def _edits(was: Combatant, now: Combatant) -> list[Change]:
    differing = (name for name in now.__struct_fields__ if getattr(was, name) != getattr(now, name))
    return [(now.id, name, getattr(now, name)) for name in differing]


def _combatant_changes(before: State, after: State) -> list[Change]:
    changes: list[Change] = []
    earlier = _places(before)
    for place, group in _places(after).items():
        were_there = earlier[place]
        if group is were_there:
            continue
        for who, now in group.items():
            was = were_there.get(who)
            if was is now:
                continue
            was = was or before.find(who)
            changes += _edits(was, now) if was else [(who, "new", now)]
            if who not in were_there and (was or place != "roster"):
                changes.append((who, "place", place))
        if not were_there.keys() <= group.keys():
            changes += [(who, "place", "gone") for who in were_there if not after.find(who)]
    if list(before.combatants) != list(after.combatants):
        stayed = [who for who in before.combatants if who in after.combatants]
        if stayed != list(after.combatants)[: len(stayed)]:
            changes.append((0, "listing", tuple(after.combatants)))
    return changes


def _campaign_changes(before: Campaign, after: Campaign) -> list[Change]:
    differing = (name for name in _CAMPAIGN_FIELDS if getattr(before, name) != getattr(after, name))
    changes: list[Change] = [(0, name, getattr(after, name)) for name in differing]
    for key in {**before.memories, **after.memories}:
        was, now = before.memories.get(key, {}), after.memories.get(key, {})
        if was is not now:
            changes += [(0, "memory", (key, number, None)) for number in was if number not in now]
            for number, memory in now.items():
                if was.get(number) is not memory and was.get(number) != memory:
                    changes.append((0, "memory", (key, number, memory)))
    return changes


def _rules_changes(before: State, after: State) -> list[Change]:
    changes: list[Change] = []
    if after.usual_rules is None:
        if before.usual_rules:
            changes.append((0, "usual_rules", None))
    else:
        change = (before.usual_rules or before.rules).change_to(after.usual_rules)
        if change or before.usual_rules is None:
            changes.append((0, "usual_rules", change or RulesChange()))
    change = before.rules.change_to(after.rules)
    return [*changes, (0, "rules", change)] if change else changes


def changes_between(before: State, after: State) -> list[Change]:
    """What turns the one state into the other. They may be any two of one history."""
    changes = _combatant_changes(before, after)
    for name in _ROUND_FIELDS:
        if getattr(before, name) != getattr(after, name):
            changes.append((0, name, getattr(after, name)))
    if before.campaign and after.campaign and after.campaign is not before.campaign:
        changes += _campaign_changes(before.campaign, after.campaign)
    return changes + _rules_changes(before, after)


def newcomers_in(changes: Iterable[Change]) -> list[Combatant]:
    """Those whom the changes bring in for the first time."""
    return [value for _, name, value in changes if name == "new"]


class Replayer:
    """Applies recorded changes one after another, making a State only when asked."""

    def __init__(self, state: State) -> None:
        self.rules, self._usual_rules = state.rules, state.usual_rules
        self.campaign = state.campaign
        self.roster = dict(state.combatants)
        self._aside, self._removed = dict(state.aside), dict(state.removed)
        self._round_fields = {name: getattr(state, name) for name in _ROUND_FIELDS}

    def play(self, changes: Iterable[Change]) -> None:
        """Raises KeyError for a change to someone who is unknown."""
        for who, name, value in changes:
            if who:
                self._change_combatant(who, name, value)
            else:
                self._change_the_rest(name, value)

    def _change_combatant(self, who: int, name: str, value: Any) -> None:
        if name == "new":
            self.roster[who] = value
            return
        if who in self.roster:
            group = self.roster
        elif who in self._aside:
            group = self._aside
        else:
            group = self._removed
        if name == "place":
            places = {"roster": self.roster, "aside": self._aside, "removed": self._removed, "gone": {}}
            places[value][who] = group.pop(who)
        else:
            group[who] = replace(group[who], **{name: value})

    def _change_the_rest(self, name: str, value: Any) -> None:
        if name in self._round_fields:
            self._round_fields[name] = value
        elif name == "listing":
            self.roster = {who: self.roster[who] for who in value}
        elif name == "rules":
            self.rules = self.rules.changed_by(value)
        elif name == "usual_rules":
            self._usual_rules = value and (self._usual_rules or self.rules).changed_by(value)
        elif self.campaign is None:
            raise KeyError(name)
        elif name == "memory":
            self.campaign = _with_memory(self.campaign, *value)
        else:
            self.campaign = replace(self.campaign, **{name: value})

    def state(self) -> State:
        """The state after the changes so far."""
        return State(
            self.rules,
            dict(self.roster),
            dict(self._removed),
            campaign=self.campaign,
            aside=dict(self._aside),
            usual_rules=self._usual_rules,
            **self._round_fields,
        )


def _with_memory(campaign: Campaign, key: str, number: str, memory: RoomMemory | None) -> Campaign:
    memories, rooms = dict(campaign.memories), dict(campaign.memories.get(key, {}))
    memories[key] = rooms
    if memory:
        rooms[number] = memory
    else:
        rooms.pop(number, None)
    if not rooms:
        del memories[key]
    return replace(campaign, memories=memories)


def after_changes(state: State, changes: Iterable[Change]) -> State:
    """The state that the changes lead to."""
    replayer = Replayer(state)
    replayer.play(changes)
    return replayer.state()
