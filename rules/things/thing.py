"""Gear: how a thing is written, and the name that the rules know it by."""

import re
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple, get_args

from affray.rules import limits
from affray.rules.english import singular
from affray.rules.errors import AffrayError
from affray.rules.model.fields import items_of, plain_text
from affray.rules.model.powers import Power
from affray.rules.model.rulebook import Rulebook
from affray.rules.text import in_quotes, keyword, late_pattern, listed, plural

Place = Literal["shield", "ammunition", "missile", "weapon", "helmet", "armour", "ring"]
_NUMBER = r"-?[0-9]{1,3}(?:,[0-9]{3})+|-?[0-9]+"
# A number before one of these is part of the name: a 10 foot pole is one pole.
_MEASURE = r"(?:(?:ft|feet|foot|inch|yards?|yds?|lbs?|pound|oz|handed)\b|[gsc]p \w)"
_THING = late_pattern(
    rf"(?:(?P<before>{_NUMBER})(?: ?[x×] | (?!{_MEASURE}))|(?:an?|one) )?(?P<name>.+?)"
    r"(?: (?:[x×] ?(?P<after>[0-9]+)|\((?P<bracketed>[0-9]+)\)"
    r"|\((?P<left>[0-9]+) (?:left|charges?|minutes?)(?: left)?\)))?",
    re.I,
)
_KNOWN_AS = late_pattern(r"(.+?) ?\(known as ([^()]*)\)(.*)", re.I)
_IDENTIFIED = " (identified)"
_LEFT_IN = late_pattern(r"(.+) \(left in room ([^()]+)\)")
_SUPPLIES = late_pattern(r"(?:arrow|bolt|quarrel|stone|pellet|ration)s(?: [+][0-9]+)?$", re.I)
_QUIVER = late_pattern(r"(?:quiver|case|bag|pouch) (?:of|with) ([1-9][0-9]{0,2}) (.+s)", re.I)
_FOOD_FOR = late_pattern(
    r"(?P<unit>day|week)(?:s['’]?|['’]s)? (?:of )?(?P<what>.*rations)"
    r"|(?P<rations>.*rations) \((?P<number>[0-9]{1,3}) (?P<each>day|week)s?\)",
    re.I,
)
PLUS = late_pattern(r"(?<![0-9])([+−-][0-9]{1,2})(?![0-9\w'])")


class Thing(NamedTuple):
    name: str
    number: int = 1
    left: int | None = None  # each one's charges, or a lantern's minutes, once they are known
    known_as: str = ""  # all that the players know of it, until it is identified
    identified: bool = False  # though it is not in the party's hands, where that goes without saying
    room: str = ""  # in which it was found, while nobody has taken it

    def __str__(self) -> str:
        """As a sheet holds it."""
        if self.room:
            return f"{self._replace(room='')} (left in room {self.room})"
        text = f"{self.number} {self.name}" if self.number != 1 or self.name[0].isdigit() else self.name
        if self.number != 1 and re.match(_MEASURE, self.name, re.I):
            text = f"{self.number} x {self.name}"
        text = text if self.left is None else f"{text} ({self.left} left)"
        if self.identified:
            return text + _IDENTIFIED
        return f"{text} (known as {self.known_as})" if self.known_as else text

    def known_only_as(self, plain_name: str) -> "Thing":
        return self._replace(known_as=plain_name, identified=False)

    def so_many(self, number: int) -> "Thing":
        """The last of some arrows is an arrow, since `arrows` alone are not counted."""
        if number == 1 and self.number > 1 and _SUPPLIES.search(self.name):
            return self._replace(number=1, name=re.sub(r"(?i)s( [+][0-9]+)?$", r"\1", self.name))
        return self._replace(number=number)

    @property
    def key(self) -> str:
        """The same for one and for several, so that `Arrows +1` are counted with an `Arrow +1`."""
        sort = re.split(r" [+−-][0-9]", self.name, maxsplit=1)[0]
        name = singular(sort) + self.name.removeprefix(sort)
        return keyword(re.sub(r"(?<!\w)[-−–] ?(?=[0-9])", "minus", name))


def read_plain_name(raw: object) -> str:
    name = plain_text(raw, limits.NAME_LENGTH)
    if not name or "(" in name or ")" in name:
        raise AffrayError(f'{in_quotes(name)} is no plain name. Write one with no brackets, like "a potion".')
    return name


