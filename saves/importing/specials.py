"""A monster's specials: those that name a known power or trait are attached to it."""

import re
from typing import Any

from affray.rules.model.powers import Power
from affray.rules.model.rulebook import Rulebook
from affray.rules.text import keyword
from affray.saves.importing.blows import split_outside_brackets

_SPELLINGS = {"paralys": "Paralysis", "petrif": "Petrification", "venom": "Poison", "poison": "Poison"}
_RIDERS = ("poison", "paralysis", "petrification", "energydrain", "leveldrain", "doubledrain")
_REGENERATES = re.compile(r"regenerat\w* ?\(?([0-9]{1,3})\b.*", re.I)
_IMMUNE = re.compile(r"immune to ([a-z ]{1,40})|(fire|cold|acid|poison|lightning) immunity", re.I)
_TO_HIT = re.compile(r"(silver|magic) to hit\b.*", re.I)


def specials_in(text: str) -> list[str]:
    return [re.sub(r"(?<=[a-z])(?=[A-Z])", " ", part)[:200] for part in split_outside_brackets(text, "[,;]")]


def power_named(rules: Rulebook, special: str) -> Power | None:
    name, _, detail = special.partition("(")
    if keyword(name) == "energydrain" and detail.startswith("2"):
        name = "Double Drain"
    one_word = keyword(name) if len(name.split()) == 1 else ""
    usual = next((power for start, power in _SPELLINGS.items() if one_word.startswith(start)), name)
    power = rules.find_power(name) or rules.find_power(usual)
    # A figure after any other power changes it in a way that can't be known.
    return power if power and (not detail or is_rider(power)) else None


def is_rider(power: Power) -> bool:
    return keyword(power.name) in _RIDERS


def trait_named(special: str) -> tuple[str, Any] | None:
    """A field, and its value or what to add to its list."""
    if found := _REGENERATES.fullmatch(special):
        return "regenerate", int(found[1])
    if found := _IMMUNE.fullmatch(special):
        return "immune", tuple(re.split(" and | or ", (found[1] or found[2]).lower().strip()))
    if found := _TO_HIT.fullmatch(special):
        return "harmed_only_by", ("silver", "magic") if found[1].lower() == "silver" else ("magic",)
    return ("tags", ("undead",)) if keyword(special) == "undead" else None
