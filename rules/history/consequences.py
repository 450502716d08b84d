"""What a correction means for the people in it: who lives, who dies, what they earn, and how fights end."""

from collections import Counter
from collections.abc import Iterable

from affray.rules.history.correction import Correction
from affray.rules.history.history import History
from affray.rules.history.steps import Step
from affray.rules.model import kinds
from affray.rules.model.events import Event
from affray.rules.model.state import State


class _Fates:
    """Who dies and what each earns, in one telling of the steps that a correction changes."""

    def __init__(self, steps: Iterable[tuple[Step, State]]) -> None:
        self.names: dict[int, str] = {}
        self.deaths = Counter[int]()  # the dead can be raised
        self.awards: dict[int, int] = {}
        for step, state in steps:
            for who, name, value in step.changes:
                if name == "status" and value == "dead":
                    self.deaths[who] += 1
                    self.names[who] = state.anyone(who).name
            for event in step.events:
                if event.is_a(kinds.AWARD, kinds.AWARD_MORE) and event.target:
                    self.awards[event.target] = self.awards.get(event.target, 0) + event.numbers[0]
                    self.names[event.target] = event.words[0]


def _new_results(history: History, made: Correction) -> list[Event]:
    """Each settled fight that is now won, lost, fled or broken off, and was not before."""
    events = []
    for number, step in made.revised.items():
        settled = [one for one in (*history.events(number), *step.events) if one.is_a(kinds.SETTLED)]
        if len(settled) == 2:
            (_, _, _, old_result, _), (title, outcome, _, result, _) = (one.words for one in settled)
            if result != old_result:
                events.append(Event(kinds.NOW_ENDS.name, words=(title, outcome)))
    return events


def consequences(history: History, made: Correction) -> list[Event]:
    """Each death, survival, result and award that a correction changes, before it is in the history."""
    was = _Fates((history.step(number), made.states[number][0]) for number in made.revised)
    now = _Fates((step, made.states[number][1]) for number, step in made.revised.items())
    names, events = was.names | now.names, []
    for who, name in names.items():
        before, after = history.state.find(who), made.state.find(who)
        more = now.deaths[who] - was.deaths[who]
        if before and after:
            name = after.name
            more = (after.status == "dead") - (before.status == "dead") or more
        if more:
            events.append(Event((kinds.NOW_DIES if more > 0 else kinds.NOW_LIVES).name, words=(name,)))
    events += _new_results(history, made)
    for who, name in names.items():
        more = now.awards.get(who, 0) - was.awards.get(who, 0)
        if more:
            direction = "more" if more > 0 else "less"
            events.append(Event(kinds.NOW_EARNS.name, numbers=(abs(more),), words=(name, direction)))
    return events
