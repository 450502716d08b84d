"""What is left of a passage when all that the game knows has been read: unused figures, and strangers."""

import re
from functools import lru_cache

from affray.rules.english import GROUPS, singular
from affray.saves.readers.keys import words
from affray.saves.readers.keys.counts import count_after, count_ending_at
from affray.saves.readers.keys.exact import MONSTER_LABELS
from affray.saves.readers.keys.monsters import HIT_POINTS, LIST, NO_FIGURES, ends_phrase
from affray.saves.readers.keys.objections import GUARDED
from affray.saves.readers.keys.passage import Finding, Passage

_STAT_LABELS = ("ac", "hd")
_NOTHING = ("none", "no", "nothing", "nil", "empty", ".")
_LOOSE_POINTS = re.compile(rf"(?i)\b(?:(?:{HIT_POINTS})[ :]*{LIST}|{LIST} ?(?:{HIT_POINTS})(?!\w))")
_WOUNDING = re.compile(r"damage|dmg|(?:heal|cur|restor|regain|regenerat|los|tak|deal|drain|inflict|cost)\w*")
_EMBED = re.compile(r"!\[\[[^\]\n]{1,200}\]\]")
# One stray byte makes a UTF-8 file pass for Windows-1252, in which a dash is â€“ and an accent such as Ã©.
DAMAGED = re.compile("\ufffd|â[€ˆ]|[ÂÃ][\xa0-\xbf—]")
_NAME = re.compile(r"\b[A-Z][a-z]+(?: [A-Z][a-z]+){0,2}(?= +(?:is|[a-z]+s)\b| *, an? )")
_ARTICLES = ("a", "an", "the", "their", "several", "some", "many")
_NO_CREATURES = words.SCENERY | words.MEASURES | words.CONTAINERS
_LONGEST_PHRASE = 4  # words


@lru_cache(maxsize=32_768)
def _may_open_something(word: str) -> bool:
    return word in ("(", "x", "by", *_ARTICLES, *GROUPS, *MONSTER_LABELS, *_STAT_LABELS) or words.is_number(
        word
    )


def _flag_labelled(passage: Passage, label: int) -> None:
    """After `Monsters:`, every item should have been understood."""
    if passage.at(label + 1) != ":" or passage.at(label + 2) in _NOTHING:
        return
    last = min(passage.sentence_end(label + 1), label + 2 + len(passage.after(label + 1, 8)) - 1)
    if last > label + 1 and all(map(passage.is_free, range(label + 2, last + 1))):
        counted = count_after(passage, last)
        passage.flag_words(label + 2, counted[1] if counted else last, NO_FIGURES)
    for index in range(label + 3, passage.sentence_end(label + 1)):
        opens_an_item = passage.at(index - 1) in (",", ";", "and") and passage.is_free(index)
        if opens_an_item and passage.at(index) in ("1", "one", "a", "an"):  # larger counts are proposed later
            last = _phrase_end(passage, index)
            if last > index:
                passage.flag_words(index, last, NO_FIGURES)


def _propose_stranger(passage: Passage, first: int, noun: int, last: int, count: str) -> None:
    line = f"{count} {singular(passage.written(noun, last))}"
    start, end = passage.words[first].start, passage.words[last].end
    passage.add(Finding("monsters", line, start, end, None, NO_FIGURES))


def _counted_after(passage: Passage, index: int) -> None:
    """As in `Sprites (10)`."""
    word = passage.at(index)
    if word[0].isalpha() and word not in _NO_CREATURES and passage.is_free(index):
        after = count_after(passage, index)
        if after and passage.written(index, index)[0].isupper():
            _propose_stranger(passage, index, index, index, after[0])


def _phrase_end(passage: Passage, opening: int) -> int:
    last = opening
    while last - opening < _LONGEST_PHRASE and passage.is_free(last + 1):
        following = passage.at(last + 1)
        is_plural = passage.at(last) != singular(passage.at(last)) and not passage.at(last).endswith("us")
        if ends_phrase(following) or (last > opening and (following in words.VERBS or is_plural)):
            break
        last += 1
    return last


def _acts(passage: Passage, last: int) -> bool:
    """Whether the phrase that ends at this word does what a creature does."""
    verb = passage.at(last + 1 + (passage.at(last + 1) in ("will", "who", "which", "that")))
    if verb in words.DEEDS or verb.removesuffix("ing") in words.DEEDS:
        return True
    return verb in words.VERBS and passage.at(last + 2) == "here"


def _counted_stranger(passage: Passage, count: tuple[str, int], noun: int, last: int) -> None:
    number, first = count
    is_plural = passage.at(last).endswith(("s", "men"))
    if number != "1" and _acts(passage, last) and passage.at(last + 1) not in words.VERBS - words.DEEDS:
        passage.flag_words(first, last, NO_FIGURES)
    elif "d" in number or _acts(passage, last) or passage.written(last, last)[0].isupper():
        _propose_stranger(passage, first, noun, last, number)
    elif (is_plural and number != "1") or passage.at(first - 1) == ".":
        start, end = passage.words[first].start, passage.words[last].end
        line = f"{number} {singular(passage.written(noun, last))}"
        passage.add(Finding("thing", line, start, end, None, "It is counted, but the game doesn't know it."))


