"""What stands before a stat line: a name, how many there are, and perhaps a class and level."""

import re
from typing import NamedTuple

from affray.rules import limits
from affray.rules.dice.notation import DIE
from affray.rules.english import IN_WORDS, in_figures
from affray.rules.text import in_quotes
from affray.saves.readers.stat_lines.pieces import Cursor, Piece, outermost_brackets, pattern
from affray.saves.readers.stat_lines.prose.blocks import SENTENCE_END

_DICE = (
    rf"(?:{DIE}(?:(?: ?\+ ?|-)[0-9]{{1,2}})?|[0-9]{{1,3}}(?:-| to )[0-9]{{1,3}})"
    r"(?: ?x ?[0-9]{1,3}(?!'))?"
)
_COUNT = rf"{_DICE}|{IN_WORDS}|[0-9]{{1,4}}"
_PLACE = r"(?:room|area|hex|level|page|table|cave|encounter|no|entry)\.? ?#?[0-9]{1,4}[a-z]?\b"
_NUMBERED = r"#?[0-9]{1,4}[a-z]?[.:)](?![0-9])"
_ROW_NUMBER = pattern(rf"{_PLACE} ?[.:)-]?|{_NUMBERED}|[0-9]{{1,3}}(?= (?:{_COUNT}) )")
_UNIT = r"(?:feet|foot|ft|[gsce]p|yards|rounds?|turns?|level|hd)\b"
_LEVEL_FIRST = pattern(r"(?:(?:level|lvl) [0-9]{1,2}|[0-9]{1,2}(?:st|nd|rd|th)[-\s]level)(?= [^\W\d])")
_NAME_LABEL = pattern(r"(?:name|monster|creature) ?[:|]")
_COUNT_FIRST = pattern(
    rf"(?<![\w'#.-])({_COUNT})(?: ?x)? (?!{_UNIT})(?=[^\W\d]|[0-9]{{1,2}}(?:st|nd|rd|th)[-\s]level)"
)
_NOT_A_COUNT = pattern(rf"{_PLACE}(?>(?:(?: ?,| or| and| to) [0-9]+)*)")
_COUNT_LAST = pattern(rf"\( ?x? ?({_COUNT}) ?\)|x ?([0-9]{{1,4}})\b")
_DICE_LAST = pattern(rf"({DIE})(?!\w)")
_SMALL_WORDS = (
    "a|an|and|are|armed|as|at|behind|by|can|each|for|from|has|have|here|if|in|inside|is|led|may|near|of|on|or"
    "|out|that|the|their|there|these|they|this|to|under|was|were|when|which|who|will|with"
)
_WORD = (
    rf"(?!(?:{_SMALL_WORDS})\s|(?-i:{_SMALL_WORDS})$|x ?[0-9]|d[0-9])"
    r"""["']?[^\W\d_][\w'"]*+(?>(?:(?:-\n?|/|(?<=\b[A-Z])\.|(?<=\bSt)\.)[\w'"]*+)*)"""
)
# Small words may join the capitalised words of a name, as in "Eye of the Deep".
_JOIN = r"(?-i:(?:of the|of|the|de|von|van) (?=[A-Z]))"
_OWN_NUMBER = r" #?[0-9]{1,2}(?: HD)?(?= ?(?:$|\())"
_MEASURE = r"[0-9]{1,3}(?:-(?!level)[a-z]{3,12}|'(?:-?(?:long|tall))?) "  # "7-headed" or "10'"
_NAME = pattern(
    rf"(?-i:The (?=[A-Z]))?(?:{_MEASURE})?{_WORD}(?: (?:{_JOIN})?{_WORD}){{0,4}}(?:{_OWN_NUMBER})?"
)
_ASIDE = pattern(r"[(\[]([^()\[\]]{0,300})[)\]]")
_EPITHET = pattern(r"(?:,|-|—|:(?=.{0,60}[0-9])) ?(.{1,100}(?:\n.{1,100})?)$")
_ARTICLE = pattern(r"\b(?:an?|the|(?:(?<=and\s)|(?<=by\s))(?:their|his|her|its)) (?=[^\W\d])")
_BOLD = re.compile(r"(?:\*\*|__)([^*_\n]{1,80})(?:\*\*|__)")
_SENTENCE = re.compile(rf"{SENTENCE_END}|:(?= +(?:[0-9]++(?!st|nd|rd|th|d-)|an? ))")
_PLURAL = re.compile(r"\S*(?:[^su'\s]s|men)(?= +[a-z])")
_SEVERAL = re.compile(r"(?:[^siuoa'\s]s|[a-z]{3}men)$", re.I)
_EDGES = " \n([:,.-—|=;→"
_NO_NAME = pattern(r"(?:combat |game )?(?:stats|statistics|stat ?block)")
_FURTHEST = 2_000
_LONGEST_SENTENCE = 400
_NAME_WORDS = 5
_SHORTEST_WRAPPED = 20


