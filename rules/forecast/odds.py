"""The exact odds of one blow, found by performing its command once for every way the dice can fall."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import accumulate, count, pairwise
from math import prod
from random import Random
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import replace

from affray.rules.combat.scene import JUST_DEAD, RISING, Scene
from affray.rules.dice.notation import Pool, notation, parse_dice, span
from affray.rules.dice.sources import Request, Roll
from affray.rules.engine import perform, scene_from
from affray.rules.errors import AffrayError
from affray.rules.game import game_of
from affray.rules.model.combatant import FELLED, Combatant, changed
from affray.rules.model.command import Command
from affray.rules.model.powers import Power
from affray.rules.model.state import State
from affray.rules.verbs.cast import CAST, power_called

MOST_TOTALS = 6_000
_QUICK_SIDES = 100
_QUICK_RUNS = 450  # a few milliseconds' work
_MOST_RUNS = 100_000
_RUNS_BEFORE_ESTIMATE = 1_000
_SAMPLES = 500
_DURATIONS = ("lasts", "rises")  # no odds turn on how long
Branches = tuple[tuple[int, int], ...]
Result = TypeVar("Result")
"""Each total worth telling apart, with the number of ways to roll it."""


class Odds(Struct, frozen=True):
    """The exact chances of each result of one command."""

    damage: dict[int, Fraction]  # not capped at the target's hit points
    kill: Fraction
    barred: str = ""  # why the blow would have to be forced
    results: dict[str, Fraction] = {}  # the chance of each effect, status or drain that it may leave
    mean_healing: Fraction = Fraction()

    @property
    def hit(self) -> Fraction:
        """The chance of doing any damage."""
        return 1 - self.damage.get(0, Fraction())

    @property
    def mean_damage(self) -> Fraction:
        return sum((damage * chance for damage, chance in self.damage.items()), Fraction())


class Abandoned(Exception):
    """The odds are no longer wanted, or can't be had quickly."""


@lru_cache(maxsize=64)
def _branches(pool: Pool, cuts: tuple[int, ...] = ()) -> Branches:
    low, high = span(pool)
    if high - low >= MOST_TOTALS:
        raise AffrayError(f"{notation(pool)} has over {MOST_TOTALS:,} totals: too many for exact odds.")
    ways = [1]
    for sides in map(abs, pool):
        running = [0] * sides + list(accumulate(ways + [0] * (sides - 1)))
        ways = [upto - before for before, upto in zip(running, running[sides:], strict=False)]
    starts: Sequence[int]
    if cuts:
        starts = sorted({low, *(cut for cut in cuts if low < cut <= high)})
    else:
        starts = range(low, high + 1)
    return tuple((first, sum(ways[first - low : end - low])) for first, end in pairwise([*starts, high + 1]))


class _EveryWay:
    """Dice that follow `path`, an index into each roll's branches, and extend it with first branches."""

    def __init__(self, quick: bool) -> None:
        self.quick = quick
        self.path: list[int] = []
        self.forks: list[Branches] = []
        self.ways = self.out_of = 1

    def roll(self, request: Request) -> Roll:
        pool = request.pool
        if not pool:
            return Roll(request.name, "", request.usual, (), "rolled")
        if request.name in _DURATIONS:
            return Roll(request.name, "", span(pool)[1], (), "rolled")
        if self.quick and sum(map(abs, pool)) > _QUICK_SIDES:
            raise Abandoned
        self.forks.append(_branches(pool, request.cuts))
        if len(self.path) < len(self.forks):
            self.path.append(self.first_branch(self.forks[-1]))
        result, ways = self.forks[-1][self.path[len(self.forks) - 1]]
        self.ways *= ways
        self.out_of *= abs(prod(pool))
        return Roll(request.name, "", result, (), "rolled")

    def first_branch(self, branches: Branches) -> int:
        return 0

    def advance(self) -> bool:
        """Move to the next way that the dice can fall, and return whether there is one."""
        while self.path and self.path[-1] == len(self.forks[len(self.path) - 1]) - 1:
            self.path.pop()
        if self.path:
            self.path[-1] += 1
        self.forks = []
        self.ways = 1
        self.out_of = 1
        return bool(self.path)


class _OneWay(_EveryWay):
    """Dice that take each branch with equal chance."""

    def __init__(self, random: Random) -> None:
        super().__init__(quick=False)
        self._random = random

    def first_branch(self, branches: Branches) -> int:
        return self._random.randrange(len(branches))


def _estimated_runs(state: State, run: Callable[[Scene], object]) -> int:
    """Estimate how many ways the dice can fall, from the branchings along random paths (Knuth)."""
    random = Random(0)
    found = 0
    for _ in range(_SAMPLES):
        dice = _OneWay(random)
        run(scene_from(state, dice, narrated=False))
        found += prod(map(len, dice.forks))
    return found // _SAMPLES


