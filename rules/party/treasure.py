"""Treasure as GMs write it: `22gp 60sp`, `3 gems at 50`, `2d6x100 gp`. Anything else is refused."""

import re
from collections import Counter
from fractions import Fraction
from typing import NamedTuple

from affray.rules import limits
from affray.rules.combat.scene import Scene
from affray.rules.dice.notation import DIE, DiceSum, is_range, parse_dice, span
from affray.rules.english import IN_WORDS, singular
from affray.rules.errors import AffrayError
from affray.rules.model.events import total
from affray.rules.model.fields import plain_text
from affray.rules.model.money import Money, Pile, figure, pooled, worth_of
from affray.rules.model.rulebook import Rulebook
from affray.rules.text import in_quotes, keyword, late_pattern, listed

_NUMBER = r"[0-9]{1,3}(?:,[0-9]{3})+(?![0-9])|[0-9]{1,12}"
_DICE = rf"{DIE}(?:[+-][0-9]{{1,4}}(?![0-9d]))?"
_AMOUNT = rf"(?:{_DICE}|[0-9]{{1,6}}[-–][0-9]{{1,6}}|{_NUMBER})(?: ?[x×*] ?(?:{_NUMBER}))?"
_WORD = r"[^\W\d][^\W\d'’.-]*(?:['’.-][^\W\d]*)*"
_VALUABLES = late_pattern(
    rf"(?:(?P<number>{_AMOUNT}) ?|(?:an?|one) )?(?P<what>{_WORD}(?: (?!and an? ){_WORD}){{0,4}}?) ?"
    rf"(?P<how>\bat |@ ?|\bworth |\()(?P<value>{_AMOUNT})"
    rf"(?: ?(?!each\b|and\b)(?P<coin>{_WORD}))?(?P<each> each| apiece)?\)?",
    re.I,
)
_COINS = late_pattern(
    rf"(?P<number>{_AMOUNT})(?: ?(?!and\b)(?P<coin>{_WORD})(?: (?:pieces?|coins?)\b)?)?", re.I
)
_HOARD = late_pattern(
    r"(?:(?:treasure )?(?:type|tt) ?(?P<type>[a-z](?: (?!and\b)[a-z]{2,})?)|level ?(?P<level>[0-9]{1,3}))"
    r"(?![a-z0-9])(?: (?P<chance>[0-9]{1,2})%)?",
    re.I,
)
_CHANCE_OF = late_pattern(r"(?:([0-9]{1,3})% )?(.+)")
_BETWEEN = late_pattern(r" ?[;+&] ?|, (?:and )?|(?<![0-9]),| and |\.?$")
_SEVERAL = rf"(?!one (?!dozen|score|hundred)|(?:a )?pair )(?:{IN_WORDS}|dozen|no|several|some|many|a few) "
_EXAMPLES = "Write it like 400, 22gp 60sp, 3 gems at 50 or 2d6x100 gp."


class Amount(NamedTuple):
    dice: DiceSum
    times: int = 1


class Part(NamedTuple):
    number: Amount
    what: str  # a coin's name, or such as gems
    value: Amount  # of each, in `coin`
    coin: Fraction  # in the game's main coin

    @property
    def is_coins(self) -> bool:
        return self.value == _ONE


class Hoard(NamedTuple):
    """A row of one of the game's tables of treasure."""

    table: str
    row: str
    chance: int = 100


class Haul(NamedTuple):
    money: Money
    working: str  # empty for a plain number
    things: tuple[str, ...] = ()

    @property
    def worth(self) -> Fraction:
        return worth_of(self.money)


_ONE = Amount(DiceSum(plus=1))


def _amount(text: str) -> Amount:
    first, *times = re.split(r" ?[x×*] ?", text.lower().replace(",", ""))
    if first.isdigit():
        return Amount(DiceSum(plus=1), int(first) * int(times[0] if times else 1))
    if re.fullmatch(r"[0-9]+[-–][0-9]+", first) and not is_range(first):
        raise AffrayError(f"{in_quotes(text)} is no range. {_EXAMPLES}")
    return Amount(parse_dice(first), int(times[0] if times else 1))


def coins_of(rules: Rulebook) -> dict[str, tuple[str, Fraction]]:
    """Each coin's name and worth, under every word for it."""
    table = rules.tables.get("coins")
    return {
        keyword(word): (name, Fraction(worth, per))
        for name, (worth, per, words) in (table.rows.items() if table else ())
        for word in (name, *words.split())
    }


