"""Entries from stat lines."""

import re
from collections import Counter
from typing import NamedTuple

from affray.rules import limits
from affray.rules.combat.entries import COUNT, check_room, most_of
from affray.rules.dice.notation import is_range
from affray.rules.errors import AffrayError
from affray.rules.model.command import Entry
from affray.rules.model.rulebook import Rulebook
from affray.rules.text import fold, keyword, shown
from affray.saves.importing.blows import has_dice, split_outside_brackets
from affray.saves.importing.roster import Choices, Remarks, Roster, Unclear, checked_roster
from affray.saves.importing.stat_blocks import Block, blocks_in
from affray.saves.importing.translation import Translation

_UP_TO_TEN = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_NUMBER_WORDS = (*_UP_TO_TEN, "eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen")
_COUNT = (
    r"(?:[0-9]{0,3}d[0-9]{1,3}(?:[+-][0-9]{1,2})?|[0-9]{1,3}-[0-9]{1,3})(?: ?[x×] ?[0-9]{1,3})?"
    rf"|[0-9]{{1,4}}|{'|'.join(_NUMBER_WORDS)}"
)
_COUNT_FIRST = re.compile(
    rf"(?<![\w'-])({_COUNT})(?: ?[x×])? (?!feet|foot|ft|gp|sp|cp|yards|rounds?|turns?)(?=[^\W\d])", re.I
)
_COUNT_LAST = re.compile(rf" ?\(({_COUNT})\)| [x×] ?([0-9]{{1,4}})$", re.I)
_ARTICLE = re.compile(r"\b(?:an?|the) (?=[^\W\d])", re.I)
_LEVEL = re.compile(
    r"\b([0-9]{1,2})(?:st|nd|rd|th|d)[- ]level"
    r"|\b(?:Ftr|Clr|MU|M-U|Thf|Rgr|Pal|Drd|Mnk|Asn|[FCMTDEH]) ?([0-9]{1,2})\b|(?i:level) ([0-9]{1,2})"
)
# Words that end a name inside a sentence.
_NOT_A_NAME = re.compile(
    r" (?:is|are|was|were|who|which|that|with|in|on|at|by|and|from|here|have|has|will|armed|led"
    r"|(?:guard|lurk|wait|hide|sleep|live|sit|stand|attack|play|rest|dwell|patrol|lair|nest|watch)"
    r"(?:s|ing)? )\b.*"
    r"|(?<=s) (?:guard|lurk|wait|hide|sleep|live|attack)$",
    re.I,
)
_UNNAMED = "Monster"
_NAME_WORDS = 5


class _Heading(NamedTuple):
    name: str
    how_many: str
    level: str
    rest: list[str]
    from_prose: bool


def _sentence_with_the_name(before: str) -> tuple[str, str]:
    """And the description around it. A name may stand on a line of its own above a description."""
    lines = [line for line in before[-5_000:].rstrip(" (:,.-\n[").split("\n") if line.strip()] or [""]
    *earlier, last = re.split(r"(?<=[.!?]) +|: +(?=[0-9])", lines[-1])
    titles = [line for line in lines[:-1][-6:] if len(line.split()) <= _NAME_WORDS and not line.endswith(".")]
    if (
        titles
        and before.endswith("\n")
        and before.rstrip().endswith(".")
        and len(lines[-1].split()) > _NAME_WORDS
    ):
        return titles[-1], " ".join(line for line in lines if line is not titles[-1])
    return last, " ".join([*lines[:-1], *(part for part in earlier if not re.fullmatch(r"[0-9]+[.)]", part))])


def _heading(before: str) -> _Heading:
    sentence, description = _sentence_with_the_name(before)
    whole, sentence = sentence, re.sub(r"^[0-9]{1,3}[.)] ", "", sentence[-300:])
    count = level = ""
    if found := _COUNT_LAST.search(sentence):
        count, sentence = found[1] or found[2], sentence[: found.start()] + sentence[found.end() :]
    asides = re.findall(r"[(\[]([^()\[\]]*)[)\]]?", sentence)
    sentence = " ".join(re.sub(r"[(\[][^()\[\]]*[)\]]?", " ", sentence).split())
    name, comma, after = sentence.partition(", ")
    if (
        comma
        and len(name.split()) <= _NAME_WORDS
        and (_LEVEL.search(after) or not (_COUNT_FIRST.search(after) or _ARTICLE.search(after)))
    ):
        sentence, asides = name, [*asides, after]
    if found := next(filter(None, map(_LEVEL.search, asides)), None):
        level = found[1] or found[2] or found[3]
    starts = list(_COUNT_FIRST.finditer(sentence)) if not count else []
    long = len(sentence.split()) > _NAME_WORDS - (not starts) or bool(
        _NOT_A_NAME.search(sentence)
        and sentence[1:] != sentence.title()[1:]
        and (starts or _ARTICLE.search(sentence))
    )
    if starts:
        count, sentence, long = starts[-1][1], sentence[starts[-1].end() :], long or starts[-1].start() > 0
    elif long and (articles := list(_ARTICLE.finditer(sentence))):
        last = next((one for one in reversed(articles) if one[0].lower() != "the "), articles[-1])
        sentence = sentence[last.end() :]
    elif long:
        sentence = " ".join(sentence.split()[-2:])
    name = _NOT_A_NAME.sub("", sentence) if long else sentence
    count = str(_NUMBER_WORDS.index(count.lower()) + 1) if count.lower() in _NUMBER_WORDS else count
    rest = [description, whole * long, *([] if long else asides)]
    return _Heading(
        name.strip(" ,:;.-")[: limits.NAME_LENGTH - 5], count, level, list(filter(None, rest)), long
    )


