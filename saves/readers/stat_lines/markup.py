"""Text without its Markdown and typography. Every character keeps its place, so spans fit the original."""

import re

_LOOK_ALIKES = str.maketrans("–−‑’‘′″“”×\t\xa0\u2009\u202f\u200b\ufeff†‡•`~", "---'''\"\"\"x" + " " * 11)
_MARKUP = re.compile(
    r"^[ >]*+(?:#{1,6}(?= )|[-+](?= ))?|(?<= )#++ *+$|\*++|(?<![^\W_])_++|(?<!_)_++(?![^\W_])"
    r"|</?(?:b|i|p|em|strong|u|span|div|li|ul)\b[^<>\n]{0,200}>|&nbsp;|\\(?=[*#\[\]+.-]|$)"
    r"|\[\[(?=[^\W\d])(?:[^\[\]|\n]{1,100}\|)?|(?<=[^\W\d])\]\]"
    r"|\[(?=[^\[\]\n]{1,100}\]\((?:http|[#./]|\S{1,200}\.md))|\]\((?=http|[#./]|\S{1,200}\.md)[^()\s]{1,300}\)",
    re.M,
)
_FENCE = re.compile(r"(?:```|~~~) ?[a-z]{1,20}$", re.M)
_LINE_BREAK = re.compile(r"<br ?/?>", re.I)
_TIMES = re.compile(r"(?<=[0-9])\*(?=[0-9])")
_DASH = re.compile(r"(?<=[0-9])—(?=[0-9])")
_LOOSE_SIGN = re.compile(r"^([-+–−])\s+(?=[0-9])")  # it would pass for a bullet
# Some keys part a stat line's fields with slashes, as in "AC5/2HD/60'/1d4". Those of "HD 1/2" stay.
_SLASHED_LINE = re.compile(
    r"(?i)(?<![a-z])(?:AC|HD)(?:[^/\n,;a-z]{0,8}/){1,2} ?[0-9+-]{0,5}(?:AC|HD|HP)(?![a-z])[^\n;]*"
)
_LABEL = r"(?:A?AC|HD|HP|MV|ML|THAC[0O]|SV|#?ATT?|DMG|DAM)(?![a-z])"
_FIELD_SLASH = re.compile(
    rf"(?i)(?<![,(]1)/(?= ?(?:[0-9]+(?:[+-][0-9]+)?)?{_LABEL}| ?[0-9]+')"
    r"|(?:(?<=HD)|(?<=HP)|(?<=AC0)|(?<=['\"]))/"
)
_HIT_DICE_ASIDE = re.compile(r"(?i)(?<=HP)\(([0-9/]{1,3}HD)\)")
_TYPESET = {
    r"\minus ": "-",
    r"\minus": "-",
    r"\half": "1/2",
    r"\x ": "x",
    r"\,": " ",
    r"\+": "+",
    r"\?rd": "/rd",
    r"\?": "/",
    "--": "-",
}


def _with_commas(line: str) -> str:
    """A stat line whose fields are parted by slashes, with commas in their place."""
    line = _HIT_DICE_ASIDE.sub(lambda found: f",{found[1]} ", line)
    return _FIELD_SLASH.sub(",", line)


def plain(text: str) -> str:
    """Turn markup into spaces, keeping the text's length."""
    text = _FENCE.sub(lambda found: " " * len(found[0]), text)
    text = _TIMES.sub("x", _DASH.sub("-", text.translate(_LOOK_ALIKES)))
    text = _MARKUP.sub(lambda found: " " * len(found[0]), text)
    if "/" in text:
        text = _SLASHED_LINE.sub(lambda found: _with_commas(found[0]), text)
    return _LINE_BREAK.sub(lambda found: "\n".ljust(len(found[0])), text)


def plain_cell(text: str) -> str:
    """Clean a cell of figures, which a list made for typesetting may spell in TeX."""
    for mark, meant in _TYPESET.items():
        text = text.replace(mark, meant)
    return " ".join(plain(_LOOSE_SIGN.sub(r"\1", text)).split())
