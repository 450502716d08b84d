"""Fighting an encounter out many times, by giving the engine the commands that tactics.py picks."""

from collections import Counter
from collections.abc import Callable, Collection
from math import sqrt
from random import Random

from msgspec import Struct, field

from affray.rules.combat.entries import roll_hp
from affray.rules.combat.fight import Fight
from affray.rules.dice.notation import parse_dice
from affray.rules.dice.sources import Request, Roll
from affray.rules.engine import fight_from, perform
from affray.rules.errors import AffrayError
from affray.rules.forecast.tactics import Tactics
from affray.rules.model.combatant import FELLED
from affray.rules.model.command import Command
from affray.rules.model.state import State

_NEXT = Command("next")
ROUND_CAP = 200


class Plan(Struct, frozen=True):
    state: State
    seed: int
    policy: str = "random"
    round_cap: int = ROUND_CAP
    hp_unrolled: bool = False  # each fight rolls the hit points that were given as dice


class Results(Struct):
    fights: int = 0
    draws: int = 0
    stalemates: int = 0  # the draws that reached the cap; in the others nobody was left
    wins: Counter[str] = field(default_factory=Counter)
    deaths: Counter[int] = field(default_factory=Counter)
    felled: Counter[int] = field(default_factory=Counter)  # dead or down
    rounds: Counter[int] = field(default_factory=Counter)
    largest_blow: Counter[int] = field(default_factory=Counter)

    def merge(self, other: "Results") -> None:
        self.fights += other.fights
        self.draws += other.draws
        self.stalemates += other.stalemates
        self.wins += other.wins
        self.deaths += other.deaths
        self.felled += other.felled
        self.rounds += other.rounds
        self.largest_blow |= other.largest_blow


def interval(count: int, out_of: int) -> tuple[float, float]:
    """Wilson's 95% interval for a proportion."""
    z = 1.959964
    centre, spread = count + z * z / 2, z * sqrt(count * (out_of - count) / out_of + z * z / 4)
    return max(0.0, (centre - spread) / (out_of + z * z)), min(1.0, (centre + spread) / (out_of + z * z))


def check_plan(plan: Plan) -> None:
    if len(plan.state.sides_standing()) < 2:
        raise AffrayError("There is no fight to simulate: it takes two sides still standing.")


class QuickDice:
    """Totals alone, from the standard generator."""

    def __init__(self, random: Callable[[], float]) -> None:
        self._random = random

    def roll(self, request: Request) -> Roll:
        result = int(request.usual)
        for sides in request.pool:
            result += int(self._random() * sides) + (1 if sides > 0 else -1)
        return Roll(request.name, "", result, (), "rolled")


def fight_out(fight: Fight, tactics: Tactics, round_cap: int) -> int:
    """Play until one side is left, even in mid-round, or the cap is reached. Returns the rounds fought."""
    if not fight.round:
        perform(fight, _NEXT)
    tactics.muster(fight)
    first = last = fight.round
    while len(tactics.foes) > 1 and fight.round < first + round_cap:
        last = fight.round
        perform(fight, (tactics.choose(fight, fight.turn) if fight.turn else None) or _NEXT)
        if fight.standing_changed:
            tactics.muster(fight)
    return last - first + 1


def _record(results: Results, fight: Fight, sides: Collection[str], rounds: int) -> None:
    results.fights += 1
    results.rounds[rounds] += 1
    if len(sides) == 1:
        results.wins[next(iter(sides))] += 1
    else:
        results.draws += 1
        results.stalemates += bool(sides)
    for one in fight.roster.values():
        if one.status in FELLED:
            results.felled[one.id] += 1
            results.deaths[one.id] += one.status == "dead"
    for who, damage in fight.wounds:
        if damage > results.largest_blow[who]:
            results.largest_blow[who] = damage


def simulate(plan: Plan, numbers: range) -> Results:
    """The results of the fights with these numbers."""
    results, generator = Results(), Random()
    dice, tactics = QuickDice(generator.random), Tactics(plan.policy, generator.random)
    for number in numbers:
        # Each fight has its own seed, so it doesn't matter which core runs it.
        generator.seed(plan.seed % 2**64 << 32 | number)
        fight = fight_from(plan.state, dice, narrated=False)
        if plan.hp_unrolled:
            for one in [one for one in fight.active() if one.hp_dice and one.hp == one.max_hp]:
                hp = roll_hp(fight, parse_dice(one.hp_dice))
                fight.change(one.id, hp=hp, max_hp=hp)
        rounds = fight_out(fight, tactics, plan.round_cap)
        _record(results, fight, tactics.foes, rounds)
    return results
