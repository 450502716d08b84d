"""Attacks and damage as modules write them: `2 claws/1 bite` with `1-3/1-3/1-6`, or `2 x claw (1d4)`."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from affray.rules import limits
from affray.rules.dice.notation import parse_dice
from affray.rules.errors import AffrayError

_DIE = r"[0-9]{0,4} ?d ?[0-9%]{1,4}"
_DICE = re.compile(
    rf"(?<![\w/])(?:{_DIE}|[0-9]{{1,4}} ?(?:-|to) ?[0-9]{{1,4}}(?! ?d[0-9]))"
    rf"(?: ?[+-] ?(?:{_DIE}|[0-9]{{1,4}}))*",
    re.I,
)
_TIMES_FIRST = re.compile(r"([0-9]{1,3}) ?(?:[x×] ?|(?=[^\W\d])(?!d ?[0-9%]|to ?[0-9])|(?=\()|$)", re.I)
_TIMES_LAST = re.compile(r" ?\(?[x×] ?([0-9]{1,3})\)?", re.I)
_BY_WEAPON = re.compile(r"(by )?weapon( type)?|weapons|each|dmg|damage|points?|hp", re.I)


class Part(NamedTuple):
    """One kind of blow."""

    times: int
    name: str
    dice: str
    specials: tuple[str, ...]


def split_outside_brackets(text: str, separator: str) -> list[str]:
    parts, depth, start = [], 0, 0
    for found in re.finditer(rf"[(\[]|[)\]]|(?P<cut>{separator})", text, re.I):
        if found["cut"] is None:
            depth = depth + 1 if found[0] in "([" else max(0, depth - 1)
        elif not depth:
            parts.append(text[start : found.start()])
            start = found.end()
    return [part.strip() for part in (*parts, text[start:]) if part.strip()]


def has_dice(text: str) -> bool:
    return bool(_DICE.search(text))


def _part(text: str, is_damage: bool) -> Part:
    times = 1
    if is_damage and (
        plain := re.match(
            r"[0-9]{1,4}(?= ?(?:$|\+ ?[^\W\d]|[x×] ?[0-9]{1,3}$|points?|hp))(?! ?\+ ?d[0-9])", text
        )
    ):
        text = f"{plain[0]}-{plain[0]}{text[plain.end() :]}"  # a fixed figure, as a range of one
    if (first := _TIMES_FIRST.match(text)) and not _DICE.match(text):
        times, text = int(first[1]), text[first.end() :]
    last = _TIMES_LAST.search(text, dice.end() if (dice := _DICE.search(text)) else 0)
    if last and (dice or last.end() == len(text)):
        times, text = times * int(last[1]), text[: last.start()] + text[last.end() :]
    before, after = (text[: dice.start()], text[dice.end() :]) if dice else (text, "")
    name, *inside = re.split(r"[(+]", before, maxsplit=1)
    label = (
        re.fullmatch(r" ?\(([^\W\d]+(?: [^\W\d]+)?)\)", after) if not name.strip() else None
    )  # 1d4 (hand pick)
    rest = " + ".join([*inside, "" if label else after])
    specials = [word.strip(" ()") for word in re.split(r"\+|,|\bplus\b|\band\b|&", rest)]
    name = label[1] if label else name.strip()
    if is_damage and not dice:
        name, specials = "", [name, *specials]
    return Part(
        times,
        name,
        str(parse_dice(dice[0])) if dice else "",
        tuple(word for word in specials if word and not _BY_WEAPON.fullmatch(word)),
    )


def parts_of(text: str, is_damage: bool) -> tuple[list[Part], str]:
    """The first choice's blows, and what is left: any other choice, or a rate."""
    first, *others = split_outside_brackets(text, r"\bor\b") or [""]
    first, per_round = re.subn(r" ?(?:/|per ) ?(?:rd|rnd|round)\b", "", first, flags=re.I)
    parts = [
        _part(part, is_damage)
        for part in split_outside_brackets(first, r"[/,;&]|\band\b|\+(?= ?[0-9]+ [^\W\d])")
    ]
    return parts, text if others or per_round else ""


def _expanded(parts: Iterable[Part]) -> list[Part]:
    parts = list(parts)
    if sum(part.times for part in parts) > limits.LIST_LENGTH:
        raise AffrayError(f"attacks: that is over the limit of {limits.LIST_LENGTH} blows.")
    return [part._replace(times=1) for part in parts for _ in range(part.times)]


def blows_of(attacks: str, damage: str) -> tuple[list[Part], list[str], bool]:
    """Each blow, what was not understood, and whether the two texts disagree on how many there are."""
    (named, odd_attacks), (hurts, odd_damage) = parts_of(attacks, False), parts_of(damage, True)
    left = [f"Attacks {odd_attacks}"] * bool(odd_attacks) + [f"Damage {odd_damage}"] * bool(odd_damage)
    if len(hurts) == len(named) and all(hurt.times == 1 for hurt in hurts):
        hurts = [hurt._replace(times=name.times) for name, hurt in zip(named, hurts, strict=True)]
    if re.fullmatch(r"[0-9]/2", attacks.strip()) and len(hurts) < 2:  # three blows in two rounds
        named, left = [Part(int(attacks.strip()[0]) // 2 or 1, "", "", ())], [*left, f"Attacks {attacks}"]
    names, hurts = _expanded(named), _expanded(hurts)
    hurts *= len(names) if len(hurts) == 1 and names else 1
    if not (names and hurts):
        return ([] if named and not names else names or hurts), left, False
    agree = len(names) == len(hurts)
    joined = [
        Part(1, name.name or hurt.name, hurt.dice or name.dice, name.specials + hurt.specials)
        for name, hurt in zip(names, hurts, strict=False)
    ]
    return joined, left if agree else [f"Attacks {attacks}", f"Damage {damage}"], not agree
