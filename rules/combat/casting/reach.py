"""Which of those named a power can affect."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from affray.rules.combat.scene import JUST_DEAD, Scene
from affray.rules.combat.traits import OTHER_HARM, Traits, immunity_among, keywords, traits_of
from affray.rules.dice.notation import parse_dice
from affray.rules.model import kinds
from affray.rules.model.combatant import Combatant
from affray.rules.model.events import total
from affray.rules.model.powers import Bands, Power, band_of
from affray.rules.model.rulebook import Rulebook
from affray.rules.text import keyword
from affray.rules.things.foes import sort_called, sorts_in_a_name
from affray.rules.things.plain_names import is_magic
from affray.rules.things.thing import Thing

HEALING = "healing"  # an immunity to healing by powers
_WEAPON_TYPES = {"weapon": ("weapons",), "missile": ("weapons", "missiles")}
"""The types that make a power an ordinary weapon, and the immunities that stop each."""


def immunity_to(rules: Rulebook, one: Combatant, power: Power) -> str:
    """What they are immune to that stops the whole power."""
    names = [
        power.name,
        power.spell,
        power.type,
        *(["spells"] if power.is_a_spell else []),
    ]
    for weapons in _WEAPON_TYPES.get(keyword(power.type), ()):
        names += [weapons, f"normal {weapons}"]
    if power.effect and not (power.damage or power.heal or power.status or power.drain):
        names.append(power.effect.name)
    cures = any(effect.is_ended_by(power.ends) for effect in one.effects)
    if power.heal and not (cures or power.effect or power.status):
        names.append(HEALING)
    if power.drain and not (power.damage or power.heal or power.status or power.effect):
        names.append("drain")
    return immunity_among(rules, one, names)


def _is_one_of(rules: Rulebook, one: Combatant, sorts: Sequence[str]) -> bool:
    """Whether the name of their kind says so, as a Red Dragon's does."""
    if one.sheet.get("level"):
        return False
    named = {sort_called(rules, sort) for sort in sorts_in_a_name(rules, one.kind)}
    return any(sort_called(rules, sort) in named for sort in sorts)


def saved_counter(power: Power) -> str:
    """Name the counter that marks those who have made their one save against a power."""
    return f"saved against {power.name}"


def can_be_revived(one: Combatant, power: Power) -> bool:
    """Whether they have only just died, and of something that the power undoes."""
    if one.status != "dead":
        return False
    causes = (keyword(effect.type) for effect in one.effects if effect.name == JUST_DEAD)
    return not keywords(power.revives).isdisjoint(causes)


def _is_the_wrong_harm(rules: Rulebook, traits: Traits, power: Power) -> bool:
    """Whether the power is no better than a plain weapon, against one whom only certain weapons harm."""
    if keyword(power.type) in _WEAPON_TYPES:
        return True
    # A power that is made for their sort, as holy water is for the undead, always harms them.
    if not power.damage or power.only or keyword(power.type) in keywords(traits.harmed_only_by):
        return False
    if keyword(OTHER_HARM) in traits.immune:
        return True
    return power.kind == "item" and not is_magic(rules, Thing(power.name))


def why_unaffected(rules: Rulebook, one: Combatant, power: Power) -> str:
    traits = traits_of(rules, one.sheet)
    tags = traits.tags | {"helpless"} if one.effects and one.helpless() else traits.tags
    if power.cancels and any(effect.is_ended_by(power.cancels) for effect in one.effects):
        return ""
    if power.status == one.status == "active" and not (power.heal or power.ends or power.effect):
        return "being up already"
    if power.only and tags.isdisjoint(map(keyword, power.only)) and not _is_one_of(rules, one, power.only):
        return f"being no {' or '.join(power.only)}"
    for tag in power.spares:
        if keyword(tag) in tags:
            return f"being {tag}"
    if power.revives and one.status == "dead" and not can_be_revived(one, power):
        return f"not being just dead of {' or '.join(power.revives)}"
    if power.one_save and saved_counter(power) in one.counters:
        return "having saved against it already"
    if traits.harmed_only_by and _is_the_wrong_harm(rules, traits, power):
        return f"being harmed only by {' or '.join(traits.harmed_only_by)}"
    is_monster = power.monster_hd and rules.game.is_creature(one.sheet) and "human" not in tags
    monster_hd = power.monster_hd if is_monster else None
    for top in (power.max_hd, monster_hd, power.targets[-1][0] if isinstance(power.targets, tuple) else None):
        if top and traits.hit_dice > top:
            return f"having over {top} hit dice"
    immunity = (one.effects or traits.immune) and immunity_to(rules, one, power)
    return f"being immune to {immunity}" if immunity else ""


