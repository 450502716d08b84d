"""The simulator's shortcut: rounds of nothing but weapon blows, played from remembered results.

No rule is here. Each new blow, wound or round's end is first run in sandbox.py, and is remembered only if it
depends on nothing else. Anything more is handed to the engine. The dice are drawn alike either way, so the
shortcut changes no result.
"""

from collections.abc import Hashable
from math import floor

from msgspec import Struct

from affray.rules.combat.scene import Scene
from affray.rules.combat.turns import close_round, give_turn, open_round, take_up_turn
from affray.rules.forecast.known_blows import BlowResult, KnownBlows, NextRoll, Posture
from affray.rules.forecast.quick_dice import QuickDice
from affray.rules.forecast.sandbox import Harm, has_hook, try_round_end, try_wound
from affray.rules.forecast.tactics import Tactics
from affray.rules.game import game_of
from affray.rules.model.combatant import Combatant, changed
from affray.rules.model.state import State

_MOST_REMEMBERED = 100_000


class _Snapshot(Struct, eq=False):
    """A combatant who bears no effect, and what they have been seen to become."""

    record: Combatant
    posture: Posture
    standing: bool
    next_verb: str  # empty when they have nothing left to do this round
    with_tally: "dict[Posture, _Snapshot]"
    after_harm: "dict[Harm, _Snapshot | None]"  # None where it takes the engine
    after_round: "_Snapshot | None" = None


_Standing = dict[int, _Snapshot]


