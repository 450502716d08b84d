"""English: what a roll is for, several names as one subject, and a verb that agrees with it."""

import re
from collections.abc import Sequence
from itertools import groupby

from affray.rules.english import plural_of
from affray.rules.text import without_number

ROLL_PURPOSES = {
    "hit": "to hit",
    "aim": "to hit",
    "attack": "to attack",
    "defense": "to defend",
    "dodge": "to dodge",
    "save": "to save",
    "saved": "for the damage to those who saved",
    "kill": "to kill",
    "escape": "to break free",
    "works": "to see if it works",
    "chance": "to see if it happens",
    "heal": "for healing",
    "rider": "for damage",
    "extra": "for more damage",
    "stray": "to see if it strays",
    "toll": "for the cost of revival",
    "each_round": "for this round's damage",
    "wound": "for the wound",
    "check": "for wandering monsters",
    "row": "on the table",
    "damage": "for damage",
    "initiative": "for initiative",
    "surprise": "for surprise",
    "hit_dice": "for the new level",
    "lasts": "for how long it lasts",
    "turns": "for how long it lasts",
    "targets": "for how many it takes",
    "count": "for how many",
    "constitution": "against Constitution",
    "agility": "on Agility",
    "luck": "on Luck",
    "often": "to see if it happens",
    "roll": "",
}
VERB_PURPOSES = {
    "save": "to save",
    "turn": "to turn undead",
    "morale": "for morale",
    "feat": "for the feat",
    "try": "for the attempt",
    "capture": "for the capture",
    "pray": "for divine intervention",
}
"""For the commands whose die is called just `roll`."""
_MOST_RUNS = 6  # of numbers, before "Orcs 1, 3, 5 ..." becomes "14 Orcs"
_MOST_NAMES = 12
_IRREGULAR_VERBS = {"is": "are", "has": "have", "does": "do", "goes": "go"}
_ADJECTIVES = re.compile(
    r"(?i).*(?:[^e]ed|ible|able|ous|proof|like|less|resistant)"
    r"|held|blind|deaf|mad|prone|sick|weak|slow|unseen|heroic|afraid|hidden|stuck|bound|frozen|drunk"
    r"|flying|levitating|burning|bleeding|rotting|drowning|fleeing|charging"
)


def all_of(items: Sequence[str]) -> str:
    """Join items with commas and a last "and"."""
    if len(items) < 2:
        return "".join(items)
    comma = "," if any(" and " in item for item in items) else ""
    return f"{', '.join(items[:-1])}{comma} and {items[-1]}"


def _numbered(kind: str, numbers: Sequence[int]) -> str:
    runs: list[str] = []
    for _, pairs in groupby(enumerate(sorted(numbers)), lambda pair: pair[1] - pair[0]):
        run = [str(number) for _, number in pairs]
        runs += [f"{run[0]} to {run[-1]}"] if len(run) > 2 else run
    if len(runs) > _MOST_RUNS:
        return f"{len(numbers):,} {plural_of(kind)}"
    return f"{plural_of(kind)} {all_of(runs)}"


def names_text(names: Sequence[str]) -> str:
    """Join names briefly, as in `Orcs 1 to 5 and 7, and Ogre`."""
    by_kind: dict[tuple[str, bool], list[str]] = {}
    for name in names:
        kind = without_number(name)
        by_kind.setdefault((kind, kind != name), []).append(name)
    parts = [
        _numbered(kind, [int(name[len(kind) :]) for name in group]) if len(group) > 1 else group[0]
        for (kind, _), group in by_kind.items()
    ]
    if len(parts) > _MOST_NAMES:
        others = sum(map(len, list(by_kind.values())[_MOST_NAMES - 1 :]))
        parts[_MOST_NAMES - 1 :] = [f"{others:,} others"]
    return all_of(parts)


def plural_verb(predicate: str) -> str:
    """Make a predicate's verb plural: `misses Ana` becomes `miss Ana`."""
    verb, space, rest = predicate.partition(" ")
    verb = _IRREGULAR_VERBS.get(verb) or re.sub("(?<=ss|ch|sh)es$|s$", "", verb)
    return verb + space + rest


def is_adjective(label: str) -> bool:
    """Whether someone can be said to be that: `paralysed`, but not `venom`."""
    return any(_ADJECTIVES.fullmatch(word) for word in label.split())