def every_way(
    state: State, run: Callable[[Scene], Result], wanted: Callable[[], bool], quick: bool
) -> Iterator[tuple[Scene, Result, int, int]]:
    """Yield the scene, the result and its chance (ways, out of) for each way the dice can fall.

    Raises Abandoned once they are not `wanted`, or with `quick` if they would hold up a key.
    """
    dice = _EveryWay(quick)
    for runs in count():
        if not wanted() or (quick and runs > _QUICK_RUNS):
            raise Abandoned
        # Counting up to the limit would take seconds, so an estimate decides first.
        hopeless = runs == _RUNS_BEFORE_ESTIMATE and _estimated_runs(state, run) > _MOST_RUNS
        if hopeless or runs > _MOST_RUNS:
            raise AffrayError(f"The dice can fall in over {_MOST_RUNS:,} ways: too many for exact odds.")
        fight = scene_from(state, dice, narrated=False)
        yield fight, run(fight), dice.ways, dice.out_of
        if not dice.advance():
            return


def endings(
    state: State, command: Command, wanted: Callable[[], bool] = lambda: True, quick: bool = False
) -> Iterator[tuple[Scene, int, int]]:
    """Yield the scene after a command and its chance (ways, out of), for each way the dice can fall."""
    for fight, _, ways, out_of in every_way(state, lambda fight: perform(fight, command), wanted, quick):
        yield fight, ways, out_of


def _sheet_without_gear(one: Combatant) -> dict[str, object]:
    """Return their sheet without its gear, which using a thing changes."""
    return {name: value for name, value in one.sheet.items() if name != "gear"}


def _results(before: Combatant, after: Combatant) -> tuple[str, ...]:
    gained = [
        effect.name
        for effect in after.effects
        if not before.has(effect.name) and effect.name not in (RISING, JUST_DEAD)
    ]
    if after.sheet is not before.sheet and _sheet_without_gear(after) != _sheet_without_gear(before):
        gained.append("drained")
    gained += [after.status] if after.status not in (before.status, *FELLED) else []
    return tuple(dict.fromkeys(gained))


def _possible_hp(target: Combatant, hp_unrolled: bool) -> dict[int, Fraction]:
    if not (hp_unrolled and target.hp_dice and target.hp == target.max_hp):
        return {target.hp: Fraction(1)}
    dice = parse_dice(target.hp_dice)
    chances = defaultdict[int, Fraction](Fraction)
    out_of = abs(prod(dice.pool))
    for rolled, ways in _branches(dice.pool):
        chances[max(1, rolled + dice.plus)] += Fraction(ways, out_of)
    return chances


def check_has_odds(power: Power) -> None:
    """Raise AffrayError for a power that has no odds to show."""
    if power.summons:
        raise AffrayError("A summoning has no odds to show.")


def odds_of(
    state: State,
    command: Command,
    hp_unrolled: bool = False,
    wanted: Callable[[], bool] = lambda: True,
    quick: bool = False,
) -> Odds:
    """Work out the odds of a one-on-one command. `hp_unrolled` allows for dice of hit points too."""
    action = game_of(state.rules).verbs[command.verb]
    attacker = state.combatants[command.who[0]]
    target = state.combatants[command.targets[0]]
    if attacker is target and action.verb != CAST.verb:
        raise AffrayError(f"{target.name} is both attacker and target.")
    if target.status != "active" and action.verb != CAST.verb:
        raise AffrayError(f"{target.name} is out of the fight ({target.status}).")
    if action.barred:
        reason = action.barred(state.rules, attacker)
    else:
        reason = None
    if action.verb == CAST.verb:
        check_has_odds(power_called(state.rules, attacker, command.text, command.powers))
    # Struck at the most that it could have, what it loses tells which lesser rolls would have died.
    possible = _possible_hp(target, hp_unrolled)
    target = changed(target, hp=max(possible), max_hp=max(target.max_hp, *possible))
    pair = State(state.rules, {attacker.id: attacker, target.id: target}, round=max(1, state.round))
    forced = replace(command, args={**command.args, "force": True, "then": ()}, several=False)
    weights: Counter[tuple[int, int, int, tuple[str, ...]]] = Counter()
    for fight, ways, out_of in endings(pair, forced, wanted, quick):
        after = fight.roster[target.id]
        dealt = sum(amount for who, amount in fight.wounds if who == target.id)
        lost = target.hp - (0 if after.status in FELLED else after.hp)
        weights[dealt, lost, out_of, _results(target, after)] += ways
    levels = sorted(possible)
    at_most = [Fraction(), *accumulate(possible[hp] for hp in levels)]
    damage: dict[int, Fraction] = {}
    results: dict[str, Fraction] = {}
    kill = healing = Fraction()
    for (dealt, lost, out_of, left_with), ways in sorted(weights.items()):
        chance = Fraction(ways, out_of)
        damage[dealt] = damage.get(dealt, 0) + chance
        if target.hp > 0:
            kill += chance * at_most[bisect_right(levels, lost)]
        healing += chance * max(0, -lost)
        results |= {name: results.get(name, 0) + chance for name in left_with}
    return Odds(damage, kill, f"{attacker.name} {reason}" if reason else "", results, healing)
