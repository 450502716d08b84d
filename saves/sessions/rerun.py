"""Running a recorded step again, with the dice that it had."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterable
from contextlib import suppress

from msgspec.structs import replace

from affray.rules.dice.notation import notation
from affray.rules.dice.sources import Dice, RecordedDice, Request, Roll
from affray.rules.engine import Outcome, resolve
from affray.rules.errors import AffrayError
from affray.rules.model import kinds
from affray.rules.model.changes import entry_from, powers_in
from affray.rules.model.command import Command
from affray.rules.model.events import Event
from affray.rules.model.state import State
from affray.rules.syntax.parser import parse_command
from affray.saves.sessions.step_format import Step


def recorded_command(step: Step, state: State) -> Command:
    entries, powers = tuple(map(entry_from, step.entries)), powers_in(step.changes, state.rules.game)
    return replace(parse_command(step.command, state), entries=entries, powers=powers)


def passed_on(outcome: Outcome, dice: Dice) -> Outcome:
    """And then the turn of one whom a correction has kept in the fight, who has no recorded deed."""
    more = resolve(outcome.state, Command("next"), dice)
    unused = Event(kinds.TURN_UNUSED.name, outcome.state.turn)
    return Outcome(more.state, (*outcome.events, unused, *more.events), outcome.rolls + more.rolls)


def run_again(step: Step, before: State, dice: Dice) -> Outcome:
    outcome = resolve(before, recorded_command(step, before), dice)
    for event in step.events:
        outcome = passed_on(outcome, dice) if event.is_a(kinds.TURN_UNUSED) else outcome
    return outcome


class _Witness:
    """A roll doesn't record whose it was, so this watches the step being run."""

    def __init__(self, rolls: Iterable[Roll]) -> None:
        self._dice = RecordedDice(rolls)
        self.rollers: dict[int, str] = {}

    def roll(self, request: Request) -> Roll:
        roll = self._dice.roll(request)
        self.rollers[id(roll)] = request.roller
        return roll


class KeptDice:
    """A step's dice, each for whoever rolled it. What the step never rolled comes from `fresh`."""

    def __init__(self, step: Step, before: State, command: Command, fresh: Dice) -> None:
        self._fresh = fresh
        retyped = {"initiative" if name[0] in "@#" else name for name in command.typed}
        rolls = [roll for roll in step.rolls if roll.source != "typed" or roll.name not in retyped]
        witness, counts = _Witness(step.rolls), Counter(roll.name for roll in rolls)
        if len(counts) < len(rolls):
            with suppress(AffrayError):
                run_again(step, before, witness)
        self._rolls: defaultdict[tuple[str, str, str], deque[Roll]] = defaultdict(deque)
        for roll in rolls:
            owner = witness.rollers.get(id(roll), "") if counts[roll.name] > 1 else ""
            kept = replace(roll, source="asked") if roll.source == "typed" else roll
            self._rolls[roll.name, roll.dice, owner].append(kept)

    def roll(self, request: Request) -> Roll:
        dice = notation(request.pool)
        waiting = self._rolls[request.name, dice, request.roller] or self._rolls[request.name, dice, ""]
        return waiting.popleft() if waiting else self._fresh.roll(request)