class Introduction(NamedTuple):
    """The name, the number and the asides that stand before a stat line."""

    start: int  # of the line or sentence that it is in
    name: Piece = Piece("")
    number: Piece = Piece("")
    asides: tuple[Piece, ...] = ()  # each may be a class and level
    label: Piece = Piece("")
    doubt: str = ""

    @property
    def words(self) -> str:
        """The name as plain words, short enough to take a number."""
        return self.name.words.replace("- ", "-")[: limits.NAME_LENGTH - 5].strip()

    @property
    def names_several(self) -> bool:
        return bool(_SEVERAL.search(self.words))

    @property
    def how_many(self) -> str:
        return in_figures(self.number.words)


def _group(piece: Piece, found: re.Match[str] | None) -> Piece:
    if found:
        return piece.cut(*found.span(found.lastindex or 0))
    return Piece("")


def _with_epithet(sentence: Piece, heading: Introduction, found: re.Match[str]) -> Introduction | None:
    """Add what follows a comma, a colon or a dash to the name or the asides, unless it is prose."""
    epithet = _group(sentence, found)
    begins_anew = _COUNT_FIRST.match(epithet.text) or (
        _ARTICLE.match(epithet.text) and heading.words.islower()
    )
    if begins_anew or len(epithet.text.split()) > _NAME_WORDS + 1:
        return None
    straight_after = found[0][0] == "," and heading.name.end == sentence.start + found.start()
    if straight_after and "," not in epithet.text:
        kind = _whole(epithet)
    else:
        kind = None
    if kind and kind.words.isalpha() and kind.words[0].isupper():  # as in "Beetle, Fire"
        name = sentence.between(heading.name.start, kind.name.end)
        return heading._replace(name=name, number=heading.number or kind.number, asides=kind.asides)
    return heading._replace(asides=(*heading.asides, epithet))


def _whole(sentence: Piece) -> Introduction | None:
    """Read a sentence that is only a heading, such as `2d4 Imps`, `Imps (3)` or `Ogre x2`."""
    at = Cursor(sentence)
    numbered = None if at.sees(_LEVEL_FIRST) else at.skip(_ROW_NUMBER)
    label = _group(sentence, at.take(_NAME_LABEL))
    count = _group(sentence, at.take(_COUNT_FIRST))
    level = _group(sentence, at.skip(_LEVEL_FIRST))
    name = _group(sentence, at.take(_NAME))
    if not name or (count and _PLURAL.search(name.text)):
        return None
    asides = [sentence.between(level.start, name.end)] if level else []
    doubt = ""
    if count.text.isdigit() and not numbered:
        dice = at.take(_DICE_LAST)
        if dice:
            doubt = f"{count.text} is read as its place in a table, and {dice[1]} as how many there are."
            return Introduction(sentence.start, name, _group(sentence, dice), doubt=doubt)
    many = in_figures(count.words)
    if many.isdigit() and int(many) > 1 and not _is_plural(name):
        doubt = f"{count.words} is read as how many there are."
    while True:
        found = None if count else at.take(_COUNT_LAST)
        if found:
            count = _group(sentence, found)
            label = label or at.taken[-1]
            continue
        found = at.skip(_ASIDE)
        if not found:
            break
        asides.append(_group(sentence, found))
    heading = Introduction(sentence.start, name, count, tuple(asides), label, doubt)
    found = at.skip(_EPITHET)
    if found:
        return _with_epithet(sentence, heading, found)
    return None if at.rest.is_wordy else heading


def _is_plural(name: Piece) -> bool:
    return any(word.lower().endswith(("s", "men", "i", "ae", "folk", "kin")) for word in name.words.split())


def _name_at(sentence: Piece, start: int, several: bool) -> Piece:
    """Return the words from `start` that could be a name, up to the verb that follows them."""
    rest = sentence.cut(start)
    name = _group(rest, Cursor(rest).sees(_NAME))
    if several:
        plural = _PLURAL.search(name.text)
        if plural:
            return name.cut(0, plural.end())
    if not several:
        verb = re.search(r"\s[a-z]+[^su\s]s\b", name.text)
        if verb:
            return name.cut(0, verb.start())
    return name


