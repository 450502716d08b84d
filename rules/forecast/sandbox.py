"""Running a blow, a wound or a round's end where the rules can see only a part of the fight.

Whatever is out of sight raises an error when it is used. So a step that gets to its end depends only on what
it was shown, and a simulation may reuse its result. No game has to promise that.
"""

from collections.abc import Callable, Mapping, Sequence
from operator import is_
from typing import Any, NamedTuple, NoReturn

from msgspec import Struct

from affray.rules.combat.scene import Referee, Scene
from affray.rules.combat.turns import close_round
from affray.rules.dice.sources import Request, Roll
from affray.rules.engine import perform
from affray.rules.errors import AffrayError
from affray.rules.forecast.quick_dice import QuickDice
from affray.rules.game import game_of
from affray.rules.model.combatant import Combatant, changed
from affray.rules.model.command import Command
from affray.rules.model.rulebook import Rulebook
from affray.rules.model.state import State


def has_hook(game: Referee, name: str) -> bool:
    """Whether the game overrides this method of `Referee`."""
    return getattr(type(game), name) is not getattr(Referee, name)


class _OutOfSight(Exception):
    """The rules asked for something that the sandbox does not show."""


_SIGNS_OF_THE_UNSEEN = (_OutOfSight, TypeError, AttributeError, LookupError, AffrayError)


def _refuse(*_: object) -> NoReturn:
    raise _OutOfSight


class _Unknown:
    """A value that the sandbox hides. Using it, as in a sum or a look-up, raises an error."""

    __bool__ = __eq__ = __ne__ = __hash__ = _refuse


class _UnknownButNotZero(_Unknown):
    def __bool__(self) -> bool:  # type: ignore[override]
        return True


class _RosterById(dict[int, Combatant]):
    """A part of the roster, which can be looked up by id but not searched or counted."""

    __iter__ = __len__ = __contains__ = keys = values = items = _refuse


_UNKNOWN: Any = _Unknown()
_NOT_ZERO: Any = _UnknownButNotZero()
_SHOWN_IN_A_BLOW = ("id", "sheet", "tally", "status", "effects", "real_dice", "last_target")
_HIDDEN_IN_A_BLOW: dict[str, Any] = {
    name: _UNKNOWN for name in Combatant.__struct_fields__ if name not in _SHOWN_IN_A_BLOW
}


class Harm(Struct, frozen=True, cache_hash=True):
    damage: int
    slay: bool
    types: frozenset[str]
    is_credited: bool  # to the attacker


class Blow(NamedTuple):
    attacker_tally: Mapping[str, int]
    target_tally: Mapping[str, int]
    harm: Harm | None
    spills: bool  # the rules go on to use any damage beyond the target's hit points


class _Sandbox(Scene):
    """A fight that is under way, in an unknown round and order, and that has no dice."""

    def __init__(self, rules: Rulebook, roster: dict[int, Combatant]) -> None:
        state = State(rules, {}, _UNKNOWN, _UNKNOWN, _UNKNOWN, _NOT_ZERO, _NOT_ZERO, _UNKNOWN)
        super().__init__(game_of(rules), state, _UNKNOWN, narrated=False)
        self.roster = roster
        self.reminds_of_morale = False

    def _shared(self) -> tuple[object, ...]:
        return self.rules, self.removed, self.order, self.usual_order, self.round, self.counters

    def completes(self, step: Callable[[], object]) -> bool:
        """Whether the step ran to its end, and changed nothing but the combatants that it was shown."""
        before = self._shared()
        try:
            step()
        except _SIGNS_OF_THE_UNSEEN:
            return False  # the engine takes the step instead, so a true fault still shows
        return all(map(is_, before, self._shared()))