def main_coin(rules: Rulebook) -> str:
    return next((name for name, worth in coins_of(rules).values() if worth == 1), "")


def _coin(rules: Rulebook, word: str | None) -> tuple[str, Fraction] | None:
    if word is None or keyword(word) in ("coin", "coins"):
        return "", Fraction(1)
    coins = coins_of(rules)
    return coins.get(keyword(word)) or coins.get(keyword(singular(word.replace("'", "").replace("’", ""))))


def _hoard(rules: Rulebook, found: re.Match[str]) -> Hoard:
    name = "treasure_types" if found["type"] else "treasure_by_depth"
    if (table := rules.tables.get(name)) is None:
        what = "treasure types" if found["type"] else "table of treasure by level"
        raise AffrayError(f"{rules.game.title} has no {what}. {_EXAMPLES}")
    row = table.label(found["type"]) if found["type"] else list(table.rows)[table.index(int(found["level"]))]
    if row is None:
        raise AffrayError(
            f"There is no treasure type {in_quotes(found['type'])}. There are {listed(table.rows, 20)}."
        )
    return Hoard(name, row, int(found["chance"] or 100))


def _part(rules: Rulebook, text: str) -> tuple[Part | Hoard, int]:
    """The part at the start of the text, and its length."""
    if hoard := _HOARD.match(text):
        return _hoard(rules, hoard), hoard.end()
    coins, valuables = _COINS.match(text), _VALUABLES.match(text)
    if coins and (coin := _coin(rules, coins["coin"])) and not (valuables and coins["coin"]):
        return Part(_amount(coins["number"]), coin[0], _ONE, coin[1]), coins.end()
    if valuables and (coin := _coin(rules, valuables["coin"])):
        is_each_of_some = valuables["each"] and not valuables["number"]
        if is_each_of_some or re.match(_SEVERAL, valuables[0], re.I):
            raise AffrayError(f"{in_quotes(valuables[0])}: say how many in figures, as in 3 gems at 50.")
        number = _amount(valuables["number"] or "1")
        if number != _ONE and valuables["how"].strip().lower() not in ("at", "@") and not valuables["each"]:
            raise AffrayError(
                f"{in_quotes(valuables[0])} could be each or in all. Write at, as in 3 gems at 50."
            )
        return Part(number, valuables["what"], _amount(valuables["value"]), coin[1]), valuables.end()
    if word := (valuables and valuables["coin"]) or (coins and coins["coin"]):
        known = listed(dict.fromkeys(name for name, _ in coins_of(rules).values())) or "none by name"
        raise AffrayError(
            f"{in_quotes(word)} is no coin ({known}). For gems, give their worth, as in 3 gems at 50."
        )
    raise AffrayError(f"{in_quotes(text)} is not treasure. {_EXAMPLES}")


def _most(amount: Amount) -> int:
    return (span(amount.dice.pool)[1] + amount.dice.plus) * amount.times


def parse_treasure(rules: Rulebook, raw: object) -> list[Part | Hoard]:
    whole = text = plain_text(raw, limits.TREASURE_LENGTH)
    parts: list[Part | Hoard] = []
    if split := re.search(r"(?:^|[;+&] ?|, |and )([0-9]{1,3}), ([0-9]{3})(?![0-9])", text):
        raise AffrayError(
            f"Is that {split[1]},{split[2]} or two sums? Leave out the space, or put + between."
        )
    while text:
        part, length = _part(rules, text)
        parts.append(part)
        ended_in_a_word, text = not text[length - 1].isdigit(), text[length:]
        if between := _BETWEEN.match(text):
            text = text[between.end() :]
        elif ended_in_a_word or (isinstance(part, Part) and not part.is_coins and text[0] == " "):
            text = text.lstrip()
        else:  # two numbers side by side may be one that was mistyped
            raise AffrayError(f"{in_quotes(whole)} is not treasure. {_EXAMPLES}")
    if (
        sum(_most(part.number) * _most(part.value) * part.coin for part in parts if isinstance(part, Part))
        > limits.TREASURE
    ):
        raise AffrayError(f"{in_quotes(whole)} is over the limit of {limits.TREASURE:,}.")
    return parts


