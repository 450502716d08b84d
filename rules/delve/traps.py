"""A trap: whom it catches, and what it does to them."""

from collections import deque
from collections.abc import Sequence
from typing import NamedTuple

from affray.rules.combat.entries import named_effect
from affray.rules.combat.saving_throws import saves_against
from affray.rules.combat.scene import Scene
from affray.rules.dice.notation import Multiplied
from affray.rules.model import kinds
from affray.rules.model.chances import Chance
from affray.rules.model.combatant import Effect, Status
from affray.rules.model.events import total


class Trap(NamedTuple):
    chance: Chance
    damage: Multiplied
    save: str = ""  # the kind of saving throw, if there is one
    save_roll: str = ""  # its die, if the GM typed it
    half: bool = False  # a save halves the damage
    status: Status | None = None
    effect: Effect | None = None


def _first_caught(scene: Scene, chance: Chance, walkers: Sequence[int]) -> int:
    """Roll for each in turn, and return who springs it, or 0. The players never see these rolls."""
    if chance.faces >= chance.sides:
        return walkers[0]
    rolls, caught = [], 0
    for who in walkers:
        name = scene.roster[who].name
        need = f"up to {chance.faces} catches {name}"
        roll = scene.roll(
            "roll", (chance.sides,), need=need, each=True, asked=scene.rules.options["own_dice"]
        )
        rolls.append(f"{name} {roll}")
        if roll <= chance.faces:
            caught = who
            break
    scene.emit(kinds.TRAP_ROLLS, words=(str(chance), ", ".join(rolls)))
    return caught


def _wound(scene: Scene, trap: Trap, who: int, halved: bool) -> None:
    terms = scene.throw_multiplied("damage", trap.damage)
    if trap.damage.dice.pool:
        scene.emit(kinds.ROLL, sums=(terms,))
    amount = max(0, total(terms))
    if amount:
        taken = amount // 2 if halved else amount
        scene.emit(kinds.HALF_DAMAGE if halved else kinds.DAMAGED, 0, who, (taken, amount))
        scene.harm(who, taken)


def spring(scene: Scene, trap: Trap, walkers: Sequence[int]) -> None:
    """Spring it on the first whom it catches. A save avoids its status or effect, or else its damage."""
    who = _first_caught(scene, trap.chance, walkers)
    if not who:
        scene.emit(kinds.TRAP_PASSED)
        return
    scene.emit(kinds.TRAP_SPRINGS, 0, who)
    if trap.save_roll:
        scene.typed["save"] = deque([trap.save_roll])
    saved = bool(trap.save) and saves_against(scene, who, trap.save, "save")
    if not saved or trap.half or trap.status or trap.effect:
        _wound(scene, trap, who, halved=saved and trap.half)
    if saved or scene.roster[who].status == "dead":
        return
    if trap.status:
        scene.befall(who, trap.status)
    if trap.effect:
        scene.place(who, named_effect(scene.game, trap.effect))
