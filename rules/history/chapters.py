"""The stretches of a history: its fights, and its evenings at the table."""

from collections.abc import Iterator
from typing import NamedTuple

from affray.rules.history.history import History
from affray.rules.model import kinds
from affray.rules.model.durations import HOUR
from affray.rules.model.state import State

EVENING_GAP = 6 * HOUR  # of real time between two steps
_NO_PLAY = (kinds.NOTE, kinds.ROLL, kinds.TABLE_ROLL, kinds.TURN, kinds.AMENDED, kinds.REROLLED)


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


def _is_play(history: History, number: int) -> bool:
    """Whether the step is more than a correction, a roll, a note or the passing of someone's turn."""
    events = history.events(number)
    if events and events[0].is_a(kinds.CORRECTION, kinds.STRUCK_OUT, kinds.LEFT_OUT):
        return False
    return not all(event.is_a(*_NO_PLAY) for event in events)


def evenings_back_from(history: History, position: int) -> Iterator[int]:
    """The position just before each evening, the latest first. A run of steps with no play is no evening."""
    has_play = False
    for number in range(position, 0, -1):
        has_play = has_play or _is_play(history, number)
        gap = history.counts(number).time - history.counts(number - 1).time
        if has_play and (number == 1 or gap >= EVENING_GAP):
            yield number - 1
            has_play = False


def evening_began(history: History, position: int) -> int:
    """The position just before the latest evening up to this one."""
    return next(evenings_back_from(history, position), 0)
