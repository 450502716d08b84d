"""What a correction means for the people in it: who lives, who dies, and what they earn."""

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
        self.deaths: set[int] = set()
        self.awards: dict[int, int] = {}
        for step, state in steps:
            for who, name, value in step.changes:
                if name == "status" and value == "dead":
                    self.deaths.add(who)
                    self.names[who] = state.anyone(who).name
            for event in step.events:
                if event.is_a(kinds.AWARD, kinds.AWARD_MORE) and event.target:
                    self.awards[event.target] = self.awards.get(event.target, 0) + event.numbers[0]
                    self.names[event.target] = event.words[0]


def consequences(history: History, made: Correction) -> list[Event]:
    """Each death, survival and award that the correction changes. It must not be in the history yet."""
    was = _Fates((history.step(number), made.states[number][0]) for number in made.revised)
    now = _Fates((step, made.states[number][1]) for number, step in made.revised.items())
    names, events = was.names | now.names, []
    for who, name in names.items():
        before, after = history.state.find(who), made.state.find(who)
        if before and after:
            died, dies, name = before.status == "dead", after.status == "dead", after.name
        else:
            died, dies = who in was.deaths, who in now.deaths
        if died != dies:
            events.append(Event((kinds.NOW_DIES if dies else kinds.NOW_LIVES).name, words=(name,)))
    for who, name in names.items():
        more = now.awards.get(who, 0) - was.awards.get(who, 0)
        if more:
            direction = "more" if more > 0 else "less"
            events.append(Event(kinds.NOW_EARNS.name, numbers=(abs(more),), words=(name, direction)))
    return events
