"""Running the rules again on a session's recorded dice."""

from collections.abc import Iterable, Iterator

from affray.rules.dice.sources import RecordedDice
from affray.rules.engine import resolve
from affray.rules.errors import AffrayError
from affray.rules.log.narration import narrate, plain
from affray.rules.model import kinds
from affray.rules.model.changes import Player, changes_between
from affray.rules.model.events import Event
from affray.rules.model.state import State
from affray.saves.sessions.history import History
from affray.saves.sessions.session import recorded_command
from affray.saves.sessions.step_format import Step


def _told(events: Iterable[Event], state: State) -> str:
    return " ".join(plain(line) for line in narrate(events, state))


def _difference(step: Step, before: State, after: State) -> str:
    recorded = tuple(event for event in step.events if not event.is_a(kinds.REROLLED))
    try:
        outcome = resolve(before, recorded_command(step, before), RecordedDice(step.rolls))
    except AffrayError as error:
        return f"was: {_told(recorded, after)[:400]} Now refused: {' '.join(error.problems)}"
    # An earlier release may have spelt the same outcome in other events.
    if outcome.events != recorded and (was := _told(recorded, after)) != (
        now := _told(outcome.events, outcome.state)
    ):
        return f"was: {was[:400]} Now: {now[:400]}"
    differing = changes_between(after, outcome.state) if outcome.state != after else []
    fields = dict.fromkeys(name for _, name, _ in differing if name != "known_as")  # no rule turns on it
    return f"reads the same, but now leaves a different {', '.join(fields)}." if fields else ""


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
