"""Morale. A group is one kind, on one side, and in sight; the game says when it checks and on what."""

from collections.abc import Mapping
from typing import NamedTuple

from affray.rules.combat.action import FORCE, MOD, Action, NamedRoll, Slot
from affray.rules.combat.casting.reach import tell_unaffected
from affray.rules.combat.saving_throws import attempt, need_text
from affray.rules.combat.scene import Morale, Scene, referee_of
from affray.rules.dice.notation import D6
from affray.rules.errors import AffrayError
from affray.rules.model import kinds
from affray.rules.model.combatant import Combatant
from affray.rules.model.command import Command
from affray.rules.model.events import Check, Term
from affray.rules.model.fields import Field
from affray.rules.model.rulebook import Rulebook
from affray.rules.model.state import State
from affray.rules.text import fold, in_quotes, listed, suggestion

_KINDS = {
    (True, False): kinds.MORALE_HOLDS,
    (False, False): kinds.MORALE_BREAKS,
    (True, True): kinds.MORALE_HOLDS_UNDER,
    (False, True): kinds.MORALE_BREAKS_UNDER,
}


class MoraleGroup(NamedTuple):
    counter: str  # under which the fight counts the marks that it has fallen to
    members: list[Combatant]
    left: list[Combatant]

    @property
    def helpless(self) -> int:
        """How many of those who are left are helpless."""
        return sum(1 for one in self.left if one.effects and one.helpless())


def morale_groups(roster: Mapping[int, Combatant], removed: Mapping[int, Combatant]) -> list[MoraleGroup]:
    # Clearing the fallen off the roster doesn't put heart into the rest.
    cleared = (one for one in removed.values() if one.status != "active")
    groups: dict[tuple[str, str], list[Combatant]] = {}
    for one in (*roster.values(), *cleared):
        groups.setdefault((fold(one.kind), one.side), []).append(one)
    bands, first_sides = [], dict(reversed(groups.keys()))
    for (kind, side), group in groups.items():
        members = [one for one in group if not one.hidden] or group
        counter = f"morale {kind}" + (f" of {side}" if side != first_sides[kind] else "")
        bands.append(MoraleGroup(counter, members, [one for one in members if one.status == "active"]))
    return bands


def announce_morale(scene: Scene, morale: Morale) -> None:
    for band in morale_groups(scene.roster, scene.removed):
        (counter, members, left), helpless = band, band.helpless
        able = len(left) - helpless
        if able in (0, len(members)):
            continue
        mark = morale.mark(scene.rules, len(left), len(members), helpless)
        if mark > scene.counters.get(counter, 0) and any(morale.applies(scene.rules, one) for one in left):
            scene.counters = {**scene.counters, counter: mark}
            scene.emit(kinds.MORALE_DUE, numbers=(able, len(members)), words=(left[0].kind,))


def morale_group_called(state: State, typed: str, side: str = "") -> MoraleGroup:
    bands = [
        one
        for one in morale_groups(state.combatants, state.removed)
        if fold(side) in ("", fold(one.members[0].side))
    ]
    if not bands and side:
        raise AffrayError(f"side: there is no side {in_quotes(side)}. {suggestion(side, state.sides())}")
    found = [one for one in bands if fold(one.members[0].kind) == fold(typed)]
    found = found or [one for one in bands if fold(one.members[0].kind).startswith(fold(typed))]
    if not found:
        names = (one.members[0].kind for one in bands)
        raise AffrayError(f"Nobody is of the kind {in_quotes(typed)}. {suggestion(typed, names)}")
    if len(names_found := {fold(one.members[0].kind): one.members[0].kind for one in found}) > 1:
        raise AffrayError(f"{in_quotes(typed)} could be {listed(names_found.values())}. Say which.")
    found = [one for one in found if not state.rules.is_players(one.members[0].side)] or found
    found = [one for one in found if one.left] or found[:1]
    if len(found) > 1:
        sides = [one.members[0].side for one in found]
        raise AffrayError(f"They are on the sides {listed(sides)}. Say which, as in side={sides[0]}")
    return found[0]


def wavering(rules: Rulebook, morale: Morale, band: MoraleGroup) -> tuple[list[Combatant], Check]:
    """Those who would flee, and what the band needs to stand."""
    if not band.left:
        raise AffrayError(f"No {band.members[0].kind} is still fighting.")
    unsure = [one for one in band.left if morale.applies(rules, one)] or band.left
    return unsure, morale.check(rules, unsure[0], len(band.left), len(band.members))


def _morale(scene: Scene, command: Command) -> None:
    morale, rules = scene.game.morale, scene.rules
    assert morale
    band = morale_group_called(scene.state(), command.text, command.args.get("side", ""))
    unsure, check = wavering(rules, morale, band)
    kind, left, size = band.members[0].kind, len(band.left), len(band.members)
    if not morale.applies(rules, unsure[0]):
        scene.forbid(command, f"{kind} never checks morale")
    if not morale.mark(rules, left, size, band.helpless):
        scene.forbid(command, f"{kind} has {left} of {size} left, and checks only {morale.first_mark(rules)}")
    mod = (Term(command.args.get("mod", 0), "mod"),)
    stands, roll, needed = attempt(scene, unsure[0].id, check, "roll", mod, D6 * 2)
    scene.emit(_KINDS[stands, check.under], sums=(roll, needed), words=(kind,), stand_in=check.stand_in)
    if not stands:
        for one in unsure:
            if not one.helpless():
                scene.set_status(one.id, "fled")
        tell_unaffected(scene, {one.id: f"being {one.helpless()}" for one in unsure if one.helpless()})


def _preview(state: State, command: Command) -> str:
    morale = referee_of(state.rules).morale
    assert morale
    band = morale_group_called(state, command.text, command.args.get("side", ""))
    unsure, check = wavering(state.rules, morale, band)
    need = need_text(check, (Term(command.args.get("mod", 0)),))
    told = f"{len(band.left)} of {len(band.members)} left. To stand, 2d6 {need}."
    return told if morale.applies(state.rules, unsure[0]) else f"{unsure[0].kind} never checks morale."


MORALE_ACTION = Action(
    "morale",
    "Morale",
    "M",
    _morale,
    (Slot("kind", "KIND", Field("kind", "name", "which group")),),
    (MOD, Field("side", "name", "whose, if that kind is on several sides"), FORCE),
    (NamedRoll("roll"),),
    preview=_preview,
)
