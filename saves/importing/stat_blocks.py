"""Finding stat lines in text by their labels: wrapped by a PDF, several at once, or inside a description."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from affray.saves.importing.translation import plain_notation

_FIGURE = r"(?=[-\[]?[0-9½¼]|d[0-9])"
_WORDS = r"(?=[^\s,;.])"
# Each label's spellings, and what must follow. A word of ordinary speech counts only with a capital.
_LABELS = {
    "ac": (r"(?i:AC|armou?r class)", _FIGURE),
    "aac": (r"(?i:AAC|ascending AC)", _FIGURE),
    "hd": (r"(?i:HD|hit dice|hit die)", _FIGURE),
    "level": (r"(?i:lvl|level)(?<![-\s]level)", _FIGURE),
    "hp": (r"(?i:hp|hit points|HTK)|Hits", _FIGURE),
    "attacks": (r"(?i:# ?(?:at|att|atk|attacks)|no\.? of attacks|atks?|att)|AT|Attacks?|ATTACKS?", _WORDS),
    "damage": (
        r"(?i:dmg|dam|dg|damage/attack|d/a)|Damage|DAMAGE|damage(?= ?:)"
        r"|D(?=:?\s?[0-9]{1,2} ?[-d]\s?[0-9]|:?\s(?:[a-z]|[0-9]\b))",
        _WORDS,
    ),
    "move": (r"(?i:MV|move|movement)", _FIGURE),
    "morale": (r"(?i:ML)|Morale|MORALE|morale(?=:? ?[0-9])", _WORDS),
    "save": (r"(?i:SV)|Saves? [Aa]s|Saves?|SAVE|Saving Throws?|save(?=:? [A-Z]{1,2}[0-9]?\b)", _WORDS),
    "special": (
        r"SA|SD|SP|Specials?(?: Attacks| Defen[cs]es| Abilities)?(?= ?:| [a-z])"
        r"|SPECIAL(?: ATTACKS| DEFEN[CS]ES)?",
        _WORDS,
    ),
    "other": (
        r"AL|THAC[0O]|Thac0|CL/XP|XP|NA|TT|SZ|MR|Int\.?|INT|AB|Alignment|Treasure(?: Type)?(?= ?:)"
        r"|No\. (?:Appearing|Enc\.)",
        _WORDS,
    ),
}
_LABEL = re.compile(
    "|".join(
        rf"(?<![\w/#])(?P<{name}>(?:{spelt})(?![^\W\d])[.:=]?\s{{0,3}}){follows}"
        for name, (spelt, follows) in _LABELS.items()
    )
    + r"|(?P<open>[(\[])|(?P<close>[)\]])|(?P<blank>\n\s*\n)"
)
_CORE = ("ac", "hd", "hp")
_FIGURE_FIRST = re.compile(r"(?<=[(,;:]) ?([0-9][0-9+/-]{0,6}) ?(HD|hp)\b(?!:? ?[0-9])", re.I)
_WRAPPED = re.compile(
    r"(?:(?<=[,/+(×-])|(?<= or)|(?<= and)|(?<= x)|(?<=-level))\n(?!\n)"
    r"|(?<=[^\n.])\n(?=[(+/]|[a-z]+[ ,;.)(]*(?:[0-9(;,.]|\n|$)"
    r"|[0-9]{0,3}[d-][0-9+]{1,6}(?:[),;/]| ?\([^0-9]))"
)
_BREAK = re.compile(r"\n|(?<![A-Z])(?<!Int)[.!?](?= |$)")
_HEADER_END = re.compile(r"[^\W\d].*[^;\s]\s*$", re.S)


class Block(NamedTuple):
    before: str  # the text that leads up to it
    values: list[tuple[str, str, str]]  # each label's meaning, its spelling, and its text


class _Mark(NamedTuple):
    meaning: str
    start: int
    end: int


def _tidy(text: str) -> str:
    lines = (
        plain_notation(re.sub(r"^[#>•-]+ |__", "", line).replace("—", " - ")) for line in text.split("\n")
    )
    return _FIGURE_FIRST.sub(r" \2 \1", _WRAPPED.sub(" ", "\n".join(lines)))


def _break_before_a_name(text: str, marks: Sequence[_Mark], end: int) -> int:
    """Of these labels, how many are the first creature's. The rest have already begun the next one's."""
    for count in range(len(marks), max(0, len(marks) - 8), -1):
        value = text[marks[count - 1].end : marks[count].start if count < len(marks) else end]
        if (cut := _BREAK.search(value)) and _HEADER_END.search(value[cut.end() :][-200:]):
            return count if any(mark.meaning in _CORE for mark in marks[:count]) else len(marks)
    return len(marks)


def _opens_a_line(text: str, at: int) -> bool:
    """A label straight after a bracket that follows a name, as in `Snagtooth (Int. Low; AC 5`."""
    return text[at - 1] == "(" and bool(re.search(r"\n[^\n;:]+$", text[max(0, at - 60) : at]))


def _runs(text: str) -> Iterator[tuple[list[_Mark], int]]:
    """Each creature's labels, and where its text must end."""
    marks: list[_Mark] = []
    met: set[str] = set()
    depth = 0
    for found in _LABEL.finditer(text):
        meaning = found.lastgroup or ""
        if meaning == "open":
            depth += bool(marks)
        elif meaning == "close" and depth:
            depth -= 1
        elif meaning in ("close", "blank"):
            yield marks, found.start()
            marks, met, depth = [], set(), 0
        elif not depth or meaning in _CORE or _opens_a_line(text, found.start()):
            if meaning in _CORE and meaning in met:
                if depth and meaning != "ac" and "\n" not in text[marks[-1].end : found.start()]:
                    continue  # an aside about the same creature
                count = _break_before_a_name(text, marks, found.start())
                yield marks[:count], marks[count].start if count < len(marks) else found.start()
                marks, depth = marks[count:], 0
                met = {mark.meaning for mark in marks}
            marks.append(_Mark(meaning, found.start(), found.end()))
            met.add(meaning)
    yield marks, len(text)


def blocks_in(source: str) -> tuple[list[Block], str]:
    """The stat lines, and the text after the last."""
    text, blocks, position = _tidy(source), [], 0
    for marks, end in _runs(text):
        meanings = {mark.meaning for mark in marks}
        if len(meanings - {"other", "level"}) < 2 or not meanings & {*_CORE, "aac"}:
            continue
        if cut := _BREAK.search(text, marks[-1].end, end):
            end = cut.start()
        ends = [*(mark.start for mark in marks[1:]), end]
        values = [
            (
                mark.meaning,
                text[mark.start : mark.end].strip(" :=\n"),
                " ".join(text[mark.end : stop].split()).strip(" ,;.(|"),
            )
            for mark, stop in zip(marks, ends, strict=True)
        ]
        blocks.append(Block(text[position : marks[0].start].lstrip(" .)];,"), values))
        position = end
    return blocks, text[position:].strip(" .)];,\n")


def holds_stat_lines(text: str) -> bool:
    return bool(blocks_in(text[:20_000])[0])
