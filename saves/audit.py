"""Running the rules again on a session's recorded dice."""

from collections.abc import Iterator

from affray.rules.changes import Player, changes_between
from affray.rules.engine import resolve
from affray.rules.errors import AffrayError
from affray.rules.events import Event
from affray.rules.narration import narrate, plain
from affray.rules.rolls import RecordedDice
from affray.rules.state import State
from affray.saves.history import History
from affray.saves.session import recorded_command
from affray.saves.steps import Step


def _told(events: tuple[Event, ...], state: State) -> str:
    return " ".join(plain(line) for line in narrate(events, state))[:400]


def _difference(step: Step, before: State, after: State) -> str:
    recorded = tuple(event for event in step.events if event.kind != "rerolled")
    try:
        outcome = resolve(before, recorded_command(step, before), RecordedDice(step.rolls))
    except AffrayError as error:
        return f"was: {_told(recorded, after)} Now refused: {' '.join(error.problems)}"
    if outcome.events != recorded:
        return f"was: {_told(recorded, after)} Now: {_told(outcome.events, outcome.state)}"
    if outcome.state != after:
        fields = dict.fromkeys(name for _, name, _ in changes_between(after, outcome.state))
        return f"reads the same, but now leaves a different {', '.join(fields)}."
    return ""


def differences(history: History) -> Iterator[str]:
    """Each step that now comes out differently. Every step starts from the recorded state before it."""
    player, before = Player(history.start), history.start
    for number in range(1, len(history) + 1):
        step = history.step(number)
        player.play(step.changes)
        after = player.state()
        if difference := _difference(step, before, after):
            yield f"step {number} ({step.command[:100]}) {difference}"
        before = after