def _is_a_name(passage: Passage, index: int) -> bool:
    is_a_word = passage.is_free(index) and passage.at(index) not in words.SMALL
    return is_a_word and passage.written(index, index)[:1].isupper()


def _stranger(passage: Passage, index: int, has_monsters: bool) -> None:
    """An unknown noun is passed over, unless it is counted, stands out or acts as a creature does."""
    word = passage.texts[index]
    opening = index + (word in GROUPS and passage.at(index + 1) == "of")
    last = _phrase_end(passage, opening)
    phrase = passage.texts[opening + 1 : last + 1]
    if not phrase or phrase[0] in words.MEASURES or phrase[0] in GROUPS or words.is_number(phrase[0]):
        return
    if phrase[-1] in _NO_CREATURES or len(phrase[-1]) == 1 or phrase[0] in words.VERBS - words.ROLES:
        return
    if word not in _ARTICLES:
        count = count_ending_at(passage, opening)
        if count and count[0]:
            _counted_stranger(passage, count, opening + 1, last)
        return
    if word == "the":
        is_likely = passage.at(last + 1) in words.DEEDS and not has_monsters
    else:
        stands_out = passage.is_emphasised(index + 1, last) or passage.written(last, last)[0].isupper()
        is_a_noun = not phrase[-1].endswith(("ing", "ness", "ed"))
        is_a_leader = phrase[-1] in words.ROLES and not passage.is_marked(passage.words[last].end + 1)
        is_likely = _acts(passage, last) or (stands_out and is_a_noun) or is_a_leader
    if is_likely and word == "the" and _is_a_name(passage, index - 1) and _is_a_name(passage, index + 1):
        _propose_stranger(passage, index - 1, index - 1, last, "1")  # as in Grak the Bold
    elif is_likely:
        _propose_stranger(passage, index, index + 1, last, "1")


def _guardian(passage: Passage, by: int) -> None:
    """Whatever follows `guarded by`."""
    opening = by + (passage.at(by + 1) in _ARTICLES)
    last = _phrase_end(passage, opening)
    if passage.at(by - 1) in GUARDED and last > opening and passage.at(last) not in _NO_CREATURES:
        _propose_stranger(passage, by + 1, opening + 1, last, "1")


def _propose_someone(passage: Passage) -> None:
    """The first name that is or does something, as in `Brother Anselm is chained here`."""
    for found in _NAME.finditer(passage.plain, passage.title_end):
        first, last = passage.index_at(found.start()), passage.index_at(found.end()) - 1
        if passage.at(first) in words.SMALL or passage.is_claimed(*found.span()):
            continue
        verb = passage.at(last + 1)
        is_a_full_name = last > first or passage.is_emphasised(first, last)
        if (verb in words.DEEDS and verb.endswith("s")) or (verb in ("is", ",") and is_a_full_name):
            _propose_stranger(passage, first, first, last, "1")
            return


def _flag_loose_points(passage: Passage) -> None:
    """Hit points that stand apart from a name, as in `3 orcs sit here (hp 4, 5, 6)`."""
    for found in _LOOSE_POINTS.finditer(passage.plain):
        first, last = passage.index_at(found.start()), passage.index_at(found.end()) - 1
        near = (*passage.before(first)[-4:], *passage.after(last, 2))
        if not passage.is_claimed(*found.span()) and not any(map(_WOUNDING.fullmatch, near)):
            passage.flag_words(
                first, last, "These hit points follow no monster's name, so they are not used."
            )


def _flag_stat_label(passage: Passage, index: int) -> None:
    figure = index + 1 + (passage.at(index + 1) == ":")
    if passage.at(figure)[0].isdigit():
        passage.flag_words(index, figure, "It is in no monster's stat line, which needs two figures.")
    elif passage.at(index - 1).isdigit() and passage.is_free(index - 1):
        passage.flag_words(index - 1, index, "It is in no monster's stat line, which needs two figures.")


def flag_embeds(passage: Passage) -> None:
    """A note that is embedded, and whose text was not put in its place, may hold anything."""
    for found in _EMBED.finditer(passage.source):
        passage.flag(*found.span(), "The note that it embeds was not read.")


def flag_damaged_words(passage: Passage) -> None:
    """A word with a damaged character is left unread, so that a garbled range is not taken for its end."""
    if DAMAGED.search(passage.source):
        for word in re.finditer(r"[^ \t\n]+", passage.source):
            if DAMAGED.search(word[0]):
                passage.flag(*word.span(), "It has a damaged character.")


def read_leftovers(passage: Passage) -> None:
    """Flag the figures that went unused, and propose, unticked, whatever may be an unknown creature."""
    has_monsters = any(finding.kind == "monsters" for finding in passage.findings)
    _flag_loose_points(passage)
    for index in passage.free_among(_may_open_something):
        word = passage.texts[index]
        if word in MONSTER_LABELS:
            _flag_labelled(passage, index)
        elif word in ("(", "x"):
            _counted_after(passage, index - 1)
        elif word == "by":
            _guardian(passage, index)
        elif word in _STAT_LABELS:
            _flag_stat_label(passage, index)
        else:
            _stranger(passage, index, has_monsters)
    if not any(finding.kind == "monsters" for finding in passage.findings):
        _propose_someone(passage)
