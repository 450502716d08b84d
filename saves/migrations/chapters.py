"""An old campaign's fight, which had a file and ids of its own, as a chapter of the campaign's history."""

import re
from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from affray.rules.campaign.beginning import present_fight
from affray.rules.combat.entries import template_of
from affray.rules.combat.scene import FALLING
from affray.rules.delve.turns import light_left
from affray.rules.history.changes import Change, changes_between, newcomers_in
from affray.rules.history.chapters import prepared_at
from affray.rules.history.history import History
from affray.rules.history.rerun import GROUP_FIGURES
from affray.rules.history.steps import Given, Step
from affray.rules.model import kinds
from affray.rules.model.combatant import Combatant
from affray.rules.model.command import Prepared
from affray.rules.model.dungeon.places import Group
from affray.rules.model.events import Event
from affray.rules.model.state import State
from affray.rules.text import fold
from affray.saves.migrations.old_states import FightLink


class Chapter:
    """A fight that begins at step `began`. Those in it who are no members get ids above `last_id`."""

    def __init__(
        self,
        link: FightLink,
        fight: History,
        carried: tuple[str, ...],
        party: State,
        began: int,
        last_id: int,
    ) -> None:
        self.link, self.fight, self.began = link, fight, began
        self._members = self._members_in(fight, carried, party)
        self._last_id = last_id
        self._prepared_at = prepared_at(fight, fight.state, fight.position)
        self.last_id = last_id + fight.counts(len(fight)).last_id

    @staticmethod
    def _members_in(fight: History, carried: tuple[str, ...], party: State) -> dict[int, int]:
        """Each member's id in the campaign, by their id in the fight. They were known by name."""
        everyone = (*fight.state.removed.values(), *fight.state.combatants.values())
        ids = {fold(name): one.id for one in everyone for name in (*one.former_names, one.name)}
        ids |= {fold(one.name): one.id for one in fight.start.combatants.values() if one.name in carried}
        living = (one for one in party.combatants.values() if one.status != "dead")
        return {ids[fold(one.name)]: one.id for one in living if fold(one.name) in ids}

    def _id(self, who: Any) -> Any:
        """The campaign's id for one of the fight's. 0 and the name of a side stay as they are."""
        if not (who and isinstance(who, int)):
            return who
        return self._members.get(who) or self._last_id + who

    def _ids(self, ids: tuple[int, ...]) -> tuple[int, ...]:
        return tuple(map(self._id, ids))

    def _value(self, name: str, value: Any) -> Any:
        """The value of a combatant's field or of a change, with the campaign's ids."""
        if name in ("id", "turn", "last_target", "felled_by"):
            return self._id(value)
        if name in ("order", "usual_order", "listing"):
            return self._ids(value)
        if name == "effects":
            return tuple(replace(effect, source=self._id(effect.source)) for effect in value)
        if name == "tally" and FALLING in value:
            return {**value, FALLING: self._id(value[FALLING])}
        if name == "new":
            return Combatant(
                *(self._value(field, getattr(value, field)) for field in value.__struct_fields__)
            )
        return value

    def _changes(self, number: int, changes: list[Change]) -> Iterator[Change]:
        for who, name, value in changes:
            if who in self._members and name == "new":  # until now they were aside
                yield self._id(who), "place", "gone"
            if who in self._members and name == "place" and number <= self._prepared_at:
                value = "roster" if value == "roster" else "aside"
            yield self._id(who), name, self._value(name, value)

    def _event(self, event: Event) -> Event:
        numbers = event.numbers
        if event.is_a(kinds.GROUP):
            numbers = (*numbers[:GROUP_FIGURES], *self._ids(numbers[GROUP_FIGURES:]))
        elif event.is_a(kinds.CORRECTION):
            numbers = (self.began + numbers[0],)
        who, target, unseen = self._id(event.who), self._id(event.target), self._ids(event.unseen)
        return replace(event, who=who, target=target, numbers=numbers, unseen=unseen)

    def step(self, number: int, correction: int = 0) -> Step:
        """A version of the fight's step of that number."""
        step = self.fight.steps.step(number, correction)
        line = step.command
        if step.opens_with(kinds.CORRECTION):
            line = re.sub("[0-9]+", lambda found: str(self.began + int(found[0])), line, count=1)
        return Step(
            line,
            tuple(
                replace(roll, owner=self._id(roll.owner), target=self._id(roll.target)) for roll in step.rolls
            ),
            tuple(map(self._event, step.events)),
            list(self._changes(number, step.changes)),
            replace(step.given, named={name: self._ids(ids) for name, ids in step.given.named.items()}),
            # The campaign never kept a change of rules that was made in a fight, and now it would.
            rebuilt=step.rebuilt
            or line.lower().startswith(("option ", "power "))
            or self._brings_a_member(step),
        )

    def _brings_a_member(self, step: Step) -> bool:
        return any(one.id in self._members for one in newcomers_in(step.changes))

    def _given(self, party: State, start: State) -> Given:
        """What `fight` would need in order to begin it again."""
        assert party.campaign
        foes = [one for one in start.combatants.values() if one.id not in self._members.values()]
        meeting = party.campaign.meeting
        if not (meeting and self.link.of_the_meeting):
            rules = party.rules.change_to(start.rules)
            return Given(
                encounter=Prepared(self.link.title, tuple(foes), rules and replace(rules, dropped_powers=()))
            )
        figures = []
        for band in meeting.monsters:
            alike, foes = foes[: band.count], foes[band.count :]
            if alike:
                entry = template_of(alike[0], alike[0].kind) | {"hidden": alike[0].hidden}
                hit_points = tuple(one.max_hp for one in alike)
                figures.append((band.name, Group(alike[0].kind, entry=entry, hit_points=hit_points)))
        return Given(figures=tuple(figures))

    def beginning(self, party: State) -> tuple[Step, State]:
        """The step that takes the party into the fight, and the state after it."""
        assert party.campaign
        link, roster = self.link, [self._value("new", one) for one in self.fight.start.combatants.values()]
        present = replace(
            present_fight(party.rules, link.title, self.began, party.party()),
            light=light_left(party.party()),
            of_the_meeting=link.of_the_meeting,
            room=link.room,
        )
        combatants = {one.id: one for one in roster}
        start = State(
            self.fight.start.rules,
            combatants,
            order=tuple(combatants),
            campaign=replace(party.campaign, present=present),
            aside={who: one for who, one in party.combatants.items() if who not in combatants},
            usual_rules=party.rules,
        )
        given = self._given(party, start)
        line = f"fight {link.title}" if given.encounter else "fight"
        # Its second word is not told. By it, the fight's own file knows that it is this chapter.
        event = Event(kinds.GOES_IN.name, numbers=(party.campaign.day,), words=(link.title, link.id))
        return Step(line, (), (event,), changes_between(party, start), given, rebuilt=True), start
