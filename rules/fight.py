"""The working copy that a command changes, and the few ways to change it.

Combatants stay immutable: a change replaces the record, so read `fight.roster[id]` again after one.
"""

from collections import deque
from collections.abc import Iterator, Mapping
from typing import Any

from msgspec.structs import replace

from affray.rules import limits
from affray.rules.actions import Command
from affray.rules.dice import DiceSum, Pool
from affray.rules.errors import AffrayError, Forbidden
from affray.rules.events import Event, Sum, Term
from affray.rules.rolls import Dice, Request, Roll, read_roll
from affray.rules.state import Combatant, Effect, State
from affray.rules.text import fold


class Fight:
    recording = True  # odds and simulations turn this off, as nobody reads their events

    def __init__(self, state: State, dice: Dice, typed: Mapping[str, tuple[str, ...]] = {}) -> None:
        self.dice = dice
        self.typed = {name: deque(values) for name, values in typed.items()}
        self.events: list[Event] = []
        self.rolls: list[Roll] = []
        self.load(state)

    def load(self, state: State) -> None:
        self.rules = state.rules
        self.roster = dict(state.combatants)
        self.removed = state.removed
        self.order = state.order
        self.usual_order = state.usual_order
        self.round = state.round
        self.turn = state.turn
        self.counters = state.counters
        self.standing_changed = False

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
        request = Request(
            name, pool, side or (roller.name if roller else ""), bool(roller and roller.real_dice), need
        )
        under_own_name = self.typed.get(f"@{fold(side)}" if side else f"#{who}") if each else None
        if waiting := under_own_name or self.typed.get(name):
            values = [waiting.popleft() for _ in range(1 if each else len(waiting))]
            result = read_roll(request, values, "typed")
        else:
            result = self.dice.roll(request)
        self.rolls.append(result)
        return result.total

    def throw(self, name: str, pool: Pool, who: int = 0, need: str = "", times: int = 1) -> Term:
        """A roll as a term of a sum that shows its faces."""
        value = self.roll(name, pool, who, need) * times
        if not self.recording:
            return Term(value)
        return Term(value, "", self.rolls[-1].dice, self.rolls[-1].faces, times)

    def throw_sum(self, name: str, dice: DiceSum, who: int = 0, need: str = "") -> Sum:
        return (self.throw(name, dice.pool, who, need), Term(dice.plus)) if dice.pool else (Term(dice.plus),)

    def choose(self, name: str, who: Combatant, question: str, usual: bool) -> bool:
        """A player's yes or no. Those who don't roll their own dice give their usual answer."""
        if not (who.real_dice and self.recording):
            return usual
        self.rolls.append(self.dice.roll(Request(name, (), who.name, True, question, usual)))
        return bool(self.rolls[-1].total)

    def emit(
        self,
        kind: str,
        who: int = 0,
        target: int = 0,
        numbers: tuple[int, ...] = (),
        sums: tuple[Sum, ...] = (),
        words: tuple[str, ...] = (),
        stand_in: bool = False,
    ) -> None:
        if self.recording:
            unseen = tuple(one for one in (who, target) if one and self.roster[one].hidden)
            sums = tuple((terms[0], *(t for t in terms[1:] if t.value or t.dice)) for terms in sums)
            self.events.append(Event(kind, who, target, numbers, sums, words, stand_in, unseen))

    def forbid(self, command: Command, reason: str) -> None:
        """Refuse, unless the GM said `force`."""
        if not command.args.get("force"):
            raise Forbidden(reason)
        self.emit("forced", words=(reason,))

    def change(self, who: int, **fields: Any) -> None:
        self.roster[who] = replace(self.roster[who], **fields)

    def tally(self, who: int, **counts: int) -> None:
        """Set some of this round's counts."""
        combatant = self.roster[who]
        self.roster[who] = replace(combatant, tally={**combatant.tally, **counts})

    def set_hp(self, who: int, hp: int, wound: int = 0, source: int = 0, fate: str = "") -> None:
        """Change hit points, felling or raising as that requires."""
        before = self.roster[who]
        self.roster[who] = replace(before, hp=hp)
        if hp == 0 and before.status != "dead":
            self.set_status(who, fate or self.rules.options["at_zero"], source)
        elif hp > 0 and not wound and before.status in ("dead", "down"):
            self.set_status(who, "active")
        self.rules.game.hp_changed(self, before, wound)

    def harm(self, who: int, damage: int, source: int = 0, *, wound: bool = True, slay: bool = False) -> int:
        """Deal damage, and return what is left over beyond the victim's hit points."""
        hp = self.roster[who].hp
        left = 0 if slay or damage > hp else hp - damage
        if left < hp or slay:
            self.emit("harm" if left else "last_harm", source, who, (hp - left, left))
            self.set_hp(who, left, damage if wound else 0, source, "dead" if slay else "")
        return damage - hp if damage > hp else 0

    def set_status(self, who: int, status: str, source: int = 0) -> None:
        if self.roster[who].status == status:
            return
        self.standing_changed = True
        self.change(who, status=status)
        if status == "dead":
            self.change(who, effects=())
        elif status == "active":
            self.seat(who)
        self.emit(status, source, who)

    def seat(self, who: int) -> None:
        """One who joins the fighting acts this round only if their place is still to come."""
        if self.turn and self.order.index(who) < self.order.index(self.turn):
            self.change(who, last_round=self.round)

    def place(self, who: int, effect: Effect) -> None:
        """Put an effect on someone. If they have it already, the longer duration stands."""
        effects = {fold(held.name): held for held in self.roster[who].effects}
        effect = replace(effect, mid_turn=bool(effect.turns) and who == self.turn)
        if held := effects.get(fold(effect.name)):
            longer = max(effect, held, key=lambda one: (not one.turns, one.turns + one.mid_turn))
            effect = replace(longer, name=held.name, **(held.modifiers() | effect.modifiers()))
        elif len(effects) >= limits.EFFECTS:
            raise AffrayError(f"{self.roster[who].name} is at the limit of {limits.EFFECTS} effects.")
        effects[fold(effect.name)] = effect
        self.change(who, effects=tuple(effects.values()))
        if self.recording:
            self.emit("effect", 0, who, words=(effect.name, str(effect)))

    def lift(self, who: int, name: str) -> None:
        self.change(who, effects=tuple(held for held in self.roster[who].effects if held.name != name))
        self.emit("effect_ends", 0, who, words=(name,))
