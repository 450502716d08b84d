"""Things that are held or worn: the place that each takes, and what its name says that it does."""

import re
from typing import NamedTuple

from affray.rules.english import singular
from affray.rules.model.rulebook import Rulebook
from affray.rules.text import keyword, late_pattern
from affray.rules.things.goods import listed_exactly, listed_like
from affray.rules.things.thing import PLUS, Place, Thing, like_name, place_by_words, sort_words

SUITS = ("none", "leather", "chain", "plate")
_DAMAGE_PLUS = late_pattern(r"(?<=[0-9]) ?/ ?\+?([0-9]{1,2})\b")
_BANE = late_pattern(r"\+([0-9]{1,2}) (?:vs\.?|versus|against) ([^\W\d][^,;()+]*)", re.I)
_PROTECTION = "protection"
_PLAIN_WORDS = ("a", "and", "of", "suit", "magic", "magical", "enchanted", _PROTECTION)


class Bane(NamedTuple):
    """A greater plus against one sort of foe."""

    plus: int
    foe: str


class Arm(NamedTuple):
    name: str
    place: Place
    sort: str  # its row in the table of equipment, or else its last word
    words: tuple[str, ...] = ()
    suit: str = "none"  # of armour
    two_handed: bool = False
    magic: bool = False
    plus: int = 0
    damage_plus: int = 0
    banes: tuple[Bane, ...] = ()
    types: tuple[str, ...] = ()  # besides magic, such as silver
    unruled: str = ""  # the words of its name that no rule covers
    on_the_sheet: bool = False  # it is their `weapon`, `missile`, `armour` or `shield`, and not in their gear


def _place_in_a_table(rules: Rulebook, name: str) -> Place | None:
    """For a name that only the game's or the GM's tables of arms know."""
    places: tuple[Place, ...] = ("weapon", "missile", "armour", "shield")
    tables = {field.name: field.table for field in rules.game.fields if field.table}
    return next((one for one in places if one in tables and rules.tables[tables[one]].label(name)), None)


def _place_of(rules: Rulebook, name: str, magic: bool) -> Place | None:
    """Without magic, the name must end in what it is. A sword belt is no sword, nor a gold chain mail."""
    words = sort_words(name)
    if magic:
        return place_by_words(rules, words)
    place = place_by_words(rules, words[-1:])
    if place == "armour" and not (listed_exactly(rules, name) or words[-1].endswith(("mail", "armour"))):
        return None
    if place == "ammunition":
        return None
    return place or _place_in_a_table(rules, name)


def _banes(name: str) -> tuple[Bane, ...]:
    return tuple(
        Bane(int(plus), foe.strip())
        for plus, foes in _BANE.findall(name)
        for foe in re.split(r" (?:and|or|&) ", foes.strip().removesuffix(" and"))
    )


def _unruled(rules: Rulebook, name: str, sort: str) -> str:
    data = rules.game.common_gear
    known = {*_PLAIN_WORDS, *sort_words(sort), *data["types"], *data["arms_adjectives"]["words"]}
    words = re.findall(r"[^\W\d]+", _BANE.sub("", name))
    unknown = [word for word in words if not ({keyword(word), keyword(singular(word))} & known)]
    return " ".join(word for word in unknown if not place_by_words(rules, sort_words(word)))


def arm_of(rules: Rulebook, thing: Thing, place: Place | None = None) -> Arm | None:
    """None for a thing that is only carried. A `place` is given for one that is written on the sheet."""
    power, name = rules.find_thing(thing.name), like_name(rules, thing)
    words, found = sort_words(name), PLUS.search(_BANE.sub("", name))
    banes = _banes(name)
    magic = bool(found or banes or {"magic", "magical", "enchanted"}.intersection(words))
    on_the_sheet = place is not None
    place = place or _place_of(rules, name, magic)
    if place is None or (
        power and not (power.counts_as or power.only_describes) and place != "ring" and not on_the_sheet
    ):
        return None
    plus = int(found[1].replace("−", "-")) if found else 0
    if place == "ring":
        protects = _PROTECTION in name.lower() or found
        plus = (plus or 1) if protects and not (found and not plus) else 0
    given = _DAMAGE_PLUS.search(_BANE.sub("", name))
    if given:
        damage_plus = int(given[1])
    elif {place, *words}.intersection(rules.game.plus_to_hit_only):
        damage_plus = 0
    else:
        damage_plus = plus
    listing = listed_like(rules, name)
    sort = listing.name if listing else "".join(words[-1:])
    types = [rules.game.common_gear["types"].get(word) for word in words] + [power.type if power else ""]
    return Arm(
        thing.name,
        place,
        sort,
        words,
        suit=next((suit for suit in SUITS if any(word.startswith(suit) for word in words)), "none"),
        two_handed=bool(listing and listing.two_handed and place == "weapon"),
        magic=magic,
        plus=plus,
        damage_plus=damage_plus,
        banes=banes,
        types=tuple(filter(None, types)),
        unruled=_unruled(rules, name, sort) if magic or plus else "",
        on_the_sheet=on_the_sheet,
    )


def as_if_ordinary(rules: Rulebook, thing: Thing) -> Thing:
    """One of its sort with no plus."""
    arm = arm_of(rules, thing)
    return Thing(f"{' '.join(arm.words)} +0") if arm else thing