def tell_unaffected(scene: Scene, reasons: Mapping[int, str]) -> None:
    if not scene.narrated:
        return
    alike = defaultdict(list)
    for who, reason in reasons.items():
        alike[reason].append(who)
    for reason, group in alike.items():
        for index, who in enumerate(group):
            scene.emit(kinds.UNAFFECTED_MORE if index else kinds.UNAFFECTED, 0, who, words=(reason,))


def weakest_first(scene: Scene, named: Sequence[int], hit_dice: int, at_least_one: bool = False) -> list[int]:
    """Those whom so many hit dice run to. A plus is dropped, and each counts as at least one die."""
    sizes = {who: traits_of(scene.rules, scene.roster[who].sheet).hit_dice for who in named}
    taken: list[int] = []
    for who in sorted(named, key=sizes.__getitem__):
        hit_dice -= max(1, sizes[who].whole)
        if hit_dice < 0 and (taken or not at_least_one):
            break
        taken.append(who)
    return taken


def _is_taken_alone(scene: Scene, power: Power, named: Sequence[int]) -> bool:
    """Whether it is one creature, too big for the roll but not for the whole of the power."""
    if not (power.alone_hd and power.max_hd and len(named) == 1):
        return False
    one = scene.roster[named[0]]
    too_big = traits_of(scene.rules, one.sheet).hit_dice > power.max_hd
    return too_big and not why_unaffected(scene.rules, one, replace(power, max_hd=power.alone_hd))


def _in_bands(scene: Scene, targets: str | Bands, named: list[int]) -> list[tuple[str, str, list[int]]]:
    """Divide them by hit dice, if the power does. Each band has its words, its figure and its members."""
    if isinstance(targets, str):
        return [("", targets, named)]
    members: dict[int, list[int]] = {}
    for who in named:
        band = band_of(targets, traits_of(scene.rules, scene.roster[who].sheet).hit_dice) or 0
        members.setdefault(band, []).append(who)
    return [(f" of up to {targets[n][0]} hit dice", targets[n][1], members[n]) for n in sorted(members)]


def reached(scene: Scene, user: int, power: Power, named: Sequence[int]) -> tuple[list[int], dict[int, str]]:
    """Those that it takes, in the order named, and why it passes over each of the rest."""
    if _is_taken_alone(scene, power, named):
        return list(named), {}
    open_to_it, reasons = [], {}
    for who in named:
        reason = why_unaffected(scene.rules, scene.roster[who], power)
        if reason:
            reasons[who] = reason
        else:
            open_to_it.append(who)
    if not (power.targets and open_to_it):
        return open_to_it, reasons
    for sort, how_many, group in _in_bands(scene, power.targets, open_to_it):
        dice, is_banded = parse_dice(how_many), bool(sort)
        sort = f" hit dice{sort}" if power.by_hit_dice else sort
        terms = scene.throw_sum("targets", dice, user, f"how many it takes{sort}", each=is_banded)
        if dice.pool:
            scene.emit(kinds.POWER_TAKES, sums=(terms,), words=(sort,))
        number = max(0, total(terms))
        taken = set(weakest_first(scene, group, number) if power.by_hit_dice else group[:number])
        for who in group:
            if who not in taken:
                reasons[who] = "being past its number"
    return [who for who in open_to_it if who not in reasons], reasons
