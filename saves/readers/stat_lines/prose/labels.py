"""The labels of a stat line, such as AC and #AT, wherever they stand in a text."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_FIGURE = r"(?=[-+\[]?[0-9½¼]|d[0-9]|\.[0-9])"
_WORDS = r"(?=[^\s,;.|)])"
_COLON = r"(?= *+[:|])"
# Each label's spellings, and what must follow. An everyday word needs a capital, a colon or a figure.
_LABELS = {
    "aac": (r"(?i:AAC|ascending AC)", _FIGURE),
    "ac": (r"(?i:AC|armou?r\sclass)|Armou?r(?=:? *+[0-9])|ac(?=:)", _WORDS),
    "hd": (r"(?i:HD|hit\sdi(?:ce|e))", rf"(?:{_FIGURE}|(?!AC|HP|M[VL])(?=[A-Z][A-Za-z]{{0,2}} ?[0-9]))"),
    "level": (r"LVL?|[Ll]vl?|Level|LEVEL|(?<=[,;(] )level|(?<=\()level", _FIGURE),
    "hp": (r"(?i:hp|hit\spoints|HTK)|Hits", _FIGURE),
    "attacks": (
        r"(?i:# ?(?:at|att|atk|attacks)|(?:no\.?|number|#)\s(?:of\s)?attacks|atks?|att)|AT|Attacks?|ATTACKS?"
        rf"|attacks?(?:{_COLON}|(?= [0-9]))",
        _WORDS,
    ),
    "damage": (
        rf"(?i:damage/attack|dmg|dam|dg|d/a)|Damage|DAMAGE|damage(?:{_COLON}|(?= [0-9]*+[-d][0-9]))"
        r"|D(?=:?\s{0,3}[0-9]{0,2} ?[-d]\s?[0-9](?<!D -[0-9])|:?\s{1,3}(?:[a-z]|[0-9]\b(?!,? C)))",
        _WORDS,
    ),
    "move": (r"(?i:MV|MOV|moves?|movement|speed)(?=[\s:.|=]*+[(0-9])|MV|Move(?:ment)?(?=:)", _WORDS),
    "morale": (rf"(?i:ML|MRL)|Morale|MORALE|morale(?:{_COLON}|(?= [0-9]))", _WORDS),
    "save": (
        r"(?i:SV|saves?\sas)|Saving\sThrows?|(?:Saves?|SAVES?)(?!\s(?:vs|or)\b)"
        r"|saves?(?=:? [A-Z]{0,2}[0-9]{1,2}\b)",
        _WORDS,
    ),
    "special": (
        rf"SA|SD|SP|SQ|Spec|Specials?(?:\s(?:Attacks?|Defen[cs]es?|Abilities))?(?= *+[:|]|\s[a-z])"
        rf"|SPECIAL(?:\sATTACKS|\sDEFEN[CS]ES)?|special{_COLON}",
        _WORDS,
    ),
    "spells": (r"(?i:spells?(?:\s(?:prepared|memori[sz]ed|known))?)(?= *+[:|(])|Spells", _WORDS),
    "challenge": (r"CL/XP", _WORDS),
    "experience": (r"(?i:XP|X\.P\.)(?:\sValue)?|EXP", _FIGURE),
    "thac0": (r"(?i:THAC[0O])", _WORDS),
    "other": (
        r"AL|NA|TT|SZ|MR|AB|CR|Int\.?|INT|Init|Act|Crit|Alignment|ALIGNMENT|No\.?\s(?:App(?:earing)?|Enc)"
        rf"|(?:Treasure(?:\sType)?|Number(?:\sAppearing)?|Frequency|Size|Intelligence|Equipment|Gear){_COLON}",
        _WORDS,
    ),
}
_FIGURE_FIRST = (
    r"(?:^|[,;:(]) *+(?P<figure>[0-9½][0-9+/-]{0,6}) ?"
    r"(?P<after>(?i:HD|hp|hit (?:dice|die|points))|(?<=[0-9])AC)\b"
    r"(?!:? ?[0-9]|/| per| a | each r)"
    # Hit points that run on into a phrase are lost or healed: "2 hp drained a round".
    r"(?:(?<![pPsS])|(?!(?>(?: each)?) (?!and\b|with\b)[a-z]))"
)
_LABEL = re.compile(
    r"(?<![\w/#'])(?<!\w-)(?=[A-Za-z#])(?:"
    + "|".join(
        rf"(?P<{meaning}>{spelt})(?![^\W\d]|'s)\.? *+[:=|]? *+\n? *+{follows}"
        for meaning, (spelt, follows) in _LABELS.items()
    )
    + f")|{_FIGURE_FIRST}",
    re.M,
)
CORE = ("ac", "aac", "hd", "hp")


class Label(NamedTuple):
    meaning: str
    start: int
    end: int
    figure: tuple[int, int] | None = None  # where its value is, if that comes first, as in "4 HD"


def _meaning_after_a_figure(label: str) -> str:
    if label == "ac":
        return "ac"
    return "hp" if "p" in label else "hd"


def labels_in(text: str) -> Iterator[Label]:
    """Yield each label in the text, with its meaning and its place."""
    for found in _LABEL.finditer(text):
        if found["figure"]:
            meaning = _meaning_after_a_figure(found["after"].lower())
            yield Label(meaning, found.start("figure"), found.end(), found.span("figure"))
        else:
            yield Label(found.lastgroup or "", *found.span())


def meaning_of(word: str) -> str:
    """Return the meaning of a word that is known to be a label, such as a statblock's key."""
    for spelling in (word, word.upper(), word.title()):
        found = _LABEL.match(f"{spelling}: 1")
        if found and found.end() > len(word) and not found["figure"]:
            return found.lastgroup or ""
    return ""


def make_a_stat_line(labels: list[Label]) -> bool:
    """Whether these labels are enough for a stat line: two meanings, one of them a core one."""
    meanings = {label.meaning for label in labels} - {"other"}
    return len(meanings) > 1 and not meanings.isdisjoint(CORE)
