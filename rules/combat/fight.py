"""The working copy that a command changes, and the few ways to change it.

Combatants stay immutable: a change replaces the record, so read `fight.roster[id]` again after one.
"""

from collections import deque
from collections.abc import Iterator
from typing import ClassVar, Protocol, Unpack

from msgspec.structs import replace

from affray.rules import limits
from affray.rules.dice.notation import DiceSum, Pool
from affray.rules.dice.sources import Dice, Request, Roll, read_roll
from affray.rules.errors import AffrayError, Forbidden
from affray.rules.model import kinds
from affray.rules.model.combatant import Combatant, CombatantFields, Effect, Status, changed
from affray.rules.model.command import Command
from affray.rules.model.events import Check, Event, EventKind, Sum, Term
from affray.rules.model.fields import Field
from affray.rules.model.layers import with_placed
from affray.rules.model.rulebook import GameData, Rulebook
from affray.rules.model.state import State
from affray.rules.text import fold

BY_NAME = ("initiative", "surprise")
"""The rolls that may be typed under a side's or a combatant's name."""


class Morale(Protocol):
    """A game's morale rule. A group has `left` of its `size` still fighting."""

    def applies(self, rules: Rulebook, combatant: Combatant) -> bool: ...

    def mark(self, rules: Rulebook, left: int, size: int) -> int:
        """How many of the marks that call for a check the group has fallen to."""

    def first_mark(self, rules: Rulebook) -> str:
        """To follow "checks only"."""

    def check(self, rules: Rulebook, combatant: Combatant, left: int, size: int) -> Check: ...


class Referee(GameData):
    """What the shared mechanisms ask of a game, and the moments at which it may step in."""

    late_effect: ClassVar[str] = ""  # its bearers act last
    saves: ClassVar[Field | None] = None  # a choice of the kinds of saving throw
    morale: ClassVar[Morale | None] = None

    def saving_throw(self, rules: Rulebook, combatant: Combatant, kind: str) -> Check:
        """What they need on a d20 for one of the `saves`."""
        raise NotImplementedError

    def can_act(self, rules: Rulebook, combatant: Combatant) -> bool:
        raise NotImplementedError

    def initiative_bonus(self, rules: Rulebook, combatant: Combatant) -> Sum:
        return ()

    def hp_changed(self, fight: "Fight", before: Combatant, wound: int) -> None:
        """After any change of hit points; `wound` is the damage, if it counts as one."""

    def begin_turn(self, fight: "Fight", who: int) -> None:
        """When the turn has come to them."""

    def end_turn(self, fight: "Fight", who: int) -> None:
        """When their turn passes, before their effects count it."""

    def end_round(self, fight: "Fight") -> None:
        """The game's end-of-round rules."""


