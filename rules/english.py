"""English nouns and numbers: one and several, and how many in words."""

import re
from functools import lru_cache


def _pairs(text: str) -> tuple[tuple[str, str], ...]:
    words = text.split()
    return tuple(zip(words[::2], words[1::2], strict=True))


# Each singular is followed by its plural. These count only as whole words: a chalice is no kind of louse.
_WORDS = _pairs("louse lice  mouse mice  ox oxen  pie pies  tie ties  gas gases  lens lenses  omen omens")
# These count as endings too, as in werewolf. The first that fits is used, so the most general come last.
_ENDINGS = _pairs(
    """
    child children  foot feet  goose geese  tooth teeth  cyclops cyclopes  larva larvae
    human humans  shaman shamans  talisman talismans  caiman caimans  specimen specimens  man men
    wolf wolves  elf elves  dwarf dwarves  thief thieves  staff staves  knife knives  wife wives
    half halves  calf calves  loaf loaves  leaf leaves  sheaf sheaves  hoof hooves  scarf scarves
    zombie zombies  pixie pixies  nixie nixies  brownie brownies  genie genies  faerie faeries
    kelpie kelpies  selkie selkies  valkyrie valkyries  magpie magpies
    fungus fungi  cactus cacti  cubus cubi  unculus unculi  pegasus pegasi  magus magi
    octopus octopuses  potamus potamuses  saurus sauruses  lotus lotuses  mantis mantises
    hero heroes  topaz topazes  axe axes  ay ays  ey eys  oy oys  uy uys
    y ies  ss sses  ch ches  sh shes  x xes
    """
)
# Plurals that a GM may write for a word which the lists above don't foresee.
_LIKELY_ENDINGS = (("", "s"), ("", "es"), *_pairs("f ves  us i  a ae"))
_ANY_ENDING = (*_LIKELY_ENDINGS, *_ENDINGS, *_WORDS)


def _head_and_rest(name: str) -> tuple[str, str]:
    """The part that changes with the number, and then any ` of healing`."""
    head = re.split("(?i) of ", name, maxsplit=1)[0]
    return head, name[len(head) :]


def _known_ending(head: str) -> tuple[str, str] | None:
    """The singular and plural of the listed ending that it has, in either form."""
    lower = head.lower()
    last_word = re.split(r"[ -]", lower)[-1]
    for pair in _WORDS:
        if last_word in pair:
            return pair
    return next((pair for pair in _ENDINGS if lower.endswith(pair)), None)


def _with_ending(head: str, old: str, new: str) -> str:
    """The letters that both endings share keep their case."""
    while old and new and old[0] == new[0]:
        old, new = old[1:], new[1:]
    return head[: len(head) - len(old)] + (new.upper() if head.isupper() else new)


@lru_cache(maxsize=4096)
def singular(name: str) -> str:
    """`Wolves` is Wolf, and `potions of healing` is potion of healing. A singular stays as it is."""
    head, rest = _head_and_rest(name)
    if ending := _known_ending(head):
        one, several = ending
        return _with_ending(head, several, one) + rest if head.lower().endswith(several) else name
    return re.sub(r"(?i)(?<=\w)s$", "", head) + rest


@lru_cache(maxsize=4096)
def plural_of(name: str) -> str:
    """`Wolf` is Wolves. A plural stays as it is, and so do a name with accents and an abbreviation."""
    head, rest = _head_and_rest(name)
    if not (head.isascii() and head[-1:].islower()) or singular(head) != head:
        return name
    one, several = _known_ending(head) or ("", "s")
    return _with_ending(head, one, several) + rest


@lru_cache(maxsize=4096)
def plurals(word: str) -> tuple[str, ...]:
    """Every plural that a word in small letters might have. The wrong ones are no words, so do no harm."""
    return tuple(word.removesuffix(one) + several for one, several in _ANY_ENDING if word.endswith(one))


@lru_cache(maxsize=4096)
def singulars(word: str) -> tuple[str, ...]:
    """The word itself, and then every singular that it might have."""
    return word, *(word.removesuffix(several) + one for one, several in _ANY_ENDING if word.endswith(several))


_UNITS = "one|two|three|four|five|six|seven|eight|nine"
_TEENS = "ten|eleven|twelve|thirteen|fourteen|fifteen|sixteen|seventeen|eighteen|nineteen"
_TENS = "twenty|thirty|forty|fifty|sixty|seventy|eighty|ninety"
ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")
NUMBERS = {
    **{word: number for number, word in enumerate(f"{_UNITS}|{_TEENS}".split("|"), 1)},
    **{word: 10 * tens for tens, word in enumerate(_TENS.split("|"), 2)},
}
GROUPS = {
    "pair": 2,
    "pairs": 2,
    "couple": 2,
    "brace": 2,
    "trio": 3,
    "dozen": 12,
    "score": 20,
    "hundred": 100,
    "thousand": 1000,
}
_SMALL = rf"(?:{_TENS})(?:[-\s](?:{_UNITS})\b)?|{_TEENS}|{_UNITS}"
_AND_SMALL = rf"(?: (?:and )?(?:{_SMALL})\b)?"
_GROUP = (
    rf"thousand(?: (?:{_UNITS}) hundred)?{_AND_SMALL}|hundred{_AND_SMALL}|score and (?:{_SMALL})\b"
    rf"|(?:{'|'.join(GROUPS)})(?: of\b)?"
)
# A pattern. A bare "Hundred" or "Score" is likelier to be part of a name.
IN_WORDS = rf"(?:a )?half[-\s](?:a[-\s])?dozen|(?:a|[0-9]{{1,2}}|{_SMALL}) (?:{_GROUP})|pair of|{_SMALL}"


def number_of(word: str) -> int | None:
    """Of one word, such as `six` or `twenty-four`."""
    tens, _, units = word.partition("-")
    if not units:
        return NUMBERS.get(word)
    if NUMBERS.get(tens, 0) >= 20 and NUMBERS.get(units, 10) < 10:
        return NUMBERS[tens] + NUMBERS[units]
    return None


def in_figures(count: str) -> str:
    """What `IN_WORDS` has matched, in digits. Digits and dice stay as they are."""
    words = re.split(r"[-\s]+", count.lower())
    if not any(word in NUMBERS or word in GROUPS for word in words):
        return count.lower()
    thousands = rest = 0
    for word in words:
        if word == "thousand":
            thousands, rest = (rest or 1) * GROUPS[word], 0
        elif word in GROUPS:
            rest = (rest or 1) * GROUPS[word]
        else:
            rest += int(word) if word.isdigit() else NUMBERS.get(word, 0)
    total = thousands + rest
    return str(total // 2 if "half" in words else total)
