"""The copy of a state that a command changes, with its dice and its events.

Combatants stay immutable: a change replaces the record, so read `roster[id]` again after one.
"""

from collections import deque
from collections.abc import Iterator, Mapping
from typing import Unpack

from msgspec.structs import replace

from affray.rules import limits
from affray.rules.dice.notation import DiceSum, Multiplied, Pool
from affray.rules.dice.sources import Dice, Request, Roll, read_roll
from affray.rules.errors import AffrayError, Forbidden
from affray.rules.model import kinds
from affray.rules.model.combatant import Combatant, CombatantFields, Effect, changed
from affray.rules.model.command import Command
from affray.rules.model.durations import Duration, rounds_in
from affray.rules.model.events import Event, EventKind, Sum, Term, total
from affray.rules.model.names import name_parts
from affray.rules.model.state import State
from affray.rules.text import fold

BY_NAME = ("initiative", "surprise")
"""The rolls that may be typed under a side's or a combatant's name."""


class WorkingCopy:
    def __init__(self, state: State, dice: Dice, narrated: bool = True) -> None:
        """Unless it is `narrated`, it keeps no events. No rule may turn on that."""
        self.dice = dice
        self.narrated = narrated
        self.rules = state.rules
        self.roster = dict(state.combatants)
        self.removed = state.removed
        self.order = state.order
        self.usual_order = state.usual_order
        self.round = state.round
        self.turn = state.turn
        self.counters = state.counters
        self.campaign = state.campaign
        self.aside = state.aside
        self.usual_rules = state.usual_rules
        self.last_id = 0  # the highest that anyone has had, where the command says
        self.earlier_ids: Mapping[tuple[str, int], int] = {}
        self._highest_id = 0  # worked out when it is first wanted
        self.passed = 0  # how many places of the order are known to have gone by this round
        self.reminds_of_morale = not state.between_fights
        self.standing_changed = False
        self.involved: tuple[int, ...] = ()  # the parties to the deed in hand
        self.facing: dict[int, int] = {}  # during a blow, whom each of the two rolls against
        self.by_item = False  # whether an item is doing it, which may earn less experience
        self.secretly = False  # whether a secret power is doing it
        self.typed: dict[str, deque[str]] = {}
        self.events: list[Event] = []
        self.rolls: list[Roll] = []
        self.wounds: list[tuple[int, int]] = []  # each victim and the damage, uncapped

    def state(self) -> State:
        return State(
            self.rules,
            dict(self.roster),
            self.removed,
            self.order,
            self.usual_order,
            self.round,
            self.turn,
            self.counters,
            self.campaign,
            self.aside,
            self.usual_rules,
        )

    @property
    def between_fights(self) -> bool:
        return self.campaign is not None and self.campaign.present is None

    def everyone(self) -> list[Combatant]:
        """Those on the roster, those who have been removed from it, and the members who are aside."""
        return [*self.roster.values(), *self.removed.values(), *self.aside.values()]

    def id_for(self, name: str) -> int:
        """A newcomer's id: the one that this step gave them when it was first played, or else a new one."""
        who = self.earlier_ids.get(name_parts(name))
        if who and not (who in self.roster or who in self.removed or who in self.aside):
            return who
        if not self._highest_id:
            self._highest_id = max(
                [self.last_id, *self.earlier_ids.values(), *self.roster, *self.removed, *self.aside]
            )
        self._highest_id += 1
        return self._highest_id

    def described(self, effect: Effect) -> str:
        return State(self.rules, campaign=self.campaign).described(effect)

    def active(self) -> Iterator[Combatant]:
        return (combatant for combatant in self.roster.values() if combatant.status == "active")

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
        at: int = 0,
        asked: bool = False,
        aside: tuple[int, ...] = (),
    ) -> int:
        """The total of one named roll.

        `need` is shown to a player who is asked for it. `cuts` promises that only which of these numbers
        the total reaches matters, which spares the odds most of their work. With `each`, a typed list
        gives one value to each call. `at` is its target, if that is not whom the roller is facing.
        A roll that is nobody's is `asked` of the GM, or else made by Affray. `aside` is as in `Request`.
        """
        if not (self.narrated or self.typed):  # nobody is asked or told, so the request names nobody
            self.rolls.append(result := self.dice.roll(Request(name, pool, "", False, need, cuts)))
            return result.total
        roller, target = self.roster.get(who), at or self.facing.get(who, 0)
        if roller is None:
            request = Request(name, pool, side, asked, need, cuts, False, target, aside)
        else:
            owner, owner_id = (side, 0) if side else (roller.name, who)
            request = Request(name, pool, owner, roller.real_dice, need, cuts, False, target, aside, owner_id)
        if self.typed and (waiting := self._typed_for(name, who, side)):
            values = [waiting.popleft() for _ in range(1 if each else len(waiting))]
            result = read_roll(request, values, "typed")
        else:
            result = self.dice.roll(request)
        return self._record(request, result)

    def _record(self, request: Request, roll: Roll) -> int:
        if self.narrated:
            roll = replace(roll, owner=request.owner, target=request.target)
        self.rolls.append(roll)
        return roll.total

    def _typed_for(self, name: str, who: int, side: str) -> deque[str] | None:
        under_own_name = self.typed.get(f"@{fold(side)}" if side else f"#{who}") if name in BY_NAME else None
        return under_own_name or self.typed.get(name)

    def throw(
        self,
        name: str,
        pool: Pool,
        who: int = 0,
        need: str = "",
        times: int = 1,
        each: bool = False,
        at: int = 0,
    ) -> Term:
        """A roll as a term of a sum that shows its faces."""
        value = self.roll(name, pool, who, need, each=each, at=at) * times
        last = self.rolls[-1]
        return Term(value, "", last.dice, last.faces, times)

    def throw_sum(
        self, name: str, dice: DiceSum, who: int = 0, need: str = "", each: bool = False, at: int = 0
    ) -> Sum:
        return (
            (self.throw(name, dice.pool, who, need, each=each, at=at), Term(dice.plus))
            if dice.pool
            else (Term(dice.plus),)
        )

    def throw_multiplied(self, name: str, multiplied: Multiplied) -> Sum:
        """The terms of the dice and of their modifier, each multiplied."""
        terms, times = self.throw_sum(name, multiplied.dice), multiplied.times
        return tuple(
            Term(term.value * times, term.label, term.dice, term.faces, times if term.dice else 1)
            for term in terms
        )

    def gm_throws(self, name: str, dice: DiceSum, need: str = "", each: bool = False) -> Sum:
        """One of the dungeon's rolls, which the GM may prefer to make."""
        if not dice.pool:
            return (Term(dice.plus),)
        value = self.roll(name, dice.pool, need=need, each=each, asked=self.rules.options["own_dice"])
        return Term(value, "", self.rolls[-1].dice, self.rolls[-1].faces), Term(dice.plus)

    def choose(self, name: str, who: Combatant, question: str, usual: bool) -> bool:
        """A player's yes or no. Those who don't roll their own dice give their usual answer."""
        if not who.real_dice:
            return usual
        target = self.facing.get(who.id, 0)
        request = Request(name, (), who.name, True, question, usual=usual, target=target, who=who.id)
        return bool(self._record(request, self.dice.roll(request)))

    def emit(
        self,
        kind: EventKind,
        who: int = 0,
        target: int = 0,
        numbers: tuple[int, ...] = (),
        sums: tuple[Sum, ...] = (),
        words: tuple[str, ...] = (),
        stand_in: bool = False,
    ) -> None:
        if self.narrated:
            parties = dict.fromkeys((who, target, *self.involved))
            unseen = tuple(
                one
                for one in parties
                if one and self.rules.is_hidden(self.roster.get(one) or self.removed[one])
            )
            sums = tuple((terms[0], *(t for t in terms[1:] if t.value or t.dice)) for terms in sums)
            self.events.append(
                Event(kind.name, who, target, numbers, sums, words, stand_in, unseen, self.secretly)
            )

    def forbid(self, command: Command, reason: str) -> None:
        """Refuse, unless the GM said `force`."""
        if not command.args.get("force"):
            raise Forbidden(reason)
        self.emit(kinds.FORCED, words=(reason,))

    def change(self, who: int, **fields: Unpack[CombatantFields]) -> None:
        self.roster[who] = changed(self.roster[who], **fields)

    def count_for_round(self, who: int, **counts: int) -> None:
        """Set some of this round's counts."""
        combatant = self.roster[who]
        self.roster[who] = changed(combatant, tally={**combatant.tally, **counts})

    def rounds_of(self, duration: Duration, name: str, who: int) -> int:
        need = f"how many {duration.unit}s it lasts"
        count = max(1, total(self.throw_sum(name, duration.dice, who, need)))
        if (rounds := rounds_in(count, duration.unit, self.rules.rounds_per_turn)) > limits.ROUNDS:
            raise AffrayError(f"{duration} is over the limit of {limits.ROUNDS:,} rounds.")
        return rounds

    def count_for_fight(self, who: int, name: str, value: int) -> None:
        """Set one of the counts that last the whole fight."""
        counters = self.roster[who].counters
        if counters.get(name, 0) != value:
            self.change(who, counters={key: n for key, n in {**counters, name: value}.items() if n})