def _in_prose(sentence: Piece, source: str) -> Introduction:
    """Guess the name and the number from a description. The GM is always told to check them."""
    text = _NOT_A_COUNT.sub(lambda found: " " * len(found[0]), sentence.text)
    for start, end in outermost_brackets(text):
        text = text[:start] + " " * (end - start) + text[end:]
    counts = list(_COUNT_FIRST.finditer(text))
    articles = list(_ARTICLE.finditer(text))
    articles = [one for one in articles if one[0].lower().strip() in ("a", "an")] or articles
    bold = list(_BOLD.finditer(source, max(0, sentence.start - 2), sentence.end + 4))
    count = Piece("")
    if bold:
        words = sentence.between(max(sentence.start, bold[-1].start(1)), bold[-1].end(1))
        inside = _whole(words.stripped(_EDGES))
        before = [one for one in counts if one.end() == words.start - sentence.start]
        name = inside.name if inside else words.stripped(_EDGES)
        count = (inside and inside.number) or _group(sentence, before[0] if before else None)
    elif counts and not _is_about_another(text, counts[-1], articles):
        count = _group(sentence, counts[-1])
        name = _name_at(sentence, counts[-1].end(), several=count.words.lower() not in ("1", "one"))
    elif articles:
        name = _name_at(sentence, articles[-1].end(), several=False)
    else:
        name = _name_at(sentence, text.rfind(":") + 1, several=True)
    doubt = "the name and the number are taken from the description. Check them."
    if name.is_wordy:
        return Introduction(sentence.start, name, count, doubt=doubt)
    return Introduction(sentence.start)


def _is_about_another(text: str, count: re.Match[str], articles: list[re.Match[str]]) -> bool:
    """Whether another creature follows the count, as in "six orcs and an ogre"."""
    return any(
        one.start() > count.end() and text[: one.start()].endswith(("and ", "by ")) for one in articles
    )


def _title_above(lines: list[Piece]) -> Introduction | None:
    """Find a name on a line of its own, above a description."""
    for line, below in zip(lines[-2::-1][:12], lines[::-1], strict=False):
        short = len(line.text.split()) <= _NAME_WORDS and not line.text.endswith((".", ","))
        if short and not below.text[0].islower():
            heading = _whole(line.stripped(_EDGES))
            if heading:
                return heading._replace(
                    doubt=heading.doubt or "the name is taken from above the description."
                )
    return None


def _last_sentence(line: Piece) -> Piece:
    line = line.cut(0, len(line.text.rstrip(_EDGES)))
    sentence = (line.split(_SENTENCE) or [line])[-1]
    opening = len(sentence.text) - len(sentence.text.lstrip(" \n:,.-—|=;)]+"))
    return sentence.cut(max(opening, len(sentence.text) - _LONGEST_SENTENCE))


def heading_in(before: Piece, source: str) -> Introduction:
    """Read a heading from `before`, the plain text since the last stat line. `source` has its markup."""
    before = before.cut(max(0, len(before.text) - _FURTHEST))
    lines = [line for line in before.split(re.compile("\n")) if line.is_wordy]
    lines = [line for line in lines if not _NO_NAME.fullmatch(line.stripped(_EDGES).text)]
    if not lines:
        return Introduction(before.end)
    last = lines[-1]
    on_its_own_line = "\n" in before.between(last.end, before.end).text
    if on_its_own_line and last.text.endswith((".", "!")):
        title = _title_above(lines)
        if title:
            return title
    if len(lines) > 1 and last.text[0].islower():
        above = lines[-2]
        if len(above.text) >= _SHORTEST_WRAPPED and before.between(above.end, last.start).text == "\n":
            last = before.between(above.start, last.end)
    sentence = _last_sentence(last)
    is_a_description = on_its_own_line and last.text.endswith(".") and len(last.text.split()) > _NAME_WORDS
    whole = None if is_a_description else _whole(sentence)
    if not whole and on_its_own_line:
        title = _title_above(lines)
        if title:
            return title
    if whole and not whole.doubt and whole.name.start < lines[-1].start:
        whole = whole._replace(doubt="its heading seems to run over two lines. Check the name.")
    stands_alone = whole and not (whole.number or whole.doubt) and not source.startswith("(", before.end)
    if whole and stands_alone:
        title = _title_above(lines)
        if title and title.name.start == title.start:
            whole = whole._replace(doubt=f"{in_quotes(title.words)} stands above it, and may be its name.")
    return (whole or _in_prose(sentence, source))._replace(start=sentence.start)