class _BlowSandbox(_Sandbox):
    """A sandbox that shows two sheets and tallies, and notes a blow's harm without dealing it."""

    def __init__(
        self, rules: Rulebook, attacker: Combatant, target: Combatant, dice: QuickDice, excess: int
    ) -> None:
        self._pair = changed(attacker, **_HIDDEN_IN_A_BLOW), changed(target, **_HIDDEN_IN_A_BLOW)
        super().__init__(rules, _RosterById({one.id: one for one in self._pair}))
        self.dice = _NotedDice(dice)
        self.noted = self.dice.noted
        self._excess = excess
        self._target_when_hit = self._pair[1]
        self._target_after_harm: Combatant | None = None
        self.harm_done: Harm | None = None

    def harm(
        self,
        who: int,
        damage: int,
        source: int = 0,
        *,
        wound: bool = True,
        slay: bool = False,
        types: frozenset[str] = frozenset(),
    ) -> int:
        if self.harm_done or not wound or who != self._pair[1].id or not isinstance(damage, int):
            raise _OutOfSight
        if source not in (0, self._pair[0].id):
            raise _OutOfSight
        self.harm_done = Harm(damage, slay, types, bool(source))
        self._target_when_hit = self.roster[who]
        self.change(who, sheet=_UNKNOWN, tally=_UNKNOWN, status=_UNKNOWN, effects=_UNKNOWN)
        self._target_after_harm = self.roster[who]
        self.dice = _UNKNOWN
        return self._excess

    def strike(self, command: Command) -> Blow | None:
        if not self.completes(lambda: perform(self, command)) or self.wounds:
            return None
        attacker, target = (self.roster[one.id] for one in self._pair)
        if self.harm_done:
            if target is not self._target_after_harm:
                return None
            target = self._target_when_hit
        if not all(map(_only_tally_changed, self._pair, (attacker, target))):
            return None
        return Blow(attacker.tally, target.tally, self.harm_done, spills=self._excess is not _UNKNOWN)


class _NotedDice:
    def __init__(self, dice: QuickDice) -> None:
        self._dice = dice
        self.noted: list[tuple[Request, int]] = []

    def roll(self, request: Request) -> Roll:
        roll = self._dice.roll(request)
        self.noted.append((request, roll.total))
        return roll


def _only_tally_changed(before: Combatant, after: Combatant) -> bool:
    # Tuples and records compare by identity first, so an unknown that was left alone is not used here.
    try:
        return changed(after, tally=before.tally, last_target=before.last_target) == before
    except _OutOfSight:
        return False


def try_blow(
    rules: Rulebook, verb: str, attacker: Combatant, target: Combatant, dice: QuickDice, drawn: Sequence[int]
) -> tuple[list[tuple[Request, int]], Blow | None]:
    """Return the rolls and the result of a blow that begins with `drawn`, or None if it needs the engine."""
    command = Command(verb, (attacker.id,), (target.id,))
    for excess in (_UNKNOWN, 0):
        dice.fallen = list(reversed(drawn))
        sandbox = _BlowSandbox(rules, attacker, target, dice, excess)
        blow = sandbox.strike(command)
        if blow or not sandbox.harm_done:
            break
        drawn = [total for _, total in sandbox.noted]
    return sandbox.noted, blow


def try_asking(question: Callable[[Rulebook, Combatant], str], rules: Rulebook, one: Combatant) -> str | None:
    """Ask the rules about a combatant. Return None if that needs more than a blow is shown."""
    try:
        return question(rules, changed(one, **_HIDDEN_IN_A_BLOW))
    except _SIGNS_OF_THE_UNSEEN:
        return None


def try_wound(rules: Rulebook, victim: Combatant, harm: Harm) -> Combatant | None:
    """Return the victim after the harm, or None if that needs the engine."""
    sandbox = _Sandbox(rules, _RosterById({victim.id: victim}))
    if not sandbox.completes(lambda: sandbox.harm(victim.id, harm.damage, slay=harm.slay, types=harm.types)):
        return None
    after = sandbox.roster[victim.id]
    if sandbox.wounds == [(victim.id, harm.damage)] and not after.effects:
        return after
    return None


def try_round_end(rules: Rulebook, group: Sequence[Combatant]) -> list[Combatant] | None:
    """Return each of them after the round's end, or None if that needs the engine."""
    sandbox = _Sandbox(rules, {one.id: one for one in group})
    if not sandbox.completes(lambda: close_round(sandbox)) or sandbox.wounds or sandbox.standing_changed:
        return None
    after = list(sandbox.roster.values())
    return None if any(one.effects for one in after) else after
