"""What effects do to a blow: images that take it, wards that keep it off, and sleep that makes it fatal."""

import re

from msgspec.structs import replace

from affray.rules.combat.scene import SUMMONED, Scene
from affray.rules.combat.traits import Blow, keywords, traits_of
from affray.rules.model import kinds
from affray.rules.model.combatant import Combatant, Effect
from affray.rules.model.rulebook import Rulebook

_BLADE = re.compile(r"(?i)sword|dagger|knife|axe|scimitar|sabre|blade|spear|pole ?arm|halberd|weapon")


def takes_an_image(scene: Scene, who: int, whom: int) -> bool:
    """Let an attack destroy one of the target's images, and return whether they had one."""
    effects = scene.roster[whom].effects
    effect = next((one for one in effects if one.images), None)
    if effect is None:
        return False
    scene.emit(kinds.STRIKES_IMAGE, who, whom)
    left = int(effect.images) - 1
    if left > 0:
        scene.set_effects(
            whom, tuple(replace(one, images=str(left)) if one is effect else one for one in effects)
        )
    else:
        scene.end_effects(whom, lambda held: held is effect)
    return True


def _keeps_off(rules: Rulebook, effect: Effect, foe: Combatant) -> bool:
    if not effect.wards:
        return False
    tags = traits_of(rules, foe.sheet).tags | ({SUMMONED} if foe.has(SUMMONED) else set())
    return not tags.isdisjoint(keywords(effect.wards))


def ward_against(rules: Rulebook, bearer: Combatant, foe: Combatant) -> str:
    """Name the bearer's effect that keeps this foe's blows off, if there is one."""
    return next((effect.name for effect in bearer.effects if _keeps_off(rules, effect, foe)), "")


def break_wards(scene: Scene, who: int, foe: Combatant) -> None:
    """They have struck at this foe, so no ward keeps such foes off any more. The rest of its effect lasts."""
    effects = scene.roster[who].effects
    broken = [effect for effect in effects if _keeps_off(scene.rules, effect, foe)]
    if broken:
        scene.set_effects(who, tuple(replace(one, wards=()) if one in broken else one for one in effects))
        scene.emit(kinds.WARD_BROKEN, who, words=(broken[0].name,))


def has_a_blade(rules: Rulebook, one: Combatant, blow: Blow | None) -> bool:
    """Whether the blow is struck with a blade. Those whose weapon has no name have one, if they may."""
    weapon = traits_of(rules, one.sheet).equipment.at("weapon")
    name = (blow.name if blow else "") or (weapon.name if weapon else one.sheet.get("weapon", ""))
    if name:
        return bool(_BLADE.search(name))
    if "animal" in traits_of(rules, one.sheet).tags:
        return False
    table, profession = rules.tables["arms_allowed"], one.sheet.get("profession", "")
    allowed = table.named(profession)[0] if table.label(profession) else "any"
    return bool(allowed == "any" or _BLADE.search(allowed))
