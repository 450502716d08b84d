"""Which of their arms someone has in hand or wears. Only those count.

A sheet's `equipped` names them. Without it, they use the arms on their sheet, and whatever in their gear
fills an empty place or is a better one of the same sort.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from affray.rules.model.combatant import Sheet, is_animal
from affray.rules.model.events import Sum, Term
from affray.rules.model.rulebook import Rulebook
from affray.rules.text import keyword
from affray.rules.things.arms import SUITS, Arm, arm_of
from affray.rules.things.foes import sort_called
from affray.rules.things.thing import Place, Thing, sort_words

SHEET_PLACES: tuple[Place, ...] = ("weapon", "missile", "armour", "shield")
WORN: tuple[Place, ...] = ("armour", "helmet", "ring")
_RINGS = 2
_SUIT_STEP = 2  # classes from one suit to the next, which is what a plus of 2 is worth


class Equipment(NamedTuple):
    arms: tuple[Arm, ...] = ()  # all that they could use
    in_use: tuple[Arm, ...] = ()

    def at(self, place: Place) -> Arm | None:
        return next((arm for arm in self.in_use if arm.place == place), None)

    def striking(self, shot: bool) -> list[Arm]:
        """Those that make a blow or a shot."""
        if not shot:
            return [arm for arm in self.in_use if arm.place == "weapon"]
        return [arm for arm in self.in_use if arm.place in ("missile", "ammunition")]

    def attack_terms(self, shot: bool) -> Sum:
        return tuple(Term(arm.plus, arm.name) for arm in self.striking(shot) if arm.plus)

    def damage_terms(self, shot: bool) -> Sum:
        return tuple(Term(arm.damage_plus, arm.name) for arm in self.striking(shot) if arm.damage_plus)

    def defence_terms(self, shield_adds: bool = True) -> Sum:
        """Unless the `shield_adds` its plus to the armour's, only the greater of the two counts."""
        pieces = [arm for arm in self.in_use if arm.place in ("armour", "shield", "helmet") and arm.plus]
        if not shield_adds and len(pieces) > 1:
            pieces = [max(pieces, key=lambda arm: arm.plus)]
        return (*(Term(arm.plus, arm.name) for arm in pieces), *self.ring_terms())

    def ring_terms(self) -> Sum:
        return tuple(Term(arm.plus, arm.name) for arm in self.in_use if arm.place == "ring" and arm.plus)


def on_the_sheet(sheet: Sheet) -> dict[Place, Thing]:
    """The arms that its own fields name. An armour that is given as a number is no thing."""
    things = {}
    for place in SHEET_PLACES:
        name = place if sheet.get(place) is True else sheet.get(place)
        if isinstance(name, str) and keyword(name) not in ("", "none", "unarmed"):
            things[place] = Thing(name)
    return things


def why_not_use(rules: Rulebook, sheet: Sheet, arm: Arm) -> str | None:
    """Worded to follow their name."""
    if is_animal(sheet):
        return "is an animal"
    table, profession = rules.tables["arms_allowed"], sheet.get("profession", "")
    is_exempt = sheet.get("race") in rules.game.races_with_any_arms
    if table.label(profession) and not is_exempt and arm.place not in ("ring", "ammunition"):
        weapons, armour = table.named(profession)
        allowed = weapons if arm.place in ("weapon", "missile") else armour
        words = {"".join(sort_words(name)) for name in allowed.split(",")}
        if not words & {"any", *arm.words, keyword(arm.sort), *([arm.suit] if arm.suit != "none" else [])}:
            return f"is a {profession}, and may use {'no armour' if allowed == 'none' else f'only {allowed}'}"
    return rules.game.why_not_wield(rules, sheet, arm.sort) if arm.place == "weapon" else None


def _worth(arm: Arm) -> tuple[int, bool, int]:
    return arm.plus + _SUIT_STEP * SUITS.index(arm.suit), arm.magic, len(arm.types) + len(arm.banes)


