"""A power's steps in their fixed order, for a cast and for a rider."""

from collections.abc import Sequence

from affray.rules.combat.casting.reach import reached, tell_unaffected, why_unaffected
from affray.rules.combat.casting.results import Results
from affray.rules.combat.saving_throws import attempt
from affray.rules.combat.scene import Scene
from affray.rules.dice.notation import D100
from affray.rules.model import kinds
from affray.rules.model.events import Check, EventKind, Sum, Term, total
from affray.rules.model.powers import Power


def _under(scene: Scene, user: int, check: Check, name: str, failure: EventKind) -> bool:
    if total(check.needed) >= 100:
        return True
    made, roll, needed = attempt(scene, user, check, name, pool=D100, each=True)
    scene.emit(kinds.POWER_WORKS if made else failure, sums=(roll, needed), stand_in=check.stand_in)
    return made


def works(scene: Scene, user: int, power: Power) -> bool:
    check = scene.game.working_roll(scene.rules, scene.roster[user], power)
    return check is None or _under(scene, user, check, "works", kinds.POWER_FAILS)


def comes_off(scene: Scene, user: int, power: Power) -> bool:
    if not power.chance:
        return True
    check = Check((Term(power.chance),), under=True)
    return _under(scene, user, check, "chance", kinds.CHANCE_FAILS)


def tell_note(scene: Scene, power: Power) -> None:
    if power.note:
        scene.emit(kinds.POWER_NOTE, words=(power.note,))


def _aim(scene: Scene, user: int, power: Power, target: int, modifiers: Sum) -> bool:
    scene.facing = {user: target}
    modifiers += (Term(power.hit_mod, power.name),)
    hit = scene.game.aim(scene, scene.roster[user], scene.roster[target], modifiers, power.melee)
    scene.facing = {}
    return hit


def unleash(scene: Scene, user: int, power: Power, named: Sequence[int], hit_mod: Sum, save_mod: Sum) -> None:
    """Everything that follows its working."""
    taken, passed_over = reached(scene, user, power, named)
    if power.aimed:
        taken = [who for who in taken if _aim(scene, user, power, who, hit_mod)]
    if taken:
        results = Results(scene, user, power)
        save_mod += (Term(power.alone_mod, "alone"),) if len(named) == 1 else ()
        for who in taken:
            scene.involved = (user, who)
            results.fall_on(who, save_mod)
    tell_unaffected(scene, passed_over)


def set_off(scene: Scene, user: int, power: Power, victim: int) -> None:
    """A rider: the blow has already hit, and no use is spent."""
    if scene.roster[victim].status == "dead":
        return
    scene.secretly = power.secret
    scene.emit(kinds.RIDER, words=(power.name,), stand_in=power.stand_in)
    if comes_off(scene, user, power):
        if reason := why_unaffected(scene.rules, scene.roster[victim], power):
            tell_unaffected(scene, {victim: reason})
        else:
            tell_note(scene, power)
            Results(scene, user, power, "rider").fall_on(victim)
    scene.secretly = False
