"""A fight summed up from its events."""

from collections import Counter
from collections.abc import Iterable

from msgspec import Struct

from affray.rules.events import Event
from affray.rules.narration import sentence
from affray.rules.state import FELLED, Combatant, State
from affray.rules.text import listed, plural


class Score(Struct, frozen=True):
    combatant: Combatant
    dealt: int
    taken: int
    kills: int
    experience: int | None


class Recap(Struct, frozen=True):
    outcome: str
    turning_points: dict[int, list[str]]  # by round
    scores: list[Score]


def outcome_of(state: State, last_round: int) -> str:
    sides, word = state.sides_standing(), state.rules.game.round_word.lower()
    if not state.round:
        return "The fight has not started."
    if len(sides) > 1:
        return f"Undecided in {word} {state.round}. Still standing: {listed(sides)}."
    return (
        f"{f'Won by {sides[0]}' if sides else 'Nobody was left standing'} after {plural(last_round, word)}."
    )


def recap_of(events: Iterable[Event], state: State, experience: bool = True) -> Recap:
    """`state` is how the fight stands after the events. Damage is the hit points really lost."""
    dealt: Counter[int] = Counter()
    taken: Counter[int] = Counter()
    felled_by: dict[int, int] = {}
    points: dict[int, list[str]] = {}
    this_round = 0
    for event in events:
        if event.kind == "round":
            this_round = event.numbers[0]
        elif event.kind in ("harm", "last_harm"):
            dealt[event.who] += event.numbers[0]
            taken[event.target] += event.numbers[0]
        elif event.kind == "active":
            felled_by.pop(event.target, None)
        elif event.kind in FELLED and event.who:
            felled_by[event.target] = event.who
        if state.rules.wordings[event.kind].turning_point:
            points.setdefault(this_round, []).append(_turning_point(event, state))
    victims: dict[int, list[Combatant]] = {}
    for victim, victor in felled_by.items():
        victims.setdefault(victor, []).append(state.anyone(victim))
    scores = []
    for who, one in sorted({**state.combatants, **state.removed}.items()):
        slain = victims.get(who, [])
        earned = state.rules.game.experience(state.rules, one, slain) if experience else None
        scores.append(Score(one, dealt[who], taken[who], len(slain), earned))
    return Recap(outcome_of(state, max(1, max(points, default=state.round))), points, scores)


def _turning_point(event: Event, state: State) -> str:
    if event.kind in ("joins", "joins_more"):
        return f"{state.anyone(event.target).name} arrives."
    text = sentence(event, state)
    return f"{text[:-1]}, at the hands of {state.anyone(event.who).name}." if event.who else text