def _roll(scene: Scene, amount: Amount) -> int:
    return max(0, total(scene.throw_sum("treasure", amount.dice, each=True))) * amount.times


def _comes_up(scene: Scene, chance: int) -> bool:
    return chance >= 100 or scene.roll("treasure", (100,), each=True) <= chance


def _rolled(scene: Scene, hoard: Hoard) -> tuple[list[Part], list[str]]:
    """Its coins and valuables, and its other things. A cell is like `25% d6x1000` or `40% 3 magic items`."""
    tables, parts, things = scene.rules.tables, list[Part](), list[str]()
    table = tables[hoard.table]
    for column, cell in zip(table.shape.columns, table.rows[hoard.row], strict=True):
        if not (found := _CHANCE_OF.fullmatch(cell)) or not _comes_up(scene, int(found[1] or 100)):
            continue
        for item in found[2].split(", "):
            dice, _, what = item.partition(" ")
            if not re.fullmatch(_AMOUNT, dice):
                raise AffrayError(f"table {hoard.table}: {in_quotes(cell)} should be such as 25% d6x1000.")
            number = _roll(scene, _amount(dice))
            if what:
                things.append(f"{number} {what}")
            elif values := tables.get(column.name):  # each gem and jewel is priced by itself
                if number > limits.DICE:
                    raise AffrayError(f"{number:,} {column.name} is over the limit of {limits.DICE:,}.")
                rows = (values.at(_roll(scene, Amount(values.dice))) for _ in range(number))
                prices = Counter(_roll(scene, _amount(price)) for (price,) in rows)
                parts += [
                    Part(Amount(_ONE.dice, count), column.name, Amount(_ONE.dice, price), Fraction(1))
                    for price, count in sorted(prices.items())
                ]
            elif coin := _coin(scene.rules, column.name):
                parts.append(Part(Amount(_ONE.dice, number), coin[0], _ONE, coin[1]))
    return parts, things


def _pile(rules: Rulebook, part: Part, number: int, value: int) -> Pile:
    is_coin = part.is_coins and (not part.what or keyword(part.what) in coins_of(rules))
    return Pile(number, part.what or main_coin(rules), str(value * part.coin), is_coin)


def fixed_sum(rules: Rulebook, text: str) -> Money:
    """Money that is written with no dice."""
    piles = []
    for part in parse_treasure(rules, text):
        if isinstance(part, Hoard) or part.number.dice.pool or part.value.dice.pool:
            raise AffrayError(f"{in_quotes(text)} needs a roll. Give the sum itself, such as 23 gp.")
        piles.append(_pile(rules, part, _most(part.number), _most(part.value)))
    return pooled(piles)


def is_coins(rules: Rulebook, text: str) -> bool:
    """Whether it is such as `23 gp` or `5 gold 3 silver`, and nothing else."""
    sums = list(_COINS.finditer(text))
    named = all(found["coin"] and _coin(rules, found["coin"]) for found in sums)
    return bool(sums) and named and not _COINS.sub("", text).strip()


def counted(scene: Scene, written: list[Part | Hoard]) -> Haul:
    parts, things = list[Part](), list[str]()
    for one in written:
        if isinstance(one, Part):
            parts.append(one)
        elif _comes_up(scene, one.chance):
            its_parts, its_things = _rolled(scene, one)
            parts, things = parts + its_parts, things + its_things
    piles, terms = [], []
    for part in parts:
        number, value = _roll(scene, part.number), _roll(scene, part.value)
        piles.append(_pile(scene.rules, part, number, value))
        own = number * value * part.coin
        what = singular(part.what) if number == 1 and not part.is_coins else part.what
        text = f"{number:,} {what}".strip() + ("" if part.is_coins else f" at {value:,}")
        terms.append(text if own == number or number == 1 else f"{text} ({figure(own)})")
    if len(written) < 2 and all(
        isinstance(one, Part) and not (one.what or one.number.dice.pool) for one in written
    ):
        return Haul(pooled(piles), "")
    return Haul(pooled(piles), " + ".join(terms) or "no coins", tuple(things))


def mean_worth(part: Part) -> Fraction:
    """In the main coin, with any dice at their average."""

    def mean(amount: Amount) -> Fraction:
        return (Fraction(sum(span(amount.dice.pool)), 2) + amount.dice.plus) * amount.times

    return mean(part.number) * mean(part.value) * part.coin
