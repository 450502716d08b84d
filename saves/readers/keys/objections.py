"""Why something that a room's prose names may not be there. It only leaves a proposal unticked."""

import re

from affray.saves.readers.keys import words
from affray.saves.readers.keys.passage import Passage

UNSURE = "It may or may not be here."
MENTION = "It seems only to be mentioned."
ELSEWHERE = "It seems to be in another room."
_ODDS = re.compile(r"[0-9]%|[0-9] (?:- )?in (?:- )?[0-9]")
GUARDED = ("guarded", "led", "occupied", "inhabited", "held", "accompanied", "attended", "watched", "manned")
_NOT_PRESENT = ("for", "against", "from", "than", "as", "into", "or", "no", "not", "takes", "needs")


def _clause_before(passage: Passage, first: int) -> list[str]:
    before = passage.before(first)
    while ";" in before:
        del before[: before.index(";") + 1]
    return before


def _is_hedged(passage: Passage, first: int, last: int) -> bool:
    before = _clause_before(passage, first)
    if not words.HEDGES.isdisjoint(before) or _ODDS.search(" ".join(before)):
        return True
    return not words.GONE.isdisjoint(passage.after(last, 4))


def _lists_the_lifeless(passage: Passage, first: int) -> bool:
    """As in `Three statues: an ogre, a troll and a goblin`. A room's title begins no such list."""
    start = max(passage.sentence_start(first), passage.index_at(passage.title_end))
    before = passage.texts[start:first]
    opening = max((index for index, word in enumerate(before) if word in (":", "(")), default=0)
    return ")" not in before[opening:] and not words.LIFELESS.isdisjoint(before[:opening])


def against_monsters(passage: Passage, first: int, last: int) -> str:
    """The objection to the monsters that these words count and name, if there is one."""
    opening = first - (passage.at(first - 1) in ("the", "some"))
    previous, earlier = passage.at(opening - 1), passage.at(opening - 2)
    if passage.is_elsewhere(first, last):
        return ELSEWHERE
    if previous == "of" and earlier not in (*words.BANDS, "most", "all", "each", "lair", "home"):
        return MENTION
    if previous in _NOT_PRESENT or (previous == "by" and earlier not in GUARDED):
        return MENTION
    if not words.LIFELESS.isdisjoint(passage.texts[max(0, opening - 1) : last]) or _lists_the_lifeless(
        passage, first
    ):
        return MENTION
    aside = [word for word in passage.texts[last + 1 : last + 4] if word not in (",", "(", "all", "both")]
    if _is_hedged(passage, first, last) or not words.GONE.isdisjoint(aside[:1]):
        return UNSURE
    if passage.at(last + 1) in ("once", "were", "was") or "if" in passage.after(last, 4):
        return UNSURE
    return ""


def against_loot(passage: Passage, first: int, last: int) -> str:
    """The objection to the sum or the thing that these words name, if there is one."""
    before, after = _clause_before(passage, first), passage.after(last, 2)
    if not words.PRICES.isdisjoint((*before, *after)) or before[-1:] == ["for"] or after[:1] == ["per"]:
        return "It looks like a price."
    if passage.is_elsewhere(first, last):
        return ELSEWHERE
    # "If the altar is searched, 50 gp are found" puts them in the room, so few hedges count here.
    hedges = words.HEDGES.intersection(before) & {"chance", "claims", "rumor", "rumour", "says", "tells"}
    is_denied = not {"no", "stole", "fake", "lost"}.isdisjoint(before[-3:])
    if hedges or is_denied or not words.GONE.isdisjoint(set(passage.after(last, 4)) - {"left", "dead"}):
        return UNSURE
    return ""
