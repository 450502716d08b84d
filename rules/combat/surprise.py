"""Surprise: a d6 a side. The surprised have no attack this round."""

from collections.abc import Collection, Mapping

from affray.rules.combat.action import Action, NamedRoll
from affray.rules.combat.initiative import side_rollers
from affray.rules.combat.scene import Referee, Scene, referee_of
from affray.rules.combat.traits import immunities
from affray.rules.dice.notation import D6
from affray.rules.errors import AffrayError
from affray.rules.model import kinds
from affray.rules.model.command import Command
from affray.rules.text import listed

_ON = 2


def _need(game: Referee) -> str:
    result = "is surprised" if game.low_roll_surprises == "its own side" else "surprises the other side"
    return f"1 or {_ON} {result}"


def roll_surprise(scene: Scene, rollers: Mapping[str, int], asked: bool = False) -> list[str]:
    """The sides that are surprised. If all would be, none is."""
    caught = []
    for index, (side, who) in enumerate(rollers.items()):
        roll = scene.roll("surprise", D6, who, _need(scene.game), each=True, side=side, asked=asked)
        scene.emit(kinds.SURPRISE_MORE if index else kinds.SURPRISE, numbers=(roll,), words=(side,))
        if (roll <= _ON) == (scene.game.low_roll_surprises == "its own side"):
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
    catch_unready(scene, roll_surprise(scene, rollers))


SURPRISE_ROLL = NamedRoll("surprise", 6, each=True)
SURPRISE_ACTION = Action(
    "surprise",
    "Surprise",
    "S",
    _surprise,
    rolls=(SURPRISE_ROLL,),
    preview=lambda state, _: f"Surprise is a d6 a side: {_need(referee_of(state.rules))}.",
)
