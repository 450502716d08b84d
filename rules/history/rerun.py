"""Running a recorded step again, on the same people and with the dice that it had."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from msgspec import structs
from msgspec.structs import replace

from affray.rules.combat.working_copy import BY_NAME
from affray.rules.delve.meetings import REACTION
from affray.rules.dice.sources import Dice, RecordedDice, Roll
from affray.rules.engine import Outcome, resolve
from affray.rules.game import game_of
from affray.rules.history.changes import newcomers_in
from affray.rules.history.steps import Step
from affray.rules.model import kinds
from affray.rules.model.command import Command
from affray.rules.model.events import Event
from affray.rules.model.names import name_parts
from affray.rules.model.state import State
from affray.rules.syntax.parser import parse_command

GROUP_FIGURES = 5  # in a group's event, before the ids of its blows


def recorded_command(step: Step, state: State, *afterwards: State) -> Command:
    """The step's command in this state. What it took from the GM's files is in the states `afterwards`."""
    command = parse_command(step.command, state, step.given.named)
    given = structs.asdict(step.given) | {"named": command.named or dict(step.given.named)}
    powers = [power for one in reversed(afterwards) for power in one.rules.powers.values()]
    copied = [value for _, name, value in step.changes if name == "tables"]
    copied += [one.campaign.tables for one in afterwards if one.campaign and one.campaign.tables]
    uses_tables = any("table" in need for need in game_of(state.rules).verbs[command.verb].needs)
    tables = copied[0] if copied and uses_tables else None
    command = replace(command, powers=tuple(powers), tables=tables, **given)
    then = afterwards[-1].campaign if afterwards else None
    if then and state.campaign and then.adventure == state.campaign.adventure and not command.key:
        return replace(command, first_sights=then.first_sights, checks=then.key_memory.checks)
    return command


def ids_given(versions: Sequence[Step], command: Command) -> dict[tuple[str, int], int]:
    """The ids that the step's newcomers had, by `name_parts`. A newcomer in another's place takes theirs."""
    ids: dict[tuple[str, int], int] = {}
    for step in reversed(versions):
        ids |= {name_parts(one.name): one.id for one in newcomers_in(step.changes)}
    if not ids:
        return ids
    names = [entry.get("name", command.text) for entry in command.entries]
    names += [group.name for _, group in command.figures]
    names += [one.name for one in command.encounter.combatants] if command.encounter else []
    wanted = dict.fromkeys(name_parts(name)[0] for name in names)
    had = dict.fromkeys(stem for stem, _ in ids)
    unwanted = [stem for stem in had if stem not in wanted]
    lacking = [stem for stem in wanted if stem not in had]
    heirs = dict(zip(unwanted, lacking, strict=False))
    return {(heirs.get(stem, stem), number): who for (stem, number), who in ids.items()}


def rolls_typed_under(key: str) -> tuple[str, ...]:
    """The names of the rolls that a key of `Command.typed` stands for."""
    return BY_NAME if key[0] in "@#" else (key,)


def without_spent_dice(command: Command, rolls: Iterable[Roll]) -> Command:
    """The command less the typed dice that it used, which are on record with their owners."""
    spent = {roll.name for roll in rolls if roll.source == "typed" and roll.name != REACTION}
    unspent = {key: typed for key, typed in command.typed.items() if spent.isdisjoint(rolls_typed_under(key))}
    return replace(command, typed=unspent)


def targets_dealt(versions: Iterable[Step]) -> dict[tuple[int, int], tuple[int, ...]]:
    """Whom each blow of a group's attack was dealt to, for `Command.earlier_targets`."""
    targets: defaultdict[tuple[int, int], tuple[int, ...]] = defaultdict(tuple)
    for event in (event for step in versions for event in step.events if event.kind == kinds.GROUP.name):
        made, ids = Counter[int](), event.numbers[GROUP_FIGURES:]
        for attacker, target in zip(ids[::2], ids[1::2], strict=True):
            targets[attacker, made[attacker]] += (target,)
            made[attacker] += 1
    return targets


def rolls_kept(versions: Sequence[Step]) -> list[Roll]:
    """The first version's rolls, and whatever each of the others adds to those before it."""
    if len(versions) == 1:
        return list(versions[0].rolls)
    kept: list[Roll] = []
    have = Counter[tuple[object, ...]]()
    for step in versions:
        seen = Counter[tuple[object, ...]]()
        for roll in step.rolls:
            key = (roll.name, roll.dice, roll.owner, roll.target)
            seen[key] += 1
            if seen[key] > have[key]:
                kept.append(roll)
        have |= seen
    return kept


def passed_on(outcome: Outcome, dice: Dice) -> Outcome:
    """Pass the turn of someone whom a correction has kept in the fight, and who so did nothing with it."""
    more = resolve(outcome.state, Command("next"), dice)
    unused = Event(kinds.TURN_UNUSED.name, outcome.state.turn)
    return Outcome(more.state, (*outcome.events, unused, *more.events), outcome.rolls + more.rolls)


def run_again(number: int, step: Step, before: State, after: State) -> Outcome:
    """What today's rules make of the step that led from the one state to the other."""
    dice, command = RecordedDice(step.rolls), recorded_command(step, before, after)
    command = replace(
        without_spent_dice(command, step.rolls),
        step=number,
        earlier_ids=ids_given([step], command),
        earlier_targets=targets_dealt([step]),
    )
    outcome = resolve(before, command, dice)
    for event in step.events:
        if event.is_a(kinds.TURN_UNUSED):
            outcome = passed_on(outcome, dice)
    return outcome
