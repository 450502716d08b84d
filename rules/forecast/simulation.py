"""Fighting an encounter out many times, by giving the engine the commands that tactics.py picks."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from math import sqrt
from random import Random

from msgspec import Struct, field
from msgspec.structs import replace

from affray.rules.combat.entries import roll_hp
from affray.rules.combat.morale import announce_morale
from affray.rules.combat.scene import Scene
from affray.rules.combat.turns import give_turn, let_the_falling_fall, next_turn
from affray.rules.dice.notation import DiceSum, parse_dice
from affray.rules.engine import perform, scene_from
from affray.rules.errors import AffrayError
from affray.rules.forecast.known_blows import KnownBlows
from affray.rules.forecast.plain_rounds import PlainRounds
from affray.rules.forecast.quick_dice import QuickDice
from affray.rules.forecast.sandbox import has_hook
from affray.rules.forecast.tactics import Tactics, morale_checks
from affray.rules.game import game_of
from affray.rules.model.combatant import FELLED, Combatant, changed
from affray.rules.model.command import Command
from affray.rules.model.state import State
from affray.rules.verbs.cast import CAST

_MOST_COMMANDS = 300  # in one turn
_NEXT = Command("next")
ROUND_CAP = 200


class Plan(Struct, frozen=True):
    """A fight to simulate, and how to play it."""

    state: State
    seed: int
    policy: str = "random"
    round_cap: int = ROUND_CAP
    hp_unrolled: bool = False  # each fight rolls the hit points that were given as dice
    morale: bool = False

    def simulator(self) -> "Simulator":
        return Simulator(self)

    def no_results(self) -> "Results":
        return Results()


class Results(Struct):
    """Counts over many simulated fights."""

    fights: int = 0
    draws: int = 0
    stalemates: int = 0  # the draws that reached the cap; in the others nobody was left
    wins: Counter[str] = field(default_factory=Counter)
    deaths: Counter[int] = field(default_factory=Counter)
    felled: Counter[int] = field(default_factory=Counter)  # dead or down
    rounds: Counter[int] = field(default_factory=Counter)
    largest_blow: Counter[int] = field(default_factory=Counter)
    hp_lost: Counter[str] = field(default_factory=Counter)  # by side, less what was healed
    spells: Counter[str] = field(default_factory=Counter)  # cast, by side
    charges: Counter[str] = field(default_factory=Counter)
    refusals: Counter[str] = field(default_factory=Counter)  # the turns that ended so, by what was refused

    def merge(self, other: "Results") -> None:
        """Add another batch's counts to these."""
        self.fights += other.fights
        self.draws += other.draws
        self.stalemates += other.stalemates
        self.wins += other.wins
        self.deaths += other.deaths
        self.felled += other.felled
        self.rounds += other.rounds
        self.largest_blow |= other.largest_blow
        self.hp_lost += other.hp_lost
        self.spells += other.spells
        self.charges += other.charges
        self.refusals += other.refusals


def interval(count: int, out_of: int) -> tuple[float, float]:
    """Return Wilson's 95% interval for a proportion."""
    z = 1.959964
    centre = count + z * z / 2
    spread = z * sqrt(count * (out_of - count) / out_of + z * z / 4)
    return max(0.0, (centre - spread) / (out_of + z * z)), min(1.0, (centre + spread) / (out_of + z * z))


def check_plan(plan: Plan) -> None:
    """Raise AffrayError unless at least two sides are standing."""
    if len(plan.state.sides_standing()) < 2:
        raise AffrayError("There is no fight to simulate: it takes two sides still standing.")


