"""An old step as one of today's. Its outcome is kept as it was recorded."""

import re
from contextlib import suppress
from typing import Any

from msgspec.structs import replace

from affray.rules.dice.sources import Roll
from affray.rules.errors import AffrayError
from affray.rules.history.changes import changes_between
from affray.rules.history.rerun import run_again
from affray.rules.history.steps import Given, Step
from affray.rules.model import kinds
from affray.rules.model.combatant import Effect
from affray.rules.model.command import Entry, Key
from affray.rules.model.dungeon.places import Room
from affray.rules.model.events import Event
from affray.rules.model.state import State
from affray.rules.syntax.parser import parse_command
from affray.saves.migrations.old_steps import OldRoll, OldStep
from affray.saves.migrations.old_values import read_open, reader_for

_SIDES_ROLLS = ("initiative", "surprise")


def _entry(pairs: list[Any]) -> Entry:
    effects = reader_for(tuple[Effect, ...])
    return {name: effects(value) if name == "effects" else read_open(value) for name, value in pairs}


def _given(old: OldStep, line: str, before: State) -> Given:
    verb = line.partition(" ")[0].lower()
    given = Given()
    if verb in ("go", "loot"):
        given = Given(room=reader_for(Room | None)(old.entries[0]))
    elif verb == "settle":
        given = Given(room=reader_for(Room | None)(dict(old.entries[0]).get("room")))
    elif verb != "fight":
        given = Given(entries=tuple(map(_entry, old.entries)))
    with suppress(AffrayError):  # the audit will name a line that can no longer be read
        command = parse_command(line, before)
        key = Key(command.text, bool(command.args.get("same"))) if verb == "adventure" else None
        given = replace(given, named=command.named, key=key)
    return given


def _event(event: Event, ids: dict[str, int]) -> Event:
    if event.is_a(kinds.GROUP):  # which named each blow's attacker and target
        return replace(event, numbers=(*event.numbers, *(ids.get(name, 0) for name in event.words)), words=())
    if event.is_a(kinds.SETTLED):  # which had the fight's id, file and checksum too
        title_for_players = event.words[6] if event.words[6:] else event.words[0]
        return replace(event, numbers=event.numbers[:1], words=(*event.words[:4], title_for_players))
    return event


def _roll(old: OldRoll, ids: dict[str, int], state: State) -> Roll:
    of_a_side = old.name in _SIDES_ROLLS and old.owner in state.sides()
    owner = old.owner if of_a_side else ids.get(old.owner, old.owner)
    return Roll(old.name, old.dice, old.total, old.faces, old.source, owner, ids.get(old.target, 0))


def _with_owners(step: Step, before: State, after: State) -> Step:
    """Formats 1 and 2 don't say whose a roll was. If the rules still take the same dice, they tell."""
    with suppress(AffrayError):
        outcome = run_again(0, step, before, after)
        if [replace(roll, owner="", target=0) for roll in outcome.rolls] == list(step.rolls):
            blows = [event for event in outcome.events if event.is_a(kinds.GROUP)]
            events = []
            for event in step.events:
                if blows and event.is_a(kinds.GROUP):
                    event = replace(event, numbers=(*event.numbers, *blows[0].numbers[len(event.numbers) :]))
                events.append(event)
            return replace(step, rolls=outcome.rolls, events=tuple(events))
    return step


def todays_step(old: OldStep, before: State, after: State) -> Step:
    """The step that led from the one state to the other."""
    line = old.command
    if before.between_fights and not line.lower().startswith("note "):  # where `turns=` counted rounds
        line = re.sub(r"(?i)(?<=\s)turns(?=\s*=)|(?<=; )turns(?= [0-9])", "rounds", line)
    ids = {one.name: one.id for state in (after, before) for one in state.combatants.values()}
    step = Step(
        line,
        tuple(_roll(roll, ids, before) for roll in old.rolls),
        tuple(_event(event, ids) for event in old.events),
        changes_between(before, after),
        _given(old, line, before) if line and not old.revised else Given(),
    )
    if step.rolls and not step.is_set_aside() and not any(roll.owner for roll in step.rolls):
        return _with_owners(step, before, after)
    return step
