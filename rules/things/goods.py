"""What a thing costs and weighs, by the game's table of equipment or its own [[gear]] table."""

from collections.abc import Mapping
from typing import NamedTuple

from affray.rules.model.rulebook import Rulebook, per_sheet
from affray.rules.things.thing import Thing, has_a_plus, like_name, sort_words

SUNDRIES = "sundries"  # the row for all the small things that someone carries


class Listing(NamedTuple):
    """A row of the table of equipment."""

    name: str
    price: str  # as treasure is written, or empty if it is not for sale
    weight: int  # of one, in coins. With none, it is among the sundries
    bundle: int  # how many the price buys
    two_handed: bool


@per_sheet
def _by_spelling(rules: Rulebook, rows: Mapping[str, tuple[str, int, int, bool, str]]) -> dict[str, Listing]:
    listings: dict[str, Listing] = {}
    for name, (price, weight, bundle, two_handed, other_names) in rows.items():
        for spelling in filter(None, other_names.split(", ")):
            listings.setdefault(
                "".join(sort_words(spelling)), Listing(name, price, weight, bundle, two_handed)
            )
        listings["".join(sort_words(name))] = Listing(name, price, weight, bundle, two_handed)
    return listings


def listed_exactly(rules: Rulebook, name: str) -> Listing | None:
    """The row of just this name. A Sword +1 and a Staff of Healing have none."""
    if has_a_plus(name) or " of " in name.lower():
        return None
    return _by_spelling(rules, rules.tables["equipment"].rows).get("".join(sort_words(name)))


def listed_like(rules: Rulebook, name: str) -> Listing | None:
    """The row for the sort of thing that it is. A Flaming Short Sword +1 is a short sword."""
    listings, words = _by_spelling(rules, rules.tables["equipment"].rows), sort_words(name)
    endings = ("".join(words[start:]) for start in range(len(words)))
    return next((listings[ending] for ending in endings if ending in listings), None)


def for_sale(rules: Rulebook, name: str) -> Listing | None:
    """Its row, or one made from the price in its [[gear]] table."""
    power = rules.find_thing(name)
    if power and power.price:
        return Listing(power.name, power.price, power.weight, 1, False)
    listing = listed_exactly(rules, name)
    return listing if listing and listing.price else None


def weight_of(rules: Rulebook, things: list[Thing]) -> int:
    """In coins. What is listed with no weight counts once, as sundries. The unknown weighs nothing."""
    weight, has_sundries = 0, False
    for thing in things:
        power, listing = rules.find_thing(thing.name), listed_like(rules, like_name(rules, thing))
        if power and power.weight:
            weight += power.weight * thing.number
        elif listing and listing.weight:
            weight += listing.weight * thing.number
        elif listing:
            has_sundries = True
    sundries = listed_exactly(rules, SUNDRIES)
    if has_sundries and sundries:
        weight += sundries.weight
    return weight