class PlainRounds:
    """Plays rounds of nothing but weapon blows without the engine."""

    def __init__(self, state: State, dice: QuickDice, tactics: Tactics, blows: KnownBlows) -> None:
        rules = state.rules
        game = game_of(state.rules)
        self._rules = rules
        self._dice = dice
        self._tactics = tactics
        self._verb = blows.verb
        self._blows = blows
        self._game_ends_rounds = has_hook(game, "end_round")
        self._not_plain = tactics.with_powers | tactics.rear_rank  # their turns are more than melee blows
        in_turn = rules.options["ties"] != "simultaneous"
        if not in_turn or has_hook(game, "begin_turn") or has_hook(game, "end_turn"):
            self._not_plain = set(state.combatants)
        self._snapshots: dict[Hashable, _Snapshot] = {}
        self._by_record: dict[int, _Snapshot] = {}
        self._duel_round_ends: dict[tuple[_Snapshot, ...], _Standing | None] = {}

    def _snapshot(self, one: Combatant) -> _Snapshot:
        known = self._by_record.get(id(one))
        if known:
            return known
        counts = (*one.tally.items(), None, *one.counters.items(), None, *one.uses.items())
        key = (one.id, id(one.sheet), one.hp, one.max_hp, one.status, one.side, counts)
        known = self._snapshots.get(key)
        if known is None:
            record = changed(one, last_round=0)
            verb = self._tactics.in_melee.next_verb(self._rules, one)
            shared = self._blows.posture(one)
            known = _Snapshot(record, shared, one.status == "active", verb, {}, {})
            self._snapshots[key] = self._by_record[id(record)] = known
        return known

    def known(self, one: Combatant) -> Combatant:
        """Return an equal record of the combatant that is quicker to recognise."""
        if one.effects or one.last_round:
            return one
        return self._snapshot(one).record

    def _standing(self, fight: Scene) -> _Standing | None:
        """Return a snapshot of each who stands, or None if the fight has more in it than blows."""
        if len(self._snapshots) + len(self._duel_round_ends) + self._blows.count > _MOST_REMEMBERED:
            return None
        roster = fight.roster
        standing = {}
        by_record = self._by_record
        for who in self._not_plain:
            if roster[who].status == "active":
                return None
        for who, one in roster.items():
            if one.effects:
                return None
            if one.status == "active":
                standing[who] = by_record.get(id(one)) or self._snapshot(one)
        return standing

    def _learn_tally(self, one: _Snapshot, new: Posture) -> _Snapshot:
        one.with_tally[new] = self._snapshot(changed(one.record, tally=new.tally))
        return one.with_tally[new]

    def _learn_wound(self, victim: _Snapshot, harm: Harm) -> _Snapshot | None:
        if harm not in victim.after_harm:
            after = try_wound(self._rules, victim.record, harm)
            victim.after_harm[harm] = self._snapshot(after) if after else None
        return victim.after_harm[harm]

    def _hand_over(self, fight: Scene, who: int) -> bool:
        """Leave the fight as the engine would have it in the middle of their turn."""
        take_up_turn(fight, who)
        for earlier in fight.order[: fight.passed]:
            if fight.roster[earlier].status == "active":
                fight.change(earlier, last_round=fight.round)
        return False

    def _hand_over_blow(self, fight: Scene, who: int, whom: int, drawn: list[int]) -> bool:
        self._blows.hand_over(who, whom, drawn)
        return self._hand_over(fight, who)

    def _turns(self, fight: Scene, standing: _Standing, heeds_morale: bool) -> bool:
        """Play the round's turns. False if the fight is over, or the engine must go on from `fight.turn`."""
        tactics = self._tactics
        roster = fight.roster
        verb = self._verb
        random = self._dice.random
        focused = tactics.focused
        learn = self._blows.learn
        for who in fight.order:
            if who not in standing:
                continue
            attacker = standing[who]
            while attacker.next_verb:
                if attacker.next_verb != verb:
                    return self._hand_over(fight, who)
                foes = tactics.foes[attacker.record.side]
                if focused:
                    whom = tactics.pick(fight, foes)
                else:
                    whom = foes[floor(random() * len(foes))]
                target = standing[whom]
                blow = attacker.posture.blows_against.get(target.posture)
                blow = blow or learn(attacker.record, target.record, [])
                while type(blow) is NextRoll:
                    if blow.sides:
                        total = floor(random() * blow.sides) + 1
                    else:
                        total = self._dice.total(blow.pool)
                    blow = blow.then.get(total) or learn(attacker.record, target.record, [*blow.drawn, total])
                if type(blow) is not BlowResult:
                    return self._hand_over_blow(fight, who, whom, blow.drawn)
                if blow.target is not target.posture:
                    target = target.with_tally.get(blow.target) or self._learn_tally(target, blow.target)
                harm = blow.harm
                if harm:
                    hurt = target.after_harm.get(harm) or self._learn_wound(target, harm)
                    if not hurt or (blow.spills and harm.damage > target.record.hp):
                        return self._hand_over_blow(fight, who, whom, blow.drawn)
                    target = hurt
                    fight.wounds.append((whom, harm.damage))
                attacker = attacker.with_tally.get(blow.attacker) or self._learn_tally(
                    attacker, blow.attacker
                )
                standing[who] = attacker
                roster[who] = attacker.record
                standing[whom] = target
                roster[whom] = target.record
                if not target.standing:
                    del standing[whom]
                    tactics.note_fall(fight, target.record)
                    if heeds_morale:
                        fight.standing_changed = True
                        return self._hand_over(fight, who)
                    if len(tactics.foes) < 2:
                        return False
        return True

    def _learn_round_end(self, group: tuple[_Snapshot, ...]) -> _Standing | None:
        after = try_round_end(self._rules, [one.record for one in group])
        if not after:
            return None
        return {one.id: self._snapshot(one) for one in after}

    def _remembered_round_end(self, fight: Scene, standing: _Standing) -> _Standing | None:
        if self._game_ends_rounds:
            # The game's hook may weigh everyone together, and only in a duel does everyone recur.
            if len(fight.roster) > 2:
                return None
            pair = tuple(standing.values())
            if pair not in self._duel_round_ends:
                self._duel_round_ends[pair] = self._learn_round_end(pair)
            known = self._duel_round_ends[pair]
            return known and known.copy()
        after = {}
        for who, one in standing.items():
            if one.after_round is None:
                learnt = self._learn_round_end((one,))
                if not learnt:
                    return None
                one.after_round = learnt[who]
            after[who] = one.after_round
        return after

    def _close_round(self, fight: Scene, standing: _Standing) -> _Standing | None:
        after = self._remembered_round_end(fight, standing)
        if after:
            for who, one in after.items():
                fight.roster[who] = one.record
            return after
        close_round(fight)
        return None if fight.standing_changed else self._standing(fight)

    def play(self, fight: Scene, cap: int, heeds_morale: bool) -> int:
        """Play from a round's start while rounds are plain. Return the last that had a turn, or 0."""
        last = 0
        standing = self._standing(fight)
        if not standing or fight.turn != next(filter(standing.__contains__, fight.order)):
            return 0  # someone's place has gone by, as they rose or woke
        while standing and fight.round < cap:
            last = fight.round
            self._blows.allowance += 1
            if not self._turns(fight, standing, heeds_morale):
                break
            standing = self._close_round(fight, standing)
            open_round(fight, fight.rules.options["reroll_initiative"])
            if not standing:
                fight.turn = 0
                give_turn(fight)
        return last
