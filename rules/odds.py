"""The exact odds of one blow, found by running the rule code once for every way the dice can fall."""

from collections import Counter
from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache
from itertools import accumulate, count, pairwise
from math import prod

from msgspec import Struct
from msgspec.structs import replace

from affray.rules.actions import Command
from affray.rules.dice import Pool, notation, parse_dice, span
from affray.rules.errors import AffrayError
from affray.rules.fight import Fight
from affray.rules.rolls import SeededDice
from affray.rules.state import Combatant, State

MOST_TOTALS = 6_000
_QUICK_SIDES, _QUICK_RUNS = 100, 450  # a few milliseconds' work
Branches = tuple[tuple[int, int], ...]
"""Each total worth telling apart, with the number of ways to roll it."""


class Odds(Struct, frozen=True):
    damage: dict[int, Fraction]  # not capped at the target's hit points
    kill: Fraction
    barred: str = ""  # why the blow would have to be forced

    @property
    def hit(self) -> Fraction:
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
    starts = sorted({low, *(cut for cut in cuts if low < cut <= high)}) if cuts else range(low, high + 1)
    return tuple((first, sum(ways[first - low : end - low])) for first, end in pairwise([*starts, high + 1]))


class _Explorer(Fight):
    """Follows `path`, an index into each roll's branches, and extends it with first branches."""

    recording = False

    def __init__(self, state: State, target: int, quick: bool) -> None:
        super().__init__(state, SeededDice(0))
        self.target = target
        self.quick = quick
        self.path: list[int] = []
        self.forks: list[Branches] = []
        self.out_of = 1
        self.blow = (0, False)

    def roll(
        self,
        name: str,
        pool: Pool,
        who: int = 0,
        need: str = "",
        cuts: tuple[int, ...] = (),
        *,
        each: bool = False,
        side: str = "",
    ) -> int:
        if self.quick and sum(map(abs, pool)) > _QUICK_SIDES:
            raise Abandoned
        self.forks.append(_branches(pool, cuts))
        self.out_of *= abs(prod(pool))
        if len(self.path) < len(self.forks):
            self.path.append(0)
        return self.forks[-1][self.path[len(self.forks) - 1]][0]

    def harm(self, who: int, damage: int, source: int = 0, *, wound: bool = True, slay: bool = False) -> int:
        if who == self.target:
            self.blow = (damage, slay)
        return 0

    def advance(self) -> bool:
        while self.path and self.path[-1] == len(self.forks[len(self.path) - 1]) - 1:
            self.path.pop()
        if self.path:
            self.path[-1] += 1
        self.forks, self.out_of, self.blow = [], 1, (0, False)
        return bool(self.path)


def _chance_to_fell(target: Combatant, hp_unrolled: bool) -> Callable[[int], Fraction]:
    if not (hp_unrolled and target.hp_dice):
        return lambda damage: Fraction(0 < damage >= target.hp)
    dice = parse_dice(target.hp_dice)
    branches, out_of = _branches(dice.pool), abs(prod(dice.pool))
    return lambda damage: Fraction(
        sum(ways for total, ways in branches if damage >= max(1, total + dice.plus)), out_of
    )


def odds_of(
    state: State,
    command: Command,
    hp_unrolled: bool = False,
    wanted: Callable[[], bool] = lambda: True,
    quick: bool = False,
) -> Odds:
    """The odds of a one-on-one command. With `hp_unrolled`, dice for hit points are allowed for too.

    Raises Abandoned once they are not `wanted`, or with `quick` if they would hold up a key.
    """
    action = state.rules.actions[command.verb]
    attacker, target = state.combatants[command.who[0]], state.combatants[command.targets[0]]
    if attacker is target:
        raise AffrayError(f"{target.name} is both attacker and target.")
    if target.status != "active":
        raise AffrayError(f"{target.name} is out of the fight ({target.status}).")
    reason = action.barred(state.rules, attacker) if action.barred else None
    pair = State(state.rules, {attacker.id: attacker, target.id: target}, round=max(1, state.round))
    forced = replace(command, args={**command.args, "force": True, "then": ()}, several=False)
    explorer = _Explorer(pair, target.id, quick)
    weights: Counter[tuple[tuple[int, bool], int]] = Counter()
    for runs in count():
        if not wanted() or (quick and runs > _QUICK_RUNS):
            raise Abandoned
        explorer.load(pair)
        action.run(explorer, forced)
        ways = prod(fork[index][1] for fork, index in zip(explorer.forks, explorer.path, strict=True))
        weights[explorer.blow, explorer.out_of] += ways
        if not explorer.advance():
            break
    fells = _chance_to_fell(target, hp_unrolled)
    damage: dict[int, Fraction] = {}
    kill = Fraction()
    for ((amount, slain), out_of), ways in sorted(weights.items()):
        chance = Fraction(ways, out_of)
        damage[amount] = damage.get(amount, 0) + chance
        kill += chance if slain else chance * fells(amount)
    return Odds(damage, kill, f"{attacker.name} {reason}" if reason else "")
