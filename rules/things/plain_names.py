"""What the players call a magic thing until the GM identifies it.

They know what the party holds, unless it is marked with a plain name. They don't know a magic thing that
anyone else holds, unless it is marked as identified. So its marks change as it comes and goes.
"""

import re
from collections import Counter
from collections.abc import Iterable

from affray.rules.english import singular
from affray.rules.model.combatant import Combatant
from affray.rules.model.rulebook import Rulebook
from affray.rules.text import fold, keyword
from affray.rules.things.thing import Thing, has_a_plus, like_name, parse_thing, sort_words, thing_text

_OF = re.compile(r"(?i) of ")


def _by_word(words: Iterable[str]) -> dict[str, str]:
    return {keyword(singular(word)): word for word in words}


def _arms(rules: Rulebook) -> list[str]:
    return [word for use in rules.game.common_gear["arms"].values() for word in use]


def is_magic(rules: Rulebook, thing: Thing) -> bool:
    common, magic = rules.game.common_gear, rules.game.common_gear["magic"]
    power = rules.find_thing(thing.name)
    if power and not power.only_describes:
        return power.name not in (*magic["ordinary"], *(table["name"] for table in common["gear"]))
    words = {keyword(singular(word)) for word in re.findall(r"[^\W\d]+", thing.name)}
    if has_a_plus(thing.name) or words & _by_word((*magic["marks"], *magic["always"])).keys():
        return True
    sorts = _by_word((*magic["with_of"], *_arms(rules)))
    return bool(_OF.search(thing.name)) and any(word in sorts for word in sort_words(thing.name))


def plain_name_for(rules: Rulebook, thing: Thing) -> str:
    """What sort of thing it is: a Wand of Cold is a wand, and a Flaming Sword +1 is a sword."""
    magic = rules.game.common_gear["magic"]
    head = re.split(r"(?i) but | or |[,:]", like_name(rules, thing))[0]
    sorts = _by_word((*magic["always"], *magic["with_of"], *magic["plain_names"], *_arms(rules)))
    if known := [word for word in sort_words(head) if word in sorts]:
        sort = sorts[known[-1]]
    elif _OF.search(head) and (words := re.findall(r"[^\W\d]+", _OF.split(head)[0])):
        sort = words[-1].lower()
    else:  # any word of its name might tell what it does
        return "something"
    if sort in magic["plain_names"]:
        return str(magic["plain_names"][sort])
    return sort if singular(sort) != sort else f"{'an' if sort[0] in 'aeiou' else 'a'} {sort}"


def taken_in(rules: Rulebook, thing: Thing) -> Thing:
    """As the party has it, when it was found or was someone else's."""
    if thing.known_as or thing.identified or not is_magic(rules, thing):
        return thing._replace(identified=False)
    return thing.known_only_as(plain_name_for(rules, thing))


def as_players_know(rules: Rulebook, holder: Combatant, thing: Thing) -> Thing:
    """With its plain name, if they have only that."""
    if rules.is_players(holder.true_side):
        return thing._replace(identified=False)
    return taken_in(rules, thing)


def as_held_by(rules: Rulebook, holder: Combatant, known: Thing) -> Thing:
    """Marked so that the players know as much of it in these hands as they do now."""
    outside = not rules.is_players(holder.true_side)
    return known._replace(identified=outside and not known.known_as and is_magic(rules, known))


def _plain_name_that_fits(rules: Rulebook, thing: Thing) -> str:
    """An ordinary sword is "a sword" too, or the one with a plus would stand out."""
    plain_name = plain_name_for(rules, thing)
    return plain_name if thing.left is None and parse_thing(plain_name).key == thing.key else ""


def texts_for_players(rules: Rulebook, things: Iterable[Thing]) -> list[str]:
    """The party's things as they know them. Sorted, or the order would tell two like potions apart."""
    texts, unidentified = [], Counter[str]()
    for thing in things:
        power = rules.find_thing(thing.name)
        plain_name = thing.known_as or _plain_name_that_fits(rules, thing)
        if plain_name:
            unidentified[plain_name] += thing.number
        elif not (power and power.secret):
            texts.append(thing_text(rules, thing))
    texts += [name if count == 1 else f"{name} ×{count:,}" for name, count in unidentified.items()]
    return sorted(texts, key=fold)
