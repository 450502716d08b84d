"""Surprise: a d6 a side. The surprised have no attack this round."""

from collections.abc import Collection, Iterable, Mapping

from affray.rules.combat.action import Action, NamedRoll
from affray.rules.combat.initiative import side_rollers
from affray.rules.combat.scene import Referee, Scene, referee_of
from affray.rules.combat.traits import immunities
from affray.rules.dice.notation import D6
from affray.rules.errors import AffrayError
from affray.rules.model import kinds
from affray.rules.model.combatant import Sheet
from affray.rules.model.command import Command
from affray.rules.text import listed

_USUAL = 2
_ALWAYS = 6


def _need(game: Referee, highest: int = _USUAL) -> str:
    result = "is surprised" if game.low_roll_surprises == "its own side" else "surprises the other side"
    faces = {0: "no roll", 1: "1", 2: "1 or 2"}.get(highest, f"1 to {highest}")
    return f"{faces} {result}"


def stealth_of(sheets: Iterable[Sheet]) -> int:
    """The highest roll on which a band surprises. It is only as quiet as its loudest."""
    return min((int(sheet.get("surprises", _USUAL)) for sheet in sheets), default=_USUAL)


def roll_surprise(
    scene: Scene, rollers: Mapping[str, int], stealth: Mapping[str, int], asked: bool = False
) -> list[str]:
    """The sides that are surprised. If all would be, none is. `stealth` is each side's `stealth_of`."""
    for side, highest in stealth.items():
        if highest not in (0, _USUAL):
            scene.emit(kinds.SURPRISE_ON, numbers=(highest,), words=(side,))
    rolls_for_itself = scene.game.low_roll_surprises == "its own side"
    caught, told = [], kinds.SURPRISE
    for side, who in rollers.items():
        highest = stealth[side]
        if rolls_for_itself:
            highest = max(theirs for other, theirs in stealth.items() if other != side)
            if not highest or stealth[side] == _ALWAYS:
                continue
        roll = scene.roll("surprise", D6, who, _need(scene.game, highest), each=True, side=side, asked=asked)
        scene.emit(told, numbers=(roll,), words=(side,))
        told = kinds.SURPRISE_MORE
        if (roll <= highest) == rolls_for_itself:
            caught.append(side)
    surprised = caught if len(caught) < len(rollers) else []
    scene.emit(kinds.SURPRISED if surprised else kinds.NO_SURPRISE, words=(listed(surprised),))
    return surprised


def catch_unready(scene: Scene, sides: Collection[str]) -> None:
    for one in list(scene.active()):
        now = one.side in sides and "surprise" not in immunities(scene.rules, one)
        if now or "surprised" in one.tally:
            scene.count_for_round(one.id, surprised=int(now))


def _surprise(scene: Scene, _: Command) -> None:
    if len(rollers := side_rollers(scene)) < 2:
        raise AffrayError("Surprise takes two sides.")
    stealth = {side: stealth_of(one.sheet for one in scene.active() if one.side == side) for side in rollers}
    catch_unready(scene, roll_surprise(scene, rollers, stealth))


SURPRISE_ROLL = NamedRoll("surprise", 6, each=True)
SURPRISE_ACTION = Action(
    "surprise",
    "Surprise",
    "S",
    _surprise,
    rolls=(SURPRISE_ROLL,),
    preview=lambda state, _: f"Surprise is a d6 a side: {_need(referee_of(state.rules))}.",
)
