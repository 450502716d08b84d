"""The grammar of a sentence or a field that can be read in only one way.

    sentence = [label ":"] phrase {joiner phrase} ["."]

A phrase is one in which every word has its part: a count and a known name, a sum, a known thing, or a stat
line with nothing left over. A single other word in the sentence makes all of its phrases proposals.
"""

import re
from collections.abc import Iterator

from affray.rules.model.dungeon.places import ContentKind
from affray.saves.readers.keys.passage import STOPS, Finding, Passage

MONSTER_LABELS = frozenset(
    ("monster", "monsters", "encounter", "creature", "creatures", "occupants", "inhabitants", "foes")
)
LOOT_LABELS = frozenset(("treasure", "loot", "gear", "items"))
_JOINERS = (",", ";", "and", "&", "plus")
_ABBREVIATIONS = ("p", "pp", "no", "lvl", "approx", "ca", "max", "min", "avg", "vs", "cf")
_BULLET = re.compile(r"[ \t>]*(?:[-*+•]|[0-9]{1,2}[.)]) ")


def label_of(passage: Passage, index: int) -> str:
    """The label that opens this word's sentence, as in `Treasure:`."""
    first = passage.sentence_start(index)
    word = passage.at(first)
    if passage.at(first + 1) == ":" and (word in MONSTER_LABELS or word in LOOT_LABELS):
        return word
    return ""


def _kinds_under(label: str) -> tuple[ContentKind, ...]:
    if label in MONSTER_LABELS:
        return ("monsters",)
    if label in LOOT_LABELS:
        return ("treasure", "thing")
    return ("monsters", "treasure", "thing")


def _goes_on_from_above(passage: Passage, start: int) -> bool:
    """Whether its line may finish a sentence, as under `If the gong sounds:` or `The ledger lists`."""
    line_start = passage.plain.rfind("\n", 0, start) + 1
    if line_start <= passage.title_end + 1 or re.search(r"[^\W\d]", passage.plain[line_start:start]):
        return False
    above = passage.source[max(passage.title_end, line_start - 2_000) : line_start - 1].split("\n")
    if _BULLET.match(passage.source, line_start):
        indent = len(passage.source[line_start:start]) - len(passage.source[line_start:start].lstrip())
        while above and (not above[-1].strip() or _BULLET.match(above[-1], indent)):
            above.pop()
    elif not above[-1].strip():
        above = [line for line in above if line.rstrip(" *_").endswith(":") and line in above[-2:]]
    lead = above[-1].strip(" \t*_#>-").lower() if above else ""
    if not lead or lead.rstrip(":* ") in MONSTER_LABELS | LOOT_LABELS:
        return False
    return lead.endswith((":", ",")) or (lead[-1].isalpha() and not passage.is_marked(line_start - 2))


def _ends_sentence(passage: Passage, index: int) -> bool:
    """The point of `60 s.p. in arrears` doesn't."""
    if passage.at(index) not in (".", "!"):
        return False
    if index + 1 >= len(passage.words):
        return True
    gap = passage.plain[passage.words[index].start : passage.words[index + 1].start]
    return "\n" in gap or not passage.written(index + 1, index + 1)[:1].islower()


def _opens_sentence(passage: Passage, index: int) -> bool:
    """The number in `See p. 12` doesn't, but one after `60 s.p.` does."""
    if passage.at(index - 1) not in STOPS:
        return False
    if passage.at(index - 2) not in _ABBREVIATIONS or passage.is_marked(passage.words[index - 2].start):
        return True
    return "\n" in passage.plain[passage.words[index - 2].end : passage.words[index].start]


def _phrases(passage: Passage, first: int, by_first_word: dict[int, Finding]) -> tuple[list[Finding], int]:
    """Those of the sentence that begins at this word, if it is exact, and where reading stopped."""
    label = label_of(passage, first)
    index, phrases = first + 2 * bool(label), list[Finding]()
    while index in by_first_word:
        phrase = by_first_word[index]
        index = passage.index_at(phrase.end)
        while passage.at(index) == ")":
            index += 1
        is_plain = phrase.is_plain or (phrase.is_plain_under_a_label and bool(label))
        if not is_plain or phrase.objection or phrase.caution or phrase.kind not in _kinds_under(label):
            break
        phrases.append(phrase)
        if _ends_sentence(passage, index):
            return phrases, index
        if passage.at(index) not in _JOINERS:
            break
        index += 1 + (passage.texts[index : index + 2] == [",", "and"])
    return [], index


def exact_findings(passage: Passage) -> Iterator[Finding]:
    """The findings whose whole sentence the grammar consumes."""
    by_first_word = {passage.index_at(finding.start): finding for finding in passage.findings}
    reached = 0
    for index in sorted(by_first_word):
        first = index - 2 if passage.at(index - 1) == ":" and label_of(passage, index) else index
        if index < reached or not _opens_sentence(passage, first):
            continue
        phrases, reached = _phrases(passage, first, by_first_word)
        if phrases and not _goes_on_from_above(passage, passage.words[first].start):
            yield from phrases
