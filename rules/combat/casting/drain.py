"""Losing levels or hit dice."""

from affray.rules.combat.casting.reach import tell_unaffected
from affray.rules.combat.scene import Scene
from affray.rules.combat.traits import immunity_among, parse_holding, uses_from
from affray.rules.model import kinds
from affray.rules.model.combatant import Sheet
from affray.rules.model.powers import Power


def can_be_drained(scene: Scene, who: int) -> bool:
    """If not, the log says why."""
    if immunity := immunity_among(scene.rules, scene.roster[who], ["drain"]):
        tell_unaffected(scene, {who: f"being immune to {immunity}"})
    return not immunity


def _has_slot(scene: Scene, sheet: Sheet, power: Power) -> bool:
    profession, slots = scene.game.spell_slots(scene.rules, sheet)
    level = power.level_for(profession) if power.kind == "spell" else 0
    return bool(level) and any(slots[level - 1 :])


def _forget_spells(scene: Scene, who: int, before: Sheet) -> None:
    """Those that their old level allowed and the new one doesn't."""
    rules, one, kept = scene.rules, scene.roster[who], []
    for holding in before.get("powers", ()):
        power = rules.power(parse_holding(holding)[0])
        if _has_slot(scene, before, power) and not _has_slot(scene, one.sheet, power):
            scene.emit(kinds.FORGETS, 0, who, words=(power.name,))
        else:
            kept.append(holding)
    if len(kept) < len(before.get("powers", ())):
        sheet = {**one.sheet, "powers": tuple(kept)}
        scene.change(who, sheet=sheet, uses=uses_from(rules, sheet, (), one.uses))


def drain(scene: Scene, who: int, levels: int, source: int) -> None:
    """Each level takes its share of the maximum with it."""
    game, one = scene.game, scene.roster[who]
    sheet, max_hp = one.sheet, one.max_hp
    if game.hit_dice(sheet).whole <= levels:
        scene.emit(kinds.DRAINED_DRY, source, who)
        scene.befall(who, "dead", source)
        return
    for _ in range(levels):
        sheet, max_hp = game.drained(sheet), max_hp - max_hp // game.hit_dice(sheet).whole
    scene.change(who, sheet=sheet, max_hp=max_hp, hp=min(one.hp, max_hp))
    left = f"level {level}" if (level := game.level(sheet)) else f"{game.hit_dice(sheet)} hit dice"
    scene.emit(kinds.DRAINED, source, who, (max_hp,), words=(left,))
    _forget_spells(scene, who, one.sheet)