class Fight:
    def __init__(self, game: Referee, state: State, dice: Dice, narrated: bool = True) -> None:
        """Unless it is `narrated`, it keeps no events. No rule may turn on that."""
        self.game = game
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
        self.standing_changed = False
        self.involved: tuple[int, ...] = ()  # the parties to the deed in hand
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
        )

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
    ) -> int:
        """The total of one named roll.

        `need` is shown to a player who is asked for it. `cuts` promises that only which of these numbers
        the total reaches matters, which spares the odds most of their work. With `each`, a typed list
        gives one value to each call.
        """
        roller = self.roster.get(who)
        if roller is None:
            request = Request(name, pool, side, False, need, cuts)
        else:
            request = Request(name, pool, side or roller.name, roller.real_dice, need, cuts)
        if self.typed and (waiting := self._typed_for(name, who, side)):
            values = [waiting.popleft() for _ in range(1 if each else len(waiting))]
            result = read_roll(request, values, "typed")
        else:
            result = self.dice.roll(request)
        self.rolls.append(result)
        return result.total

    def _typed_for(self, name: str, who: int, side: str) -> deque[str] | None:
        under_own_name = self.typed.get(f"@{fold(side)}" if side else f"#{who}") if name in BY_NAME else None
        return under_own_name or self.typed.get(name)

    def throw(self, name: str, pool: Pool, who: int = 0, need: str = "", times: int = 1) -> Term:
        """A roll as a term of a sum that shows its faces."""
        value = self.roll(name, pool, who, need) * times
        return Term(value, "", self.rolls[-1].dice, self.rolls[-1].faces, times)

    def throw_sum(self, name: str, dice: DiceSum, who: int = 0, need: str = "") -> Sum:
        return (self.throw(name, dice.pool, who, need), Term(dice.plus)) if dice.pool else (Term(dice.plus),)

    def choose(self, name: str, who: Combatant, question: str, usual: bool) -> bool:
        """A player's yes or no. Those who don't roll their own dice give their usual answer."""
        if not who.real_dice:
            return usual
        self.rolls.append(self.dice.roll(Request(name, (), who.name, True, question, usual=usual)))
        return bool(self.rolls[-1].total)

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
            unseen = tuple(one for one in parties if one and self.roster[one].hidden)
            sums = tuple((terms[0], *(t for t in terms[1:] if t.value or t.dice)) for terms in sums)
            self.events.append(Event(kind.name, who, target, numbers, sums, words, stand_in, unseen))

    def forbid(self, command: Command, reason: str) -> None:
        """Refuse, unless the GM said `force`."""
        if not command.args.get("force"):
            raise Forbidden(reason)
        self.emit(kinds.FORCED, words=(reason,))

    def change(self, who: int, **fields: Unpack[CombatantFields]) -> None:
        self.roster[who] = changed(self.roster[who], **fields)

    def tally(self, who: int, **counts: int) -> None:
        """Set some of this round's counts."""
        combatant = self.roster[who]
        self.roster[who] = changed(combatant, tally={**combatant.tally, **counts})

    def set_hp(self, who: int, hp: int, wound: int = 0, source: int = 0, fate: Status | None = None) -> None:
        """Change hit points, felling or raising as that requires."""
        before = self.roster[who]
        self.roster[who] = changed(before, hp=hp)
        if hp == 0 and before.status != "dead":
            self.set_status(who, fate or self.rules.options["at_zero"], source)
        elif hp > 0 and not wound and before.status in ("dead", "down"):
            self.set_status(who, "active")
        self.game.hp_changed(self, before, wound)

    def harm(self, who: int, damage: int, source: int = 0, *, wound: bool = True, slay: bool = False) -> int:
        """Deal damage, and return what is left over beyond the victim's hit points."""
        hp = self.roster[who].hp
        if wound:
            self.wounds.append((who, damage))
        left = 0 if slay or damage > hp else hp - damage
        if left < hp or slay:
            self.emit(kinds.HARM if left else kinds.LAST_HARM, source, who, (hp - left, left))
            self.set_hp(who, left, damage if wound else 0, source, "dead" if slay else None)
        return damage - hp if damage > hp else 0

    def set_status(self, who: int, status: Status, source: int = 0) -> None:
        if self.roster[who].status == status:
            return
        self.standing_changed = True
        self.change(who, status=status)
        if status == "dead":
            self.change(who, effects=())
        elif status == "active":
            self.seat(who)
        self.emit(kinds.KINDS[status], source, who)

    def seat(self, who: int) -> None:
        """One who joins the fighting acts this round only if their place is still to come."""
        if self.turn and self.order.index(who) < self.order.index(self.turn):
            self.change(who, last_round=self.round)

    def place(self, who: int, effect: Effect) -> None:
        bearer = self.roster[who]
        effects = with_placed(
            bearer.effects, replace(effect, mid_turn=bool(effect.turns) and who == self.turn)
        )
        if len(effects) > limits.EFFECTS:
            raise AffrayError(f"{bearer.name} is at the limit of {limits.EFFECTS} effects.")
        self.change(who, effects=effects)
        if effect.turns and bearer.status != "active":
            self.seat(who)
        if self.narrated:
            layers = [held for held in effects if fold(held.name) == fold(effect.name)]
            self.emit(
                kinds.EFFECT, 0, who, words=(layers[0].name, ", over ".join(map(str, reversed(layers))))
            )

    def lift(self, who: int, name: str) -> None:
        self.change(who, effects=tuple(held for held in self.roster[who].effects if held.name != name))
        self.emit(kinds.EFFECT_ENDS, 0, who, words=(name,))
