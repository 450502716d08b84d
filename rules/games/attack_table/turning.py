"""A cleric against the undead."""

from collections.abc import Iterable, Mapping

from msgspec import Struct

from affray.rules.combat.action import ACTOR, FORCE, Action, NamedRoll, Slot
from affray.rules.combat.casting.reach import tell_unaffected, weakest_first
from affray.rules.combat.readiness import check_actor, spend_attacks
from affray.rules.combat.scene import Scene
from affray.rules.combat.traits import traits_of
from affray.rules.dice.notation import D6
from affray.rules.errors import AffrayError
from affray.rules.games.attack_table.blows import barred
from affray.rules.games.attack_table.dnd import dnd_game, figures_of
from affray.rules.model.combatant import Combatant
from affray.rules.model.command import Command
from affray.rules.model.events import EventKind, declared_in
from affray.rules.model.kinds import open_to_all
from affray.rules.model.rulebook import Rulebook
from affray.rules.model.state import State
from affray.rules.text import listed

TURNING = EventKind("turning", "{who} turns undead.", "{who} turns undead.", tone="notice")
TURNING_ROLL = EventKind("turning_roll", "{sum[0]}, needing {w[0]}.", joins=".")
TURNING_FAILS = open_to_all("turning_fails", "None is turned.", joins=".")
TURNING_TAKES = EventKind("turning_takes", "It can take {sum[0]}.", joins=".")
TURNING_TAKES_DICE = EventKind("turning_takes_dice", "It can take {sum[0]} hit dice.", joins=".")
KINDS = declared_in(globals())


class _Entry(Struct):
    row: str
    cell: str  # a number to reach on 2d6, T to turn, D to destroy, or no
    stand_in: bool


def _entry(rules: Rulebook, cleric: Combatant, target: Combatant) -> _Entry | None:
    """None if they are not undead."""
    if (place := dnd_game(rules).turning_row(rules, target)) is None:
        return None
    cells = rules.tables["turning"].rows[place[0]]
    level = min(max(1, traits_of(rules, cleric.sheet).hit_dice.whole), len(cells))
    return _Entry(place[0], cells[level - 1], place[1])


def _entries(rules: Rulebook, roster: Mapping[int, Combatant], command: Command) -> dict[int, _Entry | None]:
    cleric, named = roster[command.who[0]], map(roster.__getitem__, command.targets)
    return {one.id: _entry(rules, cleric, one) for one in named if one.status == "active"}


def _needs(entries: Iterable[_Entry | None]) -> str:
    words = {"T": "any roll", "D": "any roll to destroy", "no": "no roll will do"}
    return listed(dict.fromkeys(f"{words.get(one.cell, one.cell)} for a {one.row}" for one in entries if one))


def _barred(rules: Rulebook, combatant: Combatant) -> str | None:
    return barred(rules, combatant) if figures_of(rules, combatant).turns_undead else "is no cleric"


def _taken(scene: Scene, cleric: int, cowed: list[int]) -> list[int]:
    """Where it counts hit dice, it takes at least one creature."""
    if scene.rules.options["turning_counts"] == "creatures":
        count = scene.throw("count", D6 * 2, cleric, "how many it takes")
        scene.emit(TURNING_TAKES, sums=((count,),))
        return cowed[: count.value]
    count = scene.throw("count", D6 * 2, cleric, "how many hit dice it takes")
    scene.emit(TURNING_TAKES_DICE, sums=((count,),))
    return weakest_first(scene, cowed, count.value, at_least_one=True)


def _turn(scene: Scene, command: Command) -> None:
    (who,), entries = command.who, _entries(scene.rules, scene.roster, command)
    undead = {target: entry for target, entry in entries.items() if entry}
    if not undead:
        raise AffrayError("None of those is undead and still standing. The tag undead makes them so.")
    check_actor(scene, command, _barred, who)
    spend_attacks(scene, who)
    scene.involved = (who,)
    scene.emit(TURNING, who, stand_in=any(entry.stand_in for entry in undead.values()))
    roll = 0
    if rolled_for := [entry for entry in undead.values() if entry.cell.isdigit()]:
        needs = _needs(rolled_for) if scene.narrated else ""
        term = scene.throw("roll", D6 * 2, who, f"needs {needs}")
        scene.emit(TURNING_ROLL, sums=((term,),), words=(needs,))
        roll = term.value
    cowed = [
        one
        for one, entry in undead.items()
        if (int(entry.cell) <= roll if entry.cell.isdigit() else entry.cell != "no")
    ]
    reasons = {one: "not being undead" for one in entries if one not in undead}
    reasons |= {one: "being too strong" for one, entry in undead.items() if entry.cell == "no"}
    if cowed:
        taken = _taken(scene, who, cowed)
        for one in taken:
            if undead[one].cell == "D":
                scene.befall(one, "dead", who)
            elif helpless := scene.roster[one].helpless():
                reasons[one] = f"being {helpless}"
            else:
                scene.befall(one, "fled", who)
        reasons |= {one: "being past its number" for one in cowed if one not in taken}
    else:
        scene.emit(TURNING_FAILS)
    tell_unaffected(scene, reasons)
    scene.involved = ()


def _preview(state: State, command: Command) -> str:
    needs = _needs(_entries(state.rules, state.combatants, command).values())
    counted = "hit dice of them" if state.rules.options["turning_counts"] == "hit dice" else "of them"
    return f"On 2d6: {needs}. It turns 2d6 {counted}." if needs else "They are not undead."


TURN = Action(
    "turn",
    "Turn undead",
    "t",
    _turn,
    (ACTOR, Slot("target", "TARGETS", several=True)),
    (FORCE,),
    (NamedRoll("roll"), NamedRoll("count")),
    _barred,
    starts_fight=True,
    suits=lambda rules, target: dnd_game(rules).turning_row(rules, target) is not None,
    preview=_preview,
    is_for=lambda rules, one: figures_of(rules, one).turns_undead,
)
