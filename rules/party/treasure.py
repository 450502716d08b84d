"""Treasure as GMs write it: `22gp 60sp`, `3 gems at 50`, `2d6x100 gp`. Anything else is refused."""

import re
from fractions import Fraction
from typing import NamedTuple

from affray.rules import limits
from affray.rules.dice.notation import DIE, DiceSum, is_range, parse_dice, span
from affray.rules.english import IN_WORDS, singular
from affray.rules.errors import AffrayError
from affray.rules.model.fields import plain_text
from affray.rules.model.money import Money, Pile, pooled
from affray.rules.model.rulebook import Rulebook
from affray.rules.rolling.names import name_key
from affray.rules.rolling.of_the_game import title_of
from affray.rules.text import in_quotes, keyword, late_pattern, listed

_NUMBER = r"[0-9]{1,3}(?:,[0-9]{3})+(?![0-9])|[0-9]{1,12}"
_DICE = rf"{DIE}(?:[+-][0-9]{{1,4}}(?![0-9d]))?"
AMOUNT = rf"(?:{_DICE}|[0-9]{{1,6}}[-–][0-9]{{1,6}}|{_NUMBER})(?: ?[x×*] ?(?:{_NUMBER}))?"
_WORD = r"[^\W\d][^\W\d'’.-]*(?:['’.-][^\W\d]*)*"
_VALUABLES = late_pattern(
    rf"(?:(?P<number>{AMOUNT}) ?|(?:an?|one) )?(?P<what>{_WORD}(?: (?!and an? ){_WORD}){{0,4}}?) ?"
    rf"(?P<how>\bat |@ ?|\bworth |\()(?P<value>{AMOUNT})"
    rf"(?: ?(?!each\b|and\b)(?P<coin>{_WORD}))?(?P<each> each| apiece)?\)?",
    re.I,
)
_COINS = late_pattern(
    rf"(?P<number>{AMOUNT})(?: ?(?!and\b)(?P<coin>{_WORD})(?: (?:pieces?|coins?)\b)?)?", re.I
)
_HOARD = late_pattern(
    r"(?:(?:treasure )?(?:type|tt) ?(?P<type>[a-z](?: (?!and\b)[a-z]{2,})?)|level ?(?P<level>[0-9]{1,3}))"
    r"(?![a-z0-9])(?: (?P<chance>[0-9]{1,2})%)?",
    re.I,
)
_MAGIC = late_pattern(rf"({AMOUNT}) ([^\W\d]+(?: [^\W\d]+){{0,5}}?)(?= ?[;+&,.]| and |$)", re.I)
_TIMES = late_pattern(r" [x×] ?([1-9][0-9]{0,3})(?![0-9a-z,])", re.I)  # a part is rolled so many times over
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
        return self.value == ONE


class Hoard(NamedTuple):
    """A row of one of the game's tables of treasure. With no table, it is such as `d4 potions`."""

    table: str
    row: str
    chance: int = 100


ONE = Amount(DiceSum(plus=1))


def read_amount(text: str) -> Amount:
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


def coin_called(rules: Rulebook, word: str | None) -> tuple[str, Fraction] | None:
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


def _tables_of_things(rules: Rulebook) -> list[str]:
    return [name for name, table in rules.tables.items() if table.shape.gives == "things"]


