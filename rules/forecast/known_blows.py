"""What the engine has made of each blow, by the dice that fell, so that a simulation need not ask again.

No rule is here. A new blow is first run in sandbox.py, and is remembered only if it depends on nothing but
the two postures. The dice are drawn alike either way, so remembering changes no result.
"""

from collections.abc import Hashable, Mapping, Sequence
from math import floor
from typing import Any

from msgspec import Struct

from affray.rules.combat.scene import Scene
from affray.rules.dice.notation import Pool, span
from affray.rules.dice.sources import Request
from affray.rules.forecast.quick_dice import QuickDice
from affray.rules.forecast.sandbox import Harm, try_asking, try_blow
from affray.rules.forecast.tactics import Moves, Tactics
from affray.rules.model.combatant import Combatant, Sheet, changed
from affray.rules.model.command import Command
from affray.rules.model.rulebook import Rulebook

_FIRST_BLOWS_LEARNT = 1_000
_MOST_REMEMBERED = 100_000


class Posture(Struct, eq=False):
    """A sheet, a tally and effects: all that a remembered blow depends on, so like combatants share one."""

    sheet: Sheet  # held so that its id stays its own
    tally: Mapping[str, int]
    next_verb: str | None  # empty when they have nothing left to do this round, and None if more decides that
    blows_against: "dict[Posture, _Step]"


class NextRoll(Struct, eq=False):
    """A roll that a blow calls for, and what has been seen to follow each total."""

    drawn: list[int]  # the totals that lead here
    pool: Pool
    sides: int  # if it is one die
    then: "dict[int, _Step]"


class BlowResult(Struct, eq=False):
    """What one remembered blow leaves behind."""

    drawn: list[int]
    attacker: Posture
    target: Posture
    harm: Harm | None
    spills: bool


class _NeedsEngine(Struct, eq=False):
    drawn: list[int]


_Step = NextRoll | BlowResult | _NeedsEngine


def _totals_alike(request: Request, total: int) -> range:
    """Return the totals that reach the same cuts as this one, and so have the same result."""
    if not request.cuts:
        return range(total, total + 1)
    least, most = span(request.pool)
    low = max([least, *(cut for cut in request.cuts if cut <= total)])
    return range(low, min([most + 1, *(cut for cut in request.cuts if cut > total)]))


class KnownBlows:
    """The remembered results of the usual blow, between combatants who bear no effect."""

    def __init__(self, rules: Rulebook, moves: Moves, dice: QuickDice, tactics: Tactics) -> None:
        self.verb = moves.usual
        self._moves = moves
        self._rules = rules
        self._dice = dice
        self._tactics = tactics
        self._postures: dict[Hashable, Posture] = {}
        # A quicker way to most of them: by the ids of the sheet and of a tally that a known blow has left.
        self._by_identity: dict[tuple[int, int], Posture] = {}
        self._unfinished: Command | None = None
        self.count = 0
        # Learning a blow costs more than playing it, so where blows seldom recur it learns only so many.
        self.allowance = _FIRST_BLOWS_LEARNT

    def posture(self, one: Combatant) -> Posture:
        """Return the posture that this combatant shares with all who are like them."""
        key = (id(one.sheet), one.effects, *one.tally.items())
        known = self._postures.get(key)
        if known is None:
            verb = try_asking(self._moves.next_verb, self._rules, changed(one, status="active"))
            known = Posture(one.sheet, dict(one.tally), verb, {})
            if len(self._postures) > _MOST_REMEMBERED:
                return known
            self._postures[key] = known
            if not one.effects:
                self._by_identity[id(one.sheet), id(known.tally) if one.tally else 0] = known
        return known

    def learn(self, attacker: Combatant, target: Combatant, drawn: list[int]) -> _Step:
        """Roll the rest of a blow that begins with these totals."""
        if self.count > self.allowance or max(self.count, len(self._postures)) >= _MOST_REMEMBERED:
            return _NeedsEngine(drawn)
        rolls, blow = try_blow(self._rules, self.verb, attacker, target, self._dice, drawn)
        branches: dict[Any, _Step] = self.posture(attacker).blows_against
        keys: Sequence[Hashable] = [self.posture(target)]
        drawn = []
        for request, total in rolls:
            pool = request.pool
            roll = branches.get(keys[0]) or NextRoll(
                drawn, pool, max(0, pool[0]) if len(pool) == 1 else 0, {}
            )
            assert isinstance(roll, NextRoll)
            branches.update(dict.fromkeys(keys, roll))
            branches = roll.then
            keys = _totals_alike(request, total)
            drawn = [*drawn, total]
        self.count += 1
        step: _Step = _NeedsEngine(drawn)
        if blow:
            attacker_after = self.posture(changed(attacker, tally=blow.attacker_tally))
            target_after = self.posture(changed(target, tally=blow.target_tally))
            step = BlowResult(drawn, attacker_after, target_after, blow.harm, blow.spills)
        branches.update(dict.fromkeys(keys, step))
        return step

    def hand_over(self, who: int, whom: int, drawn: list[int]) -> None:
        """Leave a blow to the engine, with the dice that were drawn for it."""
        self._dice.fallen = drawn[::-1]
        self._unfinished = Command(self.verb, (who,), (whom,))

    def take_unfinished(self) -> Command | None:
        """Return and forget the blow that was left to the engine, if any."""
        command = self._unfinished
        self._unfinished = None
        return command

    def strike(self, fight: Scene, who: int) -> bool:
        """Make their blows until someone falls or one takes the engine. Returns whether the turn is over."""
        roster = fight.roster
        random = self._dice.random
        known = self._by_identity
        attacker = roster[who]
        if attacker.effects or attacker.status != "active" or not self.verb:
            return False
        foes = self._tactics.foes[attacker.side]
        posture = (not attacker.tally and known.get((id(attacker.sheet), 0))) or self.posture(attacker)
        while posture.next_verb == self.verb:
            if self._tactics.focused:
                target = roster[self._tactics.pick(fight, foes)]
            else:
                target = roster[foes[floor(random() * len(foes))]]
            struck = known.get((id(target.sheet), id(target.tally) if target.tally else 0))
            if struck is None or target.effects:
                struck = self.posture(target)
            blow = posture.blows_against.get(struck) or self.learn(attacker, target, [])
            while type(blow) is NextRoll:
                if blow.sides:
                    total = floor(random() * blow.sides) + 1
                else:
                    total = self._dice.total(blow.pool)
                blow = blow.then.get(total) or self.learn(attacker, target, [*blow.drawn, total])
            if type(blow) is not BlowResult or (blow.spills and blow.harm and blow.harm.damage > target.hp):
                self.hand_over(who, target.id, blow.drawn)
                return False
            posture = blow.attacker
            attacker = roster[who] = changed(attacker, tally=posture.tally, last_target=target.id)
            if blow.target is not struck:
                roster[target.id] = changed(target, tally=blow.target.tally)
            harm = blow.harm
            if harm:
                fight.harm(
                    target.id, harm.damage, who if harm.is_credited else 0, slay=harm.slay, types=harm.types
                )
                if fight.standing_changed:
                    return False
        return posture.next_verb == ""
