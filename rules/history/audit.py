"""Running the rules again on a session's recorded dice."""

import re
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from affray.rules.errors import AffrayError
from affray.rules.history.changes import after_changes, changes_between
from affray.rules.history.history import History
from affray.rules.history.rerun import run_again
from affray.rules.history.steps import Step
from affray.rules.log.narration import narrate, plain, sentence
from affray.rules.model import kinds
from affray.rules.model.events import Event
from affray.rules.model.money import Pile
from affray.rules.model.state import State
from affray.rules.things.thing import parse_thing, with_more

_FIGURES = re.compile(r"[0-9]+")
_NOT_COMPARED = (
    kinds.REROLLED,
    kinds.MORALE_DUE,
    kinds.NOT_NEEDED,
    kinds.REVEALED,
    kinds.GAINS,
    kinds.FINDS,
    kinds.SLOWED,
    kinds.OVERLOADED,
    kinds.QUICKER,
    kinds.TAKES_UP,
    kinds.PUTS_ON,
    kinds.PUTS_AWAY,
    kinds.ONLY_CARRIED,
    kinds.POWER_NOTE,
    kinds.NO_AWARD,
    kinds.MONSTER_NOTE,
    kinds.WILL_RISE,
    kinds.WAITED,  # the clock itself is compared
    kinds.EFFECT,  # and so are the effects, whether their time was told in rounds or in turns
    kinds.SECRET_EFFECT,
    kinds.EFFECT_WANES,
    kinds.REST_DUE,
    kinds.REST_TAKEN,
)


def _gist(events: Iterable[Event], state: State) -> list[tuple[str, list[str]]]:
    """Each event's tone and figures. An earlier release may have told them in other words."""
    told = (event for event in events if not event.is_a(*_NOT_COMPARED))
    return [
        (state.rules.game.kinds[event.kind].tone, _FIGURES.findall(sentence(event, state))) for event in told
    ]


def _as_compared(state: State) -> State:
    """Without the plain names of finds, nor where they and the treasure lie."""
    campaign = state.campaign
    if not campaign:
        return state
    found = with_more((), (parse_thing(text)._replace(known_as="", room="") for text in campaign.found))
    treasure = (Pile(1, "", str(campaign.treasure)),)
    campaign = replace(campaign, found=tuple(map(str, found)), carried=treasure, stashed=())
    return replace(state, campaign=campaign)


def _differing(recorded: State, now: State) -> list[str]:
    """The names of the fields that differ, apart from reminders, aliases and the plain names of finds."""
    recorded, now = _as_compared(recorded), _as_compared(now)
    if now.campaign and now.campaign.present and not now.campaign.present.began:
        # It was a lone fight, and its campaign began with the rules that all of its steps had led to.
        now = replace(now, usual_rules=recorded.usual_rules)
    if now == recorded:
        return []
    changes = changes_between(recorded, now)
    names = (name for who, name, _ in changes if name != "known_as" and (who, name) != (0, "counters"))
    return list(dict.fromkeys(names))


def _told(events: Iterable[Event], state: State) -> str:
    return " ".join(plain(line) for line in narrate(events, state))[:400]


def _on_the_first_level(state: State) -> State:
    assert state.campaign
    return replace(state, campaign=replace(state.campaign, depth=1))


def _difference(number: int, step: Step, before: State, after: State) -> str:
    recorded = tuple(event for event in step.events if not event.is_a(kinds.REROLLED, kinds.AMENDED))
    if after.campaign and not after.campaign.depth and any(event.is_a(kinds.ENTERS) for event in recorded):
        # An earlier release let the party enter a room without being on any level.
        before, after = _on_the_first_level(before), _on_the_first_level(after)
    try:
        outcome = run_again(number, step, before, after)
    except AffrayError as error:
        return f"was: {_told(recorded, after)} Now refused: {' '.join(error.problems)}"
    if outcome.events != recorded and _gist(recorded, after) != _gist(outcome.events, outcome.state):
        return f"was: {_told(recorded, after)} Now: {_told(outcome.events, outcome.state)}"
    fields = _differing(after, outcome.state)
    return f"has the same figures, but now leaves a different {', '.join(fields)}." if fields else ""


def differences(history: History) -> Iterator[str]:
    """Each step that now comes out differently. Every step starts from the recorded state before it."""
    before = history.start
    for number in range(1, len(history) + 1):
        step = history.step(number, len(history))
        if step.command and not (step.is_set_aside() or step.rebuilt):
            after = after_changes(before, step.changes)
            difference = _difference(number, step, before, after)
            if difference:
                yield f"step {number} ({step.command[:100]}) {difference}"
        else:
            after = after_changes(before, history.changes(number, len(history)))
        before = after
