"""Throwing a table's dice, or taking the ones that the GM typed."""

from collections import deque

from affray.rules.combat.scene import Scene
from affray.rules.dice.table_dice import TableDice
from affray.rules.errors import AffrayError
from affray.rules.model.events import Sum, Term

_FATE_DIE = 3  # sides. It is thrown as a d3, less 2
_PLACES = ("hundreds", "tens", "units")


def _digits(scene: Scene, name: str, dice: TableDice, need: str, asked: bool) -> Sum:
    waiting = scene.typed.get(name, deque())
    if waiting and len(waiting[0]) > 1:
        if int(waiting[0]) not in dice.totals():
            raise AffrayError(f"{name}: {dice} has no {waiting[0]}. Give a digit for each die, as in 35.")
        waiting.extendleft(reversed(str(int(waiting.popleft()))))
    elif 0 < len(waiting) < len(dice.digits):
        raise AffrayError(f"{name}: {dice} has no {waiting[0]}. Give a digit for each die, as in 35.")
    faces = tuple(
        scene.roll(name, (sides,), need=f"the {place} {need}".strip(), each=True, asked=asked)
        for sides, place in zip(dice.digits, _PLACES[-len(dice.digits) :], strict=True)
    )
    return (Term(int("".join(map(str, faces))), "", str(dice), faces),)


def _fate(scene: Scene, name: str, dice: TableDice, need: str, each: bool, asked: bool) -> Sum:
    waiting = scene.typed.get(name, deque())
    if waiting:
        typed = [int(waiting.popleft()) for _ in range(1 if each else len(waiting))]
        are_faces = len(typed) == dice.fate and all(abs(face) <= 1 for face in typed)
        if not are_faces and (len(typed) > 1 or abs(typed[0]) > dice.fate):
            raise AffrayError(f"{name}: {dice.fate}dF totals -{dice.fate} to {dice.fate}. Give that total.")
        waiting.appendleft(str(sum(typed) + 2 * dice.fate))
    need = f"{need} (count a minus as 1, a blank as 2 and a plus as 3)".strip()
    value = scene.roll(name, (_FATE_DIE,) * dice.fate, need=need, each=True, asked=asked) - 2 * dice.fate
    faces = tuple(face - 2 for face in scene.rolls[-1].faces)
    return Term(value, "", f"{dice.fate}dF", faces), Term(dice.dice.plus)


def throw(scene: Scene, name: str, dice: TableDice, need: str = "", each: bool = False) -> Sum:
    """One roll of these dice. With `each`, a typed list gives one value to each roll."""
    asked = bool(need and scene.rules.options["own_dice"])
    if dice.digits:
        return _digits(scene, name, dice, need, asked)
    if dice.fate:
        return _fate(scene, name, dice, need, each, asked)
    return scene.gm_throws(name, dice.dice, need, each)