class Simulator:
    """Fights one plan many times. It gets quicker as it remembers blows, so keep it between batches."""

    def __init__(self, plan: Plan, remembering: bool = True) -> None:
        self._plan = plan
        self._generator = Random()
        roster = {who: self._simulated(one) for who, one in plan.state.combatants.items()}
        self._state = replace(plan.state, combatants=roster)
        rules = self._state.rules
        everyone = self._state.combatants.values()
        self._dice = QuickDice(self._generator.random)
        self._tactics = Tactics(plan.policy, self._dice, self._state)
        game = game_of(rules)
        self._in_melee = KnownBlows(rules, self._tactics.in_melee, self._dice, self._tactics)
        self._from_the_rear = KnownBlows(rules, self._tactics.from_the_rear, self._dice, self._tactics)
        self._plain = PlainRounds(self._state, self._dice, self._tactics, self._in_melee)
        self._remembering = remembering
        self._in_turn = rules.options["ties"] != "simultaneous"
        # A game's hook could change what a remembered blow has relied on.
        hooks = ("hp_changed", "begin_turn", "end_turn")
        self._reuses_blows = remembering and not any(has_hook(game, hook) for hook in hooks)
        self._unrolled: list[tuple[Combatant, DiceSum, dict[int, Combatant]]] = [
            (one, parse_dice(one.hp_dice), {})
            for one in everyone
            if plan.hp_unrolled and one.status == "active" and one.hp_dice and one.hp == one.max_hp
        ]
        self._morale = game.morale if plan.morale else None
        self._checked: dict[str, int] = {}
        self._begin_counting()

    def _begin_counting(self) -> None:
        self._results = Results()
        # These are added to for everyone in every fight, which costs three times as much in a Counter.
        self._hp_lost = defaultdict[str, int](int)
        self._falls = {status: defaultdict[int, int](int) for status in FELLED}

    @property
    def refusals(self) -> Iterable[str]:
        return self._results.refusals

    def _simulated(self, one: Combatant) -> Combatant:
        """Ready a combatant: no real dice, and equal sheets shared so that one learnt blow serves all."""
        return changed(one, real_dice=False, sheet=self._plan.state.rules.shared(one.sheet))

    def _begin(self, worn: Iterable[Combatant]) -> Scene:
        fight = scene_from(self._state, self._dice, narrated=False)
        dice = self._dice
        fight.reminds_of_morale = False  # `_take_stock` does, for the falls of the shortcut too
        for one, hp_dice, rolled in self._unrolled:
            total = dice.total(hp_dice.pool)
            if total not in rolled:
                dice.fallen = [total] if hp_dice.pool else []
                hp = roll_hp(fight, hp_dice)
                rolled[total] = self._plain.known(changed(one, hp=hp, max_hp=hp))
            fight.roster[one.id] = rolled[total]
        for one in worn:
            fight.roster[one.id] = self._simulated(one)
        self._checked = dict(fight.counters)
        self._tactics.begin_fight()
        return fight

    def _take_stock(self, fight: Scene) -> None:
        if self._morale:
            announce_morale(fight, self._morale)
            for command in list(morale_checks(fight, self._morale, self._checked)):
                perform(fight, command)
        self._tactics.note_standing(fight)
        fight.standing_changed = False

    def _give(self, fight: Scene, command: Command) -> bool:
        """Perform a command, and return whether the turn may go on."""
        try:
            perform(fight, command)
        except AffrayError as refusal:  # at a limit, such as on effects or dice
            self._note_refusal(fight, command.text or command.verb, refusal)
            return False
        if fight.standing_changed:
            self._take_stock(fight)
        return len(self._tactics.foes) > 1

    def _note_refusal(self, fight: Scene, what: str, refusal: AffrayError) -> None:
        self._results.refusals[f"{fight.roster[fight.turn].kind}, {what}: {refusal}"] += 1
        self._take_stock(fight)

    def _use_powers(self, fight: Scene, who: int) -> bool:
        """Use the powers that the tactics choose, and return whether the turn may go on."""
        results = self._results
        for _ in range(_MOST_COMMANDS):
            command = self._tactics.choose_power(fight, who)
            if not command:
                break
            if command.verb == CAST.verb:
                kind = fight.rules.power(command.text).kind
                if kind != "ability":
                    (results.spells if kind == "spell" else results.charges)[fight.roster[who].true_side] += 1
            if not self._give(fight, command):
                return False
        return True

    def _strike(self, fight: Scene, who: int) -> None:
        """Make the rest of their blows, after any that `_take_turns` has made."""
        tactics = self._tactics
        if who in tactics.behind:
            blows = self._from_the_rear
        else:
            blows = self._in_melee
        for _ in range(_MOST_COMMANDS):
            if fight.standing_changed:
                self._take_stock(fight)
            command = len(tactics.foes) > 1 and (blows.take_unfinished() or tactics.choose_blow(fight, who))
            if not (command and self._give(fight, command)):
                return

    def _take_turns(self, fight: Scene) -> None:
        """Play this turn, and the round's next turns for as long as each ends with a remembered blow."""
        tactics = self._tactics
        while True:
            who = fight.turn
            if who in tactics.with_powers and not self._use_powers(fight, who):
                return
            if who in tactics.behind:
                blows = self._from_the_rear
            else:
                blows = self._in_melee
            try:
                is_over = self._reuses_blows and blows.strike(fight, who)
            except AffrayError as refusal:
                return self._note_refusal(fight, blows.verb, refusal)
            if not is_over:
                return self._strike(fight, who)
            # They bear no effect and the game has no hook, so their turn's end has nothing in it.
            if not (self._in_turn and give_turn(fight)):
                return
            if fight.standing_changed:
                self._take_stock(fight)
                if len(tactics.foes) < 2:
                    return

    def _play_plain_rounds(self, fight: Scene, cap: int) -> tuple[int, bool]:
        """Play the shortcut. Return the last round that had a turn, and whether this turn may go on."""
        last = self._plain.play(fight, cap, bool(self._morale))
        if not last:
            self._in_melee.allowance += 1
            return fight.round, True
        unfinished = self._in_melee.take_unfinished()
        if unfinished:
            return last, self._give(fight, unfinished)
        if fight.standing_changed:
            self._take_stock(fight)
        return last, len(self._tactics.foes) > 1

    def _fight_out(self, fight: Scene) -> int:
        """Play until one side is left, even in mid-round, or the cap. Returns the rounds fought."""
        tactics = self._tactics
        last = fight.round
        if not fight.round:
            perform(fight, _NEXT)
        self._take_stock(fight)
        first = fight.round
        cap = fight.round + self._plan.round_cap
        while len(tactics.foes) > 1 and fight.round < cap:
            goes_on = True
            if fight.round != last:
                last = fight.round
                for command in tactics.declarations(fight):
                    perform(fight, command)
                if self._remembering:
                    last, goes_on = self._play_plain_rounds(fight, cap)
                    if fight.round != last:
                        continue
            if goes_on and fight.turn:
                self._take_turns(fight)
            if len(tactics.foes) < 2:
                break
            if self._reuses_blows:
                next_turn(fight)  # all that `perform` would do, at less cost
            else:
                perform(fight, _NEXT)
            if fight.standing_changed:
                self._take_stock(fight)
        let_the_falling_fall(fight)  # the last blow may have been struck by one of them
        if fight.standing_changed:
            tactics.note_standing(fight)
        return max(first, last) - first + 1

    def _record(self, fight: Scene, before: dict[int, Combatant], rounds: int) -> None:
        results = self._results
        sides = self._tactics.foes
        results.fights += 1
        results.rounds[rounds] += 1
        if len(sides) == 1:
            results.wins[next(iter(sides))] += 1
        else:
            results.draws += 1
            results.stalemates += bool(sides)
        for who, one in fight.roster.items():
            lost = before[who].hp - one.hp
            if lost > 0:
                self._hp_lost[one.true_side] += lost
            if one.status in FELLED:
                self._falls[one.status][who] += 1
        largest = results.largest_blow
        for who, damage in fight.wounds:
            if damage > largest.get(who, 0):
                largest[who] = damage

    def fight(self, number: int, worn: Iterable[Combatant] = ()) -> Scene:
        """Play one fight. Each number has its own seed, so it doesn't matter which core runs it.

        The `worn` take the places of the plan's combatants, as an earlier fight has left them.
        """
        self._generator.seed(self._plan.seed % 2**64 << 32 | number)
        fight = self._begin(worn)
        before = dict(fight.roster)
        self._record(fight, before, self._fight_out(fight))
        return fight

    def run(self, numbers: range) -> Results:
        """Return the results of the fights with these numbers."""
        self._begin_counting()
        for number in numbers:
            self.fight(number)
        deaths = Counter(self._falls["dead"])
        felled = deaths + Counter(self._falls["down"])
        return replace(self._results, deaths=deaths, felled=felled, hp_lost=Counter(self._hp_lost))


def simulate(plan: Plan, numbers: range) -> Results:
    """Return the results of the plan's fights with these numbers."""
    return Simulator(plan).run(numbers)