def parse_thing(text: str) -> Thing:
    """`6 Torch`, `torches x6`, `Wand of Cold (12 charges) (known as a wand)`, or anything as it stands."""
    if marked := _LEFT_IN.fullmatch(text):
        return parse_thing(marked[1])._replace(room=marked[2])
    if marked := _KNOWN_AS.fullmatch(text):
        return parse_thing(marked[1] + marked[3]).known_only_as(read_plain_name(marked[2]))
    if text.lower().endswith(_IDENTIFIED):
        return parse_thing(text[: -len(_IDENTIFIED)])._replace(known_as="", identified=True)
    found = _THING.fullmatch(text)
    if found is None or not re.search(r"[^\W\d]", found["name"]):
        raise AffrayError(f'{in_quotes(text)} names no thing. Write it like "6 Torch" or "rope".')
    numbers = [number for number in found.group("before", "after", "bracketed") if number]
    if len(numbers) > 1:
        raise AffrayError(f"{in_quotes(text)} has two numbers. For charges, write (12 charges).")
    number = int(numbers[0].replace(",", "")) if numbers else 1
    if not 1 <= number <= limits.THINGS or (numbers and numbers[0].startswith("0")):
        raise AffrayError(f"{in_quotes(text)}: the number of a thing is 1 to {limits.THINGS:,}.")
    if int(found["left"] or 0) > limits.THINGS or len(found["name"]) > limits.NAME_LENGTH:
        raise AffrayError(
            f"{in_quotes(text)} is over {limits.NAME_LENGTH} characters or {limits.THINGS:,} charges."
        )
    thing = Thing(found["name"], number, int(found["left"]) if found["left"] else None)
    return _one_by_one(thing._replace(number=2).so_many(1) if numbers and number == 1 else thing)


def _one_by_one(thing: Thing) -> Thing:
    """A quiver of 20 arrows is 20 arrows, and a week's rations are 7 rations."""
    quiver, food = _QUIVER.fullmatch(thing.name), _FOOD_FOR.fullmatch(thing.name)
    if quiver and _SUPPLIES.search(quiver[2]):
        name, each = quiver[2], int(quiver[1])
    elif food:
        name = food["what"] or food["rations"]
        each = int(food["number"] or 1) * (7 if (food["unit"] or food["each"]).lower() == "week" else 1)
    else:
        return thing
    return Thing(name, 2).so_many(min(limits.THINGS, thing.number * each) or 1)


def is_uncounted(thing: Thing) -> bool:
    """Whether it is such as `arrows`, with no number."""
    return thing.number == 1 and bool(_SUPPLIES.search(thing.name))


def read_thing(raw: object) -> str:
    parse_thing(text := plain_text(raw, 2 * limits.NAME_LENGTH + 60))
    return text


def split_things(text: str) -> list[str]:
    """At commas and semicolons, but not in a number or brackets, nor before `+3 vs undead` or `cursed`."""
    goes_on = r" ?(?:\+[0-9]+ (?:vs|versus|against)\b|(?:cursed|flaming) ?(?:[,;(]|$))"
    parts = re.split(rf"(?i)(?:;|(?<![0-9]),|,(?![0-9]{{3}}\b))(?!{goes_on})(?![^(]*\))", text)
    return [part.strip() for part in parts if part.strip()]


def read_gear(raw: object) -> tuple[str, ...]:
    items = split_things(plain_text(raw, limits.TEXT_LENGTH)) if isinstance(raw, str) else raw
    return tuple(map(read_thing, items_of(items)))


def charges_of(rules: Rulebook, power: Power) -> str:
    return power.charges or rules.game.usual_charges


def has_charges(rules: Rulebook, power: Power | None) -> bool:
    return bool(power and charges_of(rules, power) not in ("0", "1"))


def recognised(rules: Rulebook, thing: Thing) -> Thing:
    """Under the name that the rules know it by."""
    if power := rules.find_thing(thing.name):
        # As among powers, the number in `12 Wand of Cold` is its charges. `2 Wands of Cold` is two.
        if (
            has_charges(rules, power)
            and thing.left is None
            and thing.number > 1
            and singular(thing.name) == thing.name
        ):
            return thing._replace(name=power.name, number=1, left=thing.number)
        return thing._replace(name=power.name)
    if (plus := PLUS.search(thing.name)) and place_by_words(rules, sort_words(thing.name)):
        before, after = thing.name[: plus.start()].rstrip(" ,"), thing.name[plus.end() :]
        name = f"{before} {plus[1]}{after}" if before else f"{after.strip()} {plus[1]}"
        thing = thing._replace(name=name[0].upper() + name[1:])
    if "," in thing.name or ";" in thing.name:
        return _with_its_remarks_in_brackets(rules, thing)
    return thing