def _part(rules: Rulebook, text: str) -> tuple[Part | Hoard, int]:
    """The part at the start of the text, and its length."""
    if hoard := _HOARD.match(text):
        return _hoard(rules, hoard), hoard.end()
    magic = _MAGIC.match(text)
    if magic and name_key(magic[2]) in map(name_key, _tables_of_things(rules)):
        return Hoard("", f"{magic[1].replace(' ', '').replace(',', '')} {magic[2]}"), magic.end()
    coins, valuables = _COINS.match(text), _VALUABLES.match(text)
    if coins and (coin := coin_called(rules, coins["coin"])) and not (valuables and coins["coin"]):
        return Part(read_amount(coins["number"]), coin[0], ONE, coin[1]), coins.end()
    if valuables and (coin := coin_called(rules, valuables["coin"])):
        is_each_of_some = valuables["each"] and not valuables["number"]
        if is_each_of_some or re.match(_SEVERAL, valuables[0], re.I):
            raise AffrayError(f"{in_quotes(valuables[0])}: say how many in figures, as in 3 gems at 50.")
        number = read_amount(valuables["number"] or "1")
        if number != ONE and valuables["how"].strip().lower() not in ("at", "@") and not valuables["each"]:
            raise AffrayError(
                f"{in_quotes(valuables[0])} could be each or in all. Write at, as in 3 gems at 50."
            )
        return Part(number, valuables["what"], read_amount(valuables["value"]), coin[1]), valuables.end()
    word = (valuables and valuables["coin"]) or (coins and coins["coin"])
    if word and word.lower() == "magic":
        tables = listed((title_of(name).lower() for name in _tables_of_things(rules)), 30) or "none"
        raise AffrayError(f"{in_quotes(text)} names no table of magic things. This game has {tables}.")
    if word:
        known = listed(dict.fromkeys(name for name, _ in coins_of(rules).values())) or "none by name"
        raise AffrayError(
            f"{in_quotes(word)} is no coin ({known}). For gems, give their worth, as in 3 gems at 50."
        )
    types = rules.tables.get("treasure_types")
    if types and types.label(text):
        raise AffrayError(
            f"{in_quotes(text)} is not treasure. For that type, write: type {types.label(text)}"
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
        ended_in_a_word, text = not text[length - 1].isdigit(), text[length:]
        times = _TIMES.match(text) if ended_in_a_word else None
        parts += [part] * (int(times[1]) if times else 1)
        if len(parts) > limits.PILES:
            raise AffrayError(f"{in_quotes(whole)} is over the limit of {limits.PILES:,} parts.")
        text = text[times.end() :] if times else text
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


def for_a_band(text: str, number: int) -> str:
    """Turn a bestiary's treasure, such as `type P per creature`, into that of so many creatures."""
    return text.replace(" per creature", f" x{number}" if number > 1 else "")


def names_a_hoard(rules: Rulebook, text: str) -> bool:
    """Whether it is treasure of which some part is rolled on tables."""
    try:
        return any(isinstance(part, Hoard) for part in parse_treasure(rules, text))
    except AffrayError:  # which the command reports
        return False


def pile_of(rules: Rulebook, part: Part, number: int, value: int) -> Pile:
    is_coin = part.is_coins and (not part.what or keyword(part.what) in coins_of(rules))
    return Pile(number, part.what or main_coin(rules), str(value * part.coin), is_coin)


def fixed_sum(rules: Rulebook, text: str) -> Money:
    """Money that is written with no dice."""
    piles = []
    for part in parse_treasure(rules, text):
        if isinstance(part, Hoard) or part.number.dice.pool or part.value.dice.pool:
            raise AffrayError(f"{in_quotes(text)} needs a roll. Give the sum itself, such as 23 gp.")
        piles.append(pile_of(rules, part, _most(part.number), _most(part.value)))
    return pooled(piles)


def price_in(rules: Rulebook, text: str) -> Part | None:
    """The sum in a row such as `Ruby, 500 gp`, or in one that is only a figure."""
    for found in _COINS.finditer(text):
        coin = coin_called(rules, found["coin"])
        if coin and (found["coin"] or found[0] == text.strip()):
            return Part(ONE, "", read_amount(found["number"]), coin[1])
    return None


def is_coins(rules: Rulebook, text: str) -> bool:
    """Whether it is such as `23 gp` or `5 gold 3 silver`, and nothing else."""
    sums = list(_COINS.finditer(text))
    named = all(found["coin"] and coin_called(rules, found["coin"]) for found in sums)
    return bool(sums) and named and not _COINS.sub("", text).strip()


def mean_worth(part: Part) -> Fraction:
    """In the main coin, with any dice at their average."""

    def mean(amount: Amount) -> Fraction:
        return (Fraction(sum(span(amount.dice.pool)), 2) + amount.dice.plus) * amount.times

    return mean(part.number) * mean(part.value) * part.coin
