"""The blows and spells of the clumsy, which may fall on the wrong victim."""

from affray.rules.combat.action import NamedRoll
from affray.rules.combat.scene import Scene
from affray.rules.dice.notation import D100
from affray.rules.games.ept import kinds
from affray.rules.games.ept.sheet import profile_of

STRAY_ROLL = NamedRoll("stray", 100, each=True)


def one_who_is_struck(scene: Scene, who: int, whom: int) -> int:
    """Roll whether it strays. If so, it goes to anyone else who is in sight, or is lost if nobody is."""
    chance = profile_of(scene.rules, scene.roster[who].sheet).strays
    if not chance:
        return whom
    roll = scene.roll(STRAY_ROLL.name, D100, who, f"{chance} or less strays", (chance + 1,), each=True)
    if roll > chance:
        return whom
    others = [one.id for one in scene.active() if one.id not in (who, whom) and not one.hidden]
    if not others:
        scene.emit(kinds.GOES_WIDE, who, whom, (roll, chance))
        return 0
    index = scene.roll("victim", (len(others),)) - 1 if len(others) > 1 else 0
    scene.emit(kinds.STRAYS, who, others[index], (roll, chance))
    return others[index]