def in_the_way(in_use: Sequence[Arm], new: Arm) -> list[Arm]:
    """What they must put away to take it up."""
    same_place = [arm for arm in in_use if arm.place == new.place]
    if new.place == "ring":
        return same_place[: max(0, len(same_place) + 1 - _RINGS)]
    if new.two_handed:
        return same_place + [arm for arm in in_use if arm.place == "shield"]
    if new.place == "shield":
        return same_place + [arm for arm in in_use if arm.two_handed]
    return same_place


def _is_better(new: Arm, old: Arm) -> bool:
    alike = new.sort == old.sort or new.place not in ("weapon", "missile")
    return new.place == old.place and new.place != "ring" and alike and _worth(new) > _worth(old)


def with_the_useful(rules: Rulebook, sheet: Sheet, in_use: Sequence[Arm], new: Iterable[Arm]) -> list[Arm]:
    """With each new arm that fills an empty place, or is a better one of the same sort."""
    in_use = list(in_use)
    for arm in sorted(new, key=_worth, reverse=True):
        # A creature's printed figures count its ordinary arms already.
        if (
            arm in in_use
            or why_not_use(rules, sheet, arm)
            or (rules.game.is_creature(sheet) and not (arm.magic or arm.plus or arm.on_the_sheet))
        ):
            continue
        displaced = in_the_way(in_use, arm)
        if all(_is_better(arm, old) for old in displaced):
            in_use = [*(old for old in in_use if old not in displaced), arm]
    return in_use


def _arms_held(rules: Rulebook, sheet: Sheet, gear: Iterable[Thing]) -> list[Arm]:
    own = [arm_of(rules, thing, place) for place, thing in on_the_sheet(sheet).items()]
    arms = list(dict.fromkeys(filter(None, [*own, *(arm_of(rules, thing) for thing in gear)])))
    # Armour +1 is of whatever suit they have on their sheet.
    suit = next((arm.suit for arm in arms if arm.on_the_sheet and arm.place == "armour"), "none")
    return [arm._replace(suit=suit) if (arm.place, arm.suit) == ("armour", "none") else arm for arm in arms]


def usual_choice(rules: Rulebook, sheet: Sheet, arms: Sequence[Arm]) -> list[Arm]:
    in_use = [arm for arm in arms if arm.on_the_sheet]
    if rules.game.slings_the_shield and any(arm.two_handed for arm in in_use):
        in_use = [arm for arm in in_use if arm.place != "shield"]
    return with_the_useful(rules, sheet, in_use, (arm for arm in arms if not arm.on_the_sheet))


def _by_place(arms: Iterable[Arm]) -> tuple[Arm, ...]:
    order = ("weapon", "missile", "ammunition", "shield", *WORN)
    return tuple(sorted(arms, key=lambda arm: order.index(arm.place)))


def equipment_of(rules: Rulebook, sheet: Sheet, gear: Iterable[Thing]) -> Equipment:
    arms = _arms_held(rules, sheet, gear)
    if "equipped" not in sheet:
        return Equipment(tuple(arms), _by_place(usual_choice(rules, sheet, arms)))
    named = {Thing(name).key for name in sheet["equipped"]}
    in_use: list[Arm] = []
    for arm in arms:
        if Thing(arm.name).key in named and not any(
            old.place == arm.place for old in in_the_way(in_use, arm)
        ):
            in_use.append(arm)
    return Equipment(tuple(arms), _by_place(in_use))


def bane_terms(rules: Rulebook, equipment: Equipment, shot: bool, sorts: Iterable[str]) -> tuple[Sum, Sum]:
    """What a blow gains to hit and in damage against a foe whom its weapon names, beyond its usual plus."""
    foe_is = {sort_called(rules, name) for name in sorts}
    to_hit, damage = list[Term](), list[Term]()
    for arm in equipment.striking(shot):
        banes = [bane for bane in arm.banes if sort_called(rules, bane.foe) in foe_is]
        if banes:
            best = max(banes)
            to_hit.append(Term(best.plus - arm.plus, f"against {best.foe}"))
            damage.append(Term(best.plus - arm.damage_plus, f"against {best.foe}"))
    return tuple(to_hit), tuple(damage)
