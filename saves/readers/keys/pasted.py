"""Text as its author wrote it, without what printing added: page numbers, headers, hyphens and ligatures."""

import re
import unicodedata
from collections import Counter
from itertools import pairwise

from affray.rules.english import number_of
from affray.saves.readers.keys.words import PLACES

_LIGATURE = re.compile("[\ufb00-\ufb06]")
_SOFT_HYPHEN = re.compile(r"\xad(?: *\n *)?")
_BROKEN_WORD = re.compile(r"(?<![^\W_])([^\W_]{1,40})[-\u2010\u2011] *\n *([^\W_]+)")
_LONE_NUMBER = re.compile(r" *([0-9]{1,3}) *")
_PAGE_LABEL = re.compile(
    r"(?i) *(?:(?:page|pg\.?|p\.) ?[0-9]{1,3}(?: ?(?:of|/) ?[0-9]{1,3})?|([-–—~]) ?[0-9]{1,3} ?\1) *"
)
# However often these stand at the edge of a page, they are the key's own words.
_CONTENT = re.compile(
    rf"(?i)^\W*(?:[0-9]+\w?[.):]|(?:{PLACES}) #?[0-9])|\b(?:ac|hd|hp|[gsce]p)\b|[.!?:]$|^[^\w]*$|^ *\|"
)
_EDGE_LINES = 3  # at the top or the foot of a page
_SHORTEST_PAGE = 12  # lines
_LONGEST_HEADER = 80  # characters


def _filled(lines: list[str], first: int, end: int) -> list[int]:
    return [place for place in range(max(0, first), min(end, len(lines))) if lines[place].strip()]


def _without_figures(line: str) -> str:
    """What a running header has in common from page to page."""
    return re.sub(r"^[0-9]+\b|(?<!level )\b[0-9]+$", "", " ".join(line.lower().split())).strip()


def _is_page_number(line: str) -> bool:
    return bool(_LONE_NUMBER.fullmatch(line) or _PAGE_LABEL.fullmatch(line))


def _numbers_by_form_feeds(lines: list[str], breaks: list[int]) -> set[int]:
    found = set()
    for first, end in pairwise([0, *breaks, len(lines)]):
        filled = _filled(lines, first, end)
        edges = [*filled[-1:], *filled[:1], *filled[-2:-1], *filled[1:2]]
        # A page has one number. Any other lone number is a row's roll.
        found.update([place for place in edges if _is_page_number(lines[place])][:1])
    return found


def _interrupts_a_sentence(lines: list[str], place: int) -> bool:
    above, below = _filled(lines, place - 3, place), _filled(lines, place + 1, place + 4)
    if not above or not below:
        return False
    last_word = lines[above[-1]].split()[-1].lower()
    if not (last_word[-1].isalnum() and lines[below[0]].lstrip()[0].islower()):
        return False
    follows_a_count = last_word.isdigit() or number_of(last_word) is not None
    stands_apart = above[-1] < place - 1 and below[0] > place + 1
    return len(lines[above[-1]].split()) > 2 and (follows_a_count or stands_apart)


def _numbers_in_running_text(lines: list[str]) -> set[int]:
    """Lone numbers that break into a sentence, or that count up a page apart."""
    found = {place for place, line in enumerate(lines) if _PAGE_LABEL.fullmatch(line)}
    lone = {place: int(line) for place, line in enumerate(lines) if _LONE_NUMBER.fullmatch(line)}
    found.update(place for place in lone if _interrupts_a_sentence(lines, place))
    steps = [(one, other) for one, other in pairwise(lone) if lone[other] == lone[one] + 1]
    # Rooms may be numbered so too, but then nothing else in the key is numbered as a room.
    has_other_rooms = any(re.match(rf"(?i)\W*(?:[0-9]+[.):] |(?:{PLACES}) [0-9])", line) for line in lines)
    if has_other_rooms:
        found.update(place for step in steps if step[1] - step[0] >= _SHORTEST_PAGE for place in step)
    return found


def _running_headers(lines: list[str], breaks: list[int], numbers: set[int]) -> set[int]:
    """Lines that recur beside the page breaks. The key's first line stays, since it may be the title."""
    beside: dict[int, str] = {}
    counts = Counter[str]()
    for edge in [0, *breaks, len(lines)]:
        above = [place for place in _filled(lines, edge - 12, edge) if place not in numbers]
        below = [place for place in _filled(lines, edge, edge + 12) if place not in numbers]
        near = {
            place: _without_figures(lines[place])
            for place in (*above[-2:], *below[:2])
            if len(lines[place].strip()) <= _LONGEST_HEADER and not _CONTENT.search(lines[place].strip())
        }
        counts.update({text for place, text in near.items() if place not in beside})
        beside |= near
    # Left and right pages may have different headers.
    least = max(2, len(breaks) // 3)
    opening = _filled(lines, 0, _EDGE_LINES)[:1]
    return {place for place, text in beside.items() if counts[text] >= least and place not in opening}


def _runs_on(above: str, below: str) -> bool:
    return not above.rstrip().endswith((".", "!", "?", ")", '"')) and below.lstrip()[:1].islower()


def _without_page_breaks(text: str) -> str:
    lines: list[str] = []
    breaks: list[int] = []
    for page in text.split("\f"):
        breaks.append(len(lines))
        lines += page.split("\n")
    del breaks[0]
    if breaks:
        numbers = _numbers_by_form_feeds(lines, breaks)
    else:
        numbers = _numbers_in_running_text(lines)
        breaks = sorted(numbers)
    if not breaks:
        return text
    dropped = numbers | _running_headers(lines, breaks, numbers)
    edges = {*breaks, *dropped}
    kept: list[str] = []
    gaps, is_broken = 0, False
    for place, line in enumerate(lines):
        is_broken = is_broken or place in edges
        if not line.strip():
            gaps += 1
        elif place not in dropped:
            if is_broken and kept and (_runs_on(kept[-1], line) or kept[-1].endswith(",")):
                gaps = 0
            elif is_broken:
                gaps = min(gaps, 1)
            kept += [*[""] * gaps, line]
            gaps, is_broken = 0, False
    return "\n".join(kept)


def _without_line_end_hyphens(text: str) -> str:
    def joined(found: re.Match[str]) -> str:
        first, second = found[1], found[2]
        if first[-1].isdigit() and second[0].isdigit():
            return f"{first}-{second}"
        if not second.isalpha() or (second[0].isupper() and not (first.isupper() and second.isupper())):
            return found[0]
        has_own_hyphen = first[-1].isdigit() or first.lower() == "half" or number_of(first.lower())
        if has_own_hyphen and not number_of(f"{first}{second}".lower()):
            return f"{first}-{second}"
        return first + second

    if not re.search(r"[-\u2010\u2011] *\n", text):
        return text
    return _BROKEN_WORD.sub(joined, text)


def as_written(text: str) -> str:
    """The text without its page numbers, running headers, hyphens at line ends and ligatures."""
    text = _LIGATURE.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)
    text = _SOFT_HYPHEN.sub("", _without_page_breaks(text))
    return _without_line_end_hyphens(text)