def _translated(
    rules: Rulebook, block: Block, heading: _Heading, remarks: Remarks, choices: Choices
) -> Translation:
    one = Translation(rules, heading.name or _UNNAMED, remarks, choices)
    if not heading.name or heading.from_prose:
        one.remark("the name is taken from the description." if heading.name else "no name was given.")
    one.raw |= {"count": COUNT.read(heading.how_many)} if heading.how_many not in ("", "1") else {}
    one.left += heading.rest
    given: dict[str, str] = {}
    specials, loose = [], []
    for meaning, label, text in block.values:
        if meaning == "special":
            specials.append(text)
        if meaning in ("other", "special") or given.setdefault(meaning, text) is not text:
            one.left.append(f"{label} {text}")
    for meaning in given.keys() - {"attacks", "hp"}:
        # What follows a value with no label of its own, such as "bite 1d4".
        given[meaning], *more = split_outside_brackets(
            given[meaning], ";" if meaning == "damage" else r";|,(?= [^\W\d]| [0-9]+ [a-z]{3})"
        ) or [""]
        loose += more
    if "ac" in given or "aac" in given:
        one.armour(given.get("ac") or f"[{given['aac']}]", 20)
    else:
        one.remark("no armour class was given, so it is 9.")
    if level := given.get("hd") or given.get("level") or heading.level:
        one.hit_dice(level)
    else:
        raise AffrayError("hd: no hit dice or level is given. Add it, as in HD 1.")
    if "hp" in given and not (is_range(level) and "/" in given["hp"]):
        loose += split_outside_brackets(one.hit_points(given["hp"].rstrip(")")).strip(" ,;)"), "[,;]")
    unlabelled = [text for text in loose if has_dice(text) and not given.keys() & {"attacks", "damage"}]
    attacks, *more = split_outside_brackets(given.get("attacks", ", ".join(unlabelled)), ";") or [""]
    one.attacks(attacks, given.get("damage", ""))
    one.specials(", ".join(text for text in specials if keyword(text) not in ("nil", "none")))
    one.left += [*more, *(text for text in loose if text not in unlabelled)]
    for meaning, read in (("morale", one.morale), ("save", one.saves)):
        if meaning in given:
            read(given[meaning])
    one.raw |= {"move": given["move"][: limits.NAME_LENGTH]} if given.get("move") else {}
    return one


def _carried_on(entries: list[Entry], highest: Counter[str]) -> list[Entry]:
    """A name that an earlier line has used goes on from its number."""
    kind = entries[0].get("kind", entries[0]["name"])
    before = highest[fold(kind)]
    highest[fold(kind)] += sum(map(most_of, entries))
    if not before or "count" in entries[0]:
        return entries
    return [
        {**entry, "name": f"{kind} {number}", "kind": kind}
        for number, entry in enumerate(entries, before + 1)
    ]


def read_stat_lines(text: str, rules: Rulebook, title: str, choices: Choices) -> Roster:
    if not any(field.name == "hd" for field in rules.game.fields):
        raise AffrayError(
            f"stat lines give hit dice and armour class, which {rules.game.title} doesn't have."
        )
    (blocks, after), remarks, highest = blocks_in(text), Remarks(), Counter[str]()
    if not 1 <= len(blocks) <= limits.COMBATANTS:
        raise AffrayError(f"it has {len(blocks):,} stat lines. Give 1 to {limits.COMBATANTS:,}.")
    placed, problems, notes = [], [], []
    for number, block in enumerate(blocks, 1):
        heading, own = _heading(block.before), list[str]()
        place = f"stat line {number} ({shown(heading.name or _UNNAMED)})"
        try:
            one = _translated(rules, block, heading, remarks, choices)
            one.left += [" ".join(after.split())] * bool(after and number == len(blocks))
            entries = one.entries(own)
            notes += [f"{one.name}, kept in the notes: {'; '.join(one.left)[:300]}"] * bool(one.left)
            placed += [] if own else [(place, entry, True) for entry in _carried_on(entries, highest)]
        except Unclear as question:
            if not choices.skip_bad:
                raise Unclear(f"{place}: {question}", question.question, question.answers) from None
            own += question.problems
        except AffrayError as error:
            own += error.problems
        problems += [f"{place}: {problem}" for problem in own]
        check_room(len(placed), 0)
    return checked_roster(rules, title, placed, problems, remarks.lines() + notes, choices)
