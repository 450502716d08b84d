"""The sorts of foe that a magic weapon may name, as in Sword +1, +3 vs undead."""

from affray.rules.model.rulebook import Rulebook
from affray.rules.text import keyword
from affray.rules.things.thing import words_of


def sort_called(rules: Rulebook, name: str) -> str:
    """Return one keyword for all the names of a sort, such as `spell casters` and `spell-users`."""
    data = rules.game.foes
    word = "".join(word for word in words_of(name) if word not in data["plain"]) or keyword(name)
    for sort, other_names in data["sorts"].items():
        if word in map(keyword, other_names):
            return keyword(sort)
    return word


def is_a_known_sort(rules: Rulebook, name: str) -> bool:
    return sort_called(rules, name) in map(keyword, rules.game.foes["sorts"])


def sorts_in_a_name(rules: Rulebook, name: str) -> list[str]:
    """List what a creature's name says that it is. An Orc Chief is an orc, and a Werefox a lycanthrope."""
    words = words_of(name)
    sorts = [name, *(word for word in words[:-1] if word not in rules.game.foes["describing"]), *words[-1:]]
    if any(word.startswith("were") for word in words):
        sorts.append("lycanthrope")
    return sorts