def _with_its_remarks_in_brackets(rules: Rulebook, thing: Thing) -> Thing:
    """`Hat, which talks` becomes `Hat (which talks)`, or a list that held it would be read as two things."""
    parts = split_things(thing.name)
    if len(parts) < 2:
        return thing
    name, *remarks = parts
    name = name.replace("(", "") if name.count("(") > name.count(")") else name
    remark = re.sub(r"[()]", "", ", ".join(remarks))
    whole = f"{name} ({remark})"
    one = parse_thing(whole if len(whole) <= limits.NAME_LENGTH else f"{whole[: limits.NAME_LENGTH - 1]})")
    left = one.left if thing.left is None else thing.left
    thing = thing._replace(name=one.name, number=thing.number * one.number, left=left)
    power = rules.find_thing(thing.name)
    return thing._replace(name=power.name) if power else thing


def with_more(gear: Iterable[Thing], more: Iterable[Thing]) -> tuple[Thing, ...]:
    """Like things are counted together. A number below zero takes some away."""
    held: dict[tuple[str, int | None, str, bool, str], Thing] = {}
    for thing in (*gear, *more):
        same = held.get(sort := (thing.key, thing.left, thing.known_as, thing.identified, thing.room))
        held[sort] = same.so_many(same.number + thing.number) if same else thing
    return tuple(thing for thing in held.values() if thing.number > 0)


def without(gear: Iterable[Thing], things: Iterable[Thing]) -> tuple[Thing, ...]:
    return with_more(gear, (thing._replace(number=-thing.number) for thing in things))


def things_in(rules: Rulebook, texts: Iterable[str]) -> tuple[Thing, ...]:
    return with_more((), (recognised(rules, parse_thing(text)) for text in texts))


def thing_text(rules: Rulebook, thing: Thing) -> str:
    """For the GM's screen."""
    if thing.room:
        return f"{thing_text(rules, thing._replace(room=''))} (in room {thing.room})"
    if thing.known_as:
        return f"{thing_text(rules, thing._replace(known_as=''))} (known as {thing.known_as})"
    text = thing.name if thing.number == 1 else f"{thing.name} ×{thing.number:,}"
    if thing.left is None:
        return text
    if (power := rules.find_thing(thing.name)) and power.burns:
        return f"{text} ({plural(thing.left, 'minute') if thing.left else 'empty'})"
    return f"{text} ({plural(thing.left, 'charge')})"


def things_text(rules: Rulebook, things: Iterable[Thing]) -> str:
    return listed(thing_text(rules, thing) for thing in things)


def words_of(name: str) -> tuple[str, ...]:
    """A name's words, each as a keyword in the singular."""
    return tuple(keyword(singular(word)) for word in re.findall(r"[^\W\d]+", name))


def sort_words(name: str) -> tuple[str, ...]:
    """Those before any `of`, so that an Amulet of the Sword is no sword."""
    head = re.split(r"(?i) of | vs\.? | versus | against |[(,]", name)[0]
    return words_of(head)


def place_by_words(rules: Rulebook, words: Iterable[str]) -> Place | None:
    """Where a thing with one of these words in its name is held or worn."""
    known, words = rules.game.common_gear["arms"], set(words)
    return next((place for place in get_args(Place) if not words.isdisjoint(known[place])), None)


def has_a_plus(name: str) -> bool:
    return bool(PLUS.search(name))


def like_name(rules: Rulebook, thing: Thing) -> str:
    """The name of the arms that it counts as, or else its own."""
    power = rules.find_thing(thing.name)
    return power.counts_as if power and power.counts_as else thing.name


def things_called(rules: Rulebook, gear: Sequence[Thing], name: str, whole_name: bool = False) -> list[Thing]:
    """Those of that name, or else of the one name that begins with it or holds it."""
    typed = keyword(name)
    if not typed:
        return []
    wanted = recognised(rules, Thing(name))
    if (found := [thing for thing in gear if thing.key == wanted.key]) or whole_name:
        return found
    found = [thing for thing in gear if keyword(thing.name).startswith(typed)]
    found = found or [thing for thing in gear if typed in keyword(thing.name)]
    if len(names := dict.fromkeys(thing.name for thing in found)) > 1:
        raise AffrayError(f"{in_quotes(name)} could be {listed(names)}. Say which.")
    return found
