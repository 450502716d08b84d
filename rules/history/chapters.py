"""The stretches of a history: its fights, and its evenings at the table."""

from typing import NamedTuple

from affray.rules.history.history import History
from affray.rules.model import kinds
from affray.rules.model.durations import HOUR
from affray.rules.model.state import State

EVENING_GAP = 6 * HOUR  # of real time between two steps


class SettledFight(NamedTuple):
    settled: int  # the number of the step
    title: str
    day: int
    outcome: str


def settled_fights(history: History) -> list[SettledFight]:
    """Each fight that a step in force has settled, in order."""
    return [
        SettledFight(number, event.words[0], event.numbers[0], event.words[1])
        for number, events in history.steps_with(kinds.SETTLED).items()
        for event in events
        if event.is_a(kinds.SETTLED)
    ]


def fight_began(state: State) -> int:
    """The position at which the state's fight began. A lone fight begins its history."""
    return state.campaign.present.began if state.campaign and state.campaign.present else 0


def prepared_at(history: History, state: State, position: int) -> int:
    """The last position before the fight started. `state` is that fight as it stands at `position`."""
    if state.round:
        for number in range(fight_began(state) + 1, position + 1):
            if any(change[:2] == (0, "round") for change in history.changes(number)):
                return number - 1
    return position


def begins_an_evening(history: History, number: int) -> bool:
    """Whether the step is the first, or came after a long gap in real time."""
    return number == 1 or history.counts(number).time - history.counts(number - 1).time >= EVENING_GAP


def evening_began(history: History, position: int) -> int:
    """The position just before the first step of the evening that this one is in."""
    return next((n for n in range(position, 0, -1) if begins_an_evening(history, n)), 1) - 1
