"""Fighting an encounter out many times, under the same rule code that resolves commands."""

from collections import Counter
from math import sqrt
from random import Random

from msgspec import Struct, field

from affray.rules import turns
from affray.rules.actions import Command
from affray.rules.dice import Pool, parse_dice
from affray.rules.engine import perform
from affray.rules.entries import roll_hp
from affray.rules.errors import AffrayError
from affray.rules.fight import Fight
from affray.rules.rolls import SeededDice
from affray.rules.state import FELLED, State

POLICIES = ("random", "focused")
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


class _Trial(Fight):
    recording = False

    def __init__(self, plan: Plan) -> None:
        super().__init__(plan.state, SeededDice(0))
        self.plan = plan
        self.generator = Random()
        self.random = self.generator.random
        self.results = Results()
        self.foes: dict[str, list[int]] = {}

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
        total = 0
        for sides in pool:
            total += int(self.random() * sides) + (1 if sides > 0 else -1)
        return total

    def harm(self, who: int, damage: int, source: int = 0, *, wound: bool = True, slay: bool = False) -> int:
        if wound and damage > self.results.largest_blow[who]:
            self.results.largest_blow[who] = damage
        return Fight.harm(self, who, damage, source, wound=wound, slay=slay)

    def _muster(self) -> None:
        self.standing_changed = False
        standing = list(self.active())
        sides = dict.fromkeys(one.side for one in standing)
        self.foes = {side: [one.id for one in standing if one.side != side] for side in sides}

    def _take_turn(self, who: int) -> None:
        rules, roster = self.rules, self.roster
        while True:
            actor = roster[who]
            action = rules.actions[rules.game.ordinary_verb(actor)]
            if action.barred is None or action.barred(rules, actor) or not (foes := self.foes[actor.side]):
                return
            if self.plan.policy == "focused":
                target = min(foes, key=lambda one: roster[one].hp)
            else:
                target = foes[int(self.random() * len(foes))]
            perform(self, Command(action.verb, (who,), (target,)))
            if self.standing_changed:
                self._muster()

    def fight_out(self, number: int) -> None:
        # Each fight has its own seed, so it doesn't matter which core runs it.
        self.generator.seed(self.plan.seed % 2**64 << 32 | number)
        self.load(self.plan.state)
        if self.plan.hp_unrolled:
            for one in [one for one in self.active() if one.hp_dice and one.hp == one.max_hp]:
                hp = roll_hp(self, parse_dice(one.hp_dice))
                self.change(one.id, hp=hp, max_hp=hp)
        if not self.round:
            turns.start(self)
        self._muster()
        first = last = self.round
        while len(self.foes) > 1 and self.round < first + self.plan.round_cap:
            last = self.round
            if self.turn:
                self._take_turn(self.turn)
            if len(self.foes) > 1:  # the blow that leaves one side ends the fight, before any fatigue
                turns.next_turn(self)
            if self.standing_changed:
                self._muster()
        self._record(last - first + 1)

    def _record(self, rounds: int) -> None:
        results = self.results
        results.fights += 1
        results.rounds[rounds] += 1
        if len(self.foes) == 1:
            results.wins[next(iter(self.foes))] += 1
        else:
            results.draws += 1
            results.stalemates += bool(self.foes)
        for one in self.roster.values():
            if one.status in FELLED:
                results.felled[one.id] += 1
                results.deaths[one.id] += one.status == "dead"


def simulate(plan: Plan, numbers: range) -> Results:
    """The results of the fights with these numbers."""
    trial = _Trial(plan)
    for number in numbers:
        trial.fight_out(number)
    return trial.results
