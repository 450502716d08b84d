"""Running a recorded step again, with the dice that it had."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress

from msgspec.structs import replace

from affray.rules.combat.working_copy import BY_NAME
from affray.rules.delve.meetings import REACTION
from affray.rules.dice.sources import Dice, RecordedDice, Roll
from affray.rules.engine import Outcome, resolve
from affray.rules.errors import AffrayError
from affray.rules.model import kinds
from affray.rules.model.command import Command
from affray.rules.model.events import Event
from affray.rules.model.recording.changes import with_supplies
from affray.rules.model.state import State
from affray.rules.syntax.parser import parse_recorded
from affray.saves.sessions.step_format import Step


def recorded_command(step: Step, state: State) -> Command:
    return with_supplies(parse_recorded(step.command, state), step.entries, step.changes, state.rules.game)


def rolls_typed_under(key: str) -> tuple[str, ...]:
    """The names of the rolls that a key of `Command.typed` stands for."""
    return BY_NAME if key[0] in "@#" else (key,)


def without_spent_dice(command: Command, rolls: Iterable[Roll]) -> Command:
    """Dice that were typed and used are on record with their owners. A list would be dealt out anew."""
    spent = {roll.name for roll in rolls if roll.source == "typed" and roll.name != REACTION}
    unspent = {key: typed for key, typed in command.typed.items() if spent.isdisjoint(rolls_typed_under(key))}
    return replace(command, typed=unspent)


def targets_dealt(versions: Iterable[Step]) -> dict[tuple[str, int], tuple[str, ...]]:
    """As `Command.earlier_targets`."""
    targets: defaultdict[tuple[str, int], tuple[str, ...]] = defaultdict(tuple)
    for names in (event.words for step in versions for event in step.events if event.is_a(kinds.GROUP)):
        made = Counter[str]()
        for attacker, target in zip(names[::2], names[1::2], strict=True):
            targets[attacker, made[attacker]] += (target,)
            made[attacker] += 1
    return targets


def rolls_kept(versions: Sequence[Step]) -> list[Roll]:
    """The first version's rolls, and whatever each of the others adds to those before it."""
    kept: list[Roll] = []
    have = Counter[tuple[str, ...]]()
    for step in versions:
        seen = Counter[tuple[str, ...]]()
        for roll in step.rolls:
            seen[key := (roll.name, roll.dice, roll.owner, roll.target)] += 1
            if seen[key] > have[key]:
                kept.append(roll)
        have |= seen
    return kept


def passed_on(outcome: Outcome, dice: Dice) -> Outcome:
    """Pass the turn of someone whom a correction has kept in the fight, and who so did nothing with it."""
    more = resolve(outcome.state, Command("next"), dice)
    unused = Event(kinds.TURN_UNUSED.name, outcome.state.turn)
    return Outcome(more.state, (*outcome.events, unused, *more.events), outcome.rolls + more.rolls)


def run_again(step: Step, before: State) -> Outcome:
    dice, command = RecordedDice(step.rolls), without_spent_dice(recorded_command(step, before), step.rolls)
    outcome = resolve(before, replace(command, earlier_targets=targets_dealt([step])), dice)
    for event in step.events:
        if event.is_a(kinds.TURN_UNUSED):
            outcome = passed_on(outcome, dice)
    return outcome


def has_owners(step: Step) -> bool:
    return any(roll.owner for roll in step.rolls)


def with_owners(step: Step, before: State) -> Step:
    """Formats 1 and 2 don't record whose a roll was, or at whom. Running the step again tells."""
    if step.rolls and not has_owners(step):
        with suppress(AffrayError):
            outcome = run_again(step, before)
            return replace(step, rolls=outcome.rolls, events=outcome.events)
    return step
