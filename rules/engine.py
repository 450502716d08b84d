"""The one function that every change goes through."""

from msgspec import Struct

from affray.rules import turns
from affray.rules.actions import Command
from affray.rules.events import Event
from affray.rules.fight import Fight
from affray.rules.rolls import Dice, Roll, RollNeeded
from affray.rules.state import State


class Outcome(Struct, frozen=True):
    state: State
    events: tuple[Event, ...]
    rolls: tuple[Roll, ...]


def perform(fight: Fight, command: Command) -> None:
    action = fight.rules.actions[command.verb]
    if action.barred and not fight.round:
        turns.start(fight)
    action.run(fight, command)


def resolve(state: State, command: Command, dice: Dice) -> Outcome:
    fight = Fight(state, dice, {name: typed.values for name, typed in command.typed.items()})
    try:
        perform(fight, command)
    except RollNeeded as needed:
        needed.events = fight.events
        raise
    for name, left in fight.typed.items():
        if left:
            fight.emit("not_needed", words=(command.typed[name].label, ",".join(left)))
    if fight.standing_changed:
        fight.rules.game.statuses_changed(fight)
        _announce_end(fight, state)
    return Outcome(fight.state(), tuple(fight.events), tuple(fight.rolls))


def _announce_end(fight: Fight, before: State) -> None:
    sides = fight.state().sides_standing()
    if len(sides) <= 1 and len(before.sides_standing()) > len(sides):
        fight.emit("one_side_left" if sides else "nobody_left", words=tuple(sides))


def apply(state: State, command: Command, dice: Dice) -> tuple[State, tuple[Event, ...]]:
    """The state after a command, and what happened. A refusal raises AffrayError and changes nothing."""
    outcome = resolve(state, command, dice)
    return outcome.state, outcome.events
