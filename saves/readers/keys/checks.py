"""Finding a key's own rule for wandering checks in its prose. It is only ever a guess."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from affray.rules.delve.check_rules import laid_over, rules_in
from affray.rules.errors import AffrayError
from affray.rules.model.dungeon.checks import CheckRule
from affray.rules.model.dungeon.places import Room
from affray.saves.readers.keys.lines import level_begun_by, lines_of

_ON_THE_TOPIC = re.compile(
    r"(?i)wander(?:ing|ers)|random encounter|encounter (?:check|roll)|for (?:an? )?(?:encounter|monster)"
)
_A_HEADING_OF_IT = re.compile(r"(?i)wander|encounter")
_OPENS_WITH_IT = re.compile(r"(?i)(?:wandering|random encounter|check for wandering)")
_CHECKS = re.compile(r"(?i)\b(?:check|roll|encounter|wander)|^\W*(?:[0-9]|every|each)|\bchance\W*$")
_ELSEWHERE = re.compile(
    r"(?i)\b(?:day|daily|night|hex|outdoors?|wilderness|road|if|when|while|unless|whenever)\b"
)
_THIS_PLACE = re.compile(r"(?i)\b(?:here|this (?:room|area|cave|chamber))\b")
_A_ROW = re.compile(r"\s*(?:\||[0-9]+(?:[-–][0-9]+)?[.):\s](?!\s*(?:in|on)\b))")
_LONGEST = 300  # characters in a sentence that is a rule
_NEAR = 3  # paragraphs after a heading about wanderers


class KeyChecks(NamedTuple):
    rules: tuple[CheckRule, ...] = ()
    sentences: tuple[str, ...] = ()  # that they came from


def _paragraphs(text: str) -> Iterator[tuple[str, int, bool]]:
    """Each paragraph, with the dungeon level that it stands under and whether it is about wanderers."""
    words: list[str] = []
    depth = near = 0
    for line in lines_of(f"{text}\n\n"):
        level = level_begun_by(line)
        is_row = bool(_A_ROW.match(line.text))
        if line.is_blank or line.is_title or line.is_bullet or is_row or level is not None:
            if words:
                yield " ".join(words), depth, near > 0
                words, near = [], near - 1
            if level is not None:
                depth = level
            if line.is_title and not is_row:
                if _A_HEADING_OF_IT.search(line.plain):
                    near = _NEAR
                elif line.heading or level is not None:
                    near = 0
            elif is_row:
                near = 0
        if not line.is_blank:
            words += re.sub("[*_`#>]", "", line.text).split()
        if line.is_title and words:
            yield " ".join(words), depth, near > 0 and not is_row
            words = []


def checks_in(text: str, rooms: Sequence[Room]) -> KeyChecks:
    """The rules that the key gives outside its rooms. For each level, the first word on a point stands."""
    if not _A_HEADING_OF_IT.search(text) and not _ON_THE_TOPIC.search(text):
        return KeyChecks()
    in_rooms = " ".join(re.sub("[*_`#>]", "", " ".join(room.text for room in rooms)).split())
    by_depth: dict[int, CheckRule] = {}
    sentences: dict[str, None] = {}
    for paragraph, depth, is_about_it in _paragraphs(text):
        if not (is_about_it or _ON_THE_TOPIC.search(paragraph)):
            continue
        # A rule that comes after the last room may have been taken for part of it.
        stands_apart = _OPENS_WITH_IT.match(paragraph) and not _THIS_PLACE.search(paragraph)
        follows_a_rule = False
        for sentence in re.split(r"(?<=[.!;]) ", paragraph):
            is_about_it = is_about_it or bool(_ON_THE_TOPIC.search(sentence))
            goes_on = follows_a_rule and "level" in sentence.lower()
            if not is_about_it or len(sentence) > _LONGEST or _ELSEWHERE.search(sentence):
                continue
            with suppress(AffrayError):  # figures that make no rule are no guess either
                rules = rules_in(sentence, depth) if goes_on or _CHECKS.search(sentence) else []
                if rules and (stands_apart or sentence not in in_rooms):
                    for rule in rules:
                        by_depth[rule.depth] = laid_over(by_depth.get(rule.depth, rule), rule)
                    depth, follows_a_rule = rules[-1].depth, True
                    sentences[sentence] = None
    return KeyChecks(tuple(by_depth[depth] for depth in sorted(by_depth)), tuple(sentences))
