"""Rolling a treasure: its dice, its chances, the worth of each gem, and then its magic items."""

import re
from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from msgspec.structs import replace

from affray.rules import limits
from affray.rules.combat.scene import Scene
from affray.rules.dice.table_dice import parse_table_dice
from affray.rules.english import singular
from affray.rules.errors import AffrayError
from affray.rules.model.events import total
from affray.rules.model.money import Money, figure, pooled, worth_of
from affray.rules.model.rulebook import Rulebook
from affray.rules.party.finds import Wanted, roll_wanted, things_of
from affray.rules.party.treasure import (
    AMOUNT,
    ONE,
    Amount,
    Hoard,
    Part,
    coin_called,
    parse_treasure,
    pile_of,
    price_in,
    read_amount,
)
from affray.rules.rolling.checking import check_table
from affray.rules.rolling.links import onward_in
from affray.rules.rolling.roller import Result, row_for, tables_of
from affray.rules.rolling.throwing import throw
from affray.rules.text import in_quotes, late_pattern
from affray.rules.things.thing import split_things

_ROLL = "treasure"
_CHANCE_OF = late_pattern(r"(?:([0-9]{1,3})% )?(.+)")
_NO_COINS = "no coins"
_UNPRICED = ("gems", "jewellery")
_VALUABLES = late_pattern(rf"({AMOUNT}) (?:(gem)(?:stone)?s?|(?:pieces? of )?jewel(?:le)?ry)", re.I)
_AND = late_pattern(r"(?i)(?:^| )(?:and|plus|&) (?![^(]*\))| \+ (?![^(]*\))")
_COINS = late_pattern(rf"(?:{AMOUNT}) ?[csegp]p\b", re.I)
_BY_CHANCE = late_pattern(r"([0-9]{1,3}) ?%:? (?:chance (?:of|for) )?(.+)", re.I)


class Haul(NamedTuple):
    money: Money
    working: str  # empty for a plain number
    wanted: tuple[Wanted, ...] = ()  # still to be rolled
    things: tuple[str, ...] = ()

    @property
    def worth(self) -> Fraction:
        return worth_of(self.money)


def _roll(scene: Scene, amount: Amount) -> int:
    return max(0, total(scene.throw_sum(_ROLL, amount.dice, each=True))) * amount.times


def _comes_up(scene: Scene, chance: int) -> bool:
    return chance >= 100 or scene.roll(_ROLL, (100,), each=True) <= chance


def _exactly(number: int) -> Amount:
    return Amount(ONE.dice, number)


def _priced(scene: Scene, what: str, number: int) -> list[Part]:
    """Price each gem or jewel by itself: on the GM's table if each of its rows has a price, or the game's."""
    if number > limits.DICE:
        raise AffrayError(f"{number:,} {what} is over the limit of {limits.DICE:,}.")
    tables, usual = tables_of(scene), scene.rules.tables[what]
    own = tables.own(what)
    own_prices = {row.text: price_in(scene.rules, row.text) for row in (own.rows if own else ())}
    if own and own_prices and all(own_prices.values()):
        check_table(tables, own)
    else:
        own = None
    prices = Counter[tuple[int, Fraction]]()
    for _ in range(number):
        if own:
            row = row_for(own, total(throw(scene, _ROLL, parse_table_dice(own.dice), each=True)))
            price = own_prices[row.text]
            assert price
            prices[_roll(scene, price.value), price.coin] += 1
        else:
            (text,) = usual.at(_roll(scene, Amount(usual.dice)))
            prices[_roll(scene, read_amount(text)), Fraction(1)] += 1
    return [
        Part(_exactly(count), what, _exactly(each), coin) for (each, coin), count in sorted(prices.items())
    ]


def _rolled(scene: Scene, hoard: Hoard) -> tuple[list[Part], list[Wanted]]:
    """Its coins and valuables, and its magic. A cell is like `25% d6x1000` or `40% 3 magic items`."""
    if hoard.table == "treasure_types" and tables_of(scene).own(f"treasure type {hoard.row}"):
        return [], [Wanted(1, f"treasure type {hoard.row}")]
    if hoard.table:
        table = scene.rules.tables[hoard.table]
        cells = list(zip((column.name for column in table.shape.columns), table.rows[hoard.row], strict=True))
    else:
        cells = [("magic", hoard.row)]
    parts, wanted = list[Part](), list[Wanted]()
    for column, cell in cells:
        found = _CHANCE_OF.fullmatch(cell)
        if not found or not _comes_up(scene, int(found[1] or 100)):
            continue
        for item in found[2].split(", "):
            dice, _, what = item.partition(" ")
            if not re.fullmatch(AMOUNT, dice):
                raise AffrayError(f"table {hoard.table}: {in_quotes(cell)} should be such as 25% d6x1000.")
            number, coin = _roll(scene, read_amount(dice)), coin_called(scene.rules, column)
            if what in _UNPRICED and what in scene.rules.tables:
                parts += _priced(scene, what, number)
            elif what:
                wanted.append(Wanted(number, what))
            elif column in scene.rules.tables:
                parts += _priced(scene, column, number)
            elif coin:
                parts.append(Part(_exactly(number), coin[0], ONE, coin[1]))
    return parts, wanted


def counted(scene: Scene, written: Sequence[Part | Hoard]) -> Haul:
    """Roll and add up the money. Any magic items are left to be rolled."""
    parts, wanted = list[Part](), list[Wanted]()
    for one in written:
        if isinstance(one, Part):
            parts.append(one)
        elif _comes_up(scene, one.chance):
            its_parts, its_magic = _rolled(scene, one)
            parts += its_parts
            wanted += its_magic
    piles, terms = [], []
    for part in parts:
        number, value = _roll(scene, part.number), _roll(scene, part.value)
        piles.append(pile_of(scene.rules, part, number, value))
        own = number * value * part.coin
        what = singular(part.what) if number == 1 and not part.is_coins else part.what
        text = f"{number:,} {what}".strip() + ("" if part.is_coins else f" at {value:,}")
        terms.append(text if own == number or number == 1 else f"{text} ({figure(own)})")
    if len(written) < 2 and all(
        isinstance(one, Part) and not (one.what or one.number.dice.pool) for one in written
    ):
        return Haul(pooled(piles), "")
    return Haul(pooled(piles), " + ".join(terms) or _NO_COINS, tuple(wanted))


def _treasure_in(rules: Rulebook, text: str) -> list[Part | Hoard]:
    """The treasure that a part of a row is, or none if it is something else."""
    valuables = _VALUABLES.fullmatch(text)
    if valuables:
        what = "gems" if valuables[2] else "jewellery"
        return [Hoard("", f"{re.sub('[ ,]', '', valuables[1])} {what}")]
    try:
        return parse_treasure(rules, text) if re.search(r"[^\W\dd]", text) else []
    except AffrayError:
        return []


def _is_money(rules: Rulebook, text: str) -> bool:
    return bool(_BY_CHANCE.fullmatch(text) or _COINS.match(text) or _treasure_in(rules, text))


def _sorted_out(scene: Scene, result: Result) -> tuple[list[Part | Hoard], Result]:
    """Part a row such as `500 gp, 3 gems and a horn` into its treasure, and a row of its things."""
    rules, (table, row, fills_a_blank) = scene.rules, result
    if row.treasure or fills_a_blank:
        return parse_treasure(rules, row.treasure) if row.treasure else [], result
    pieces = [piece for part in split_things(row.text.rstrip(".")) for piece in _AND.split(part) if piece]
    # On a table of things, a sum after a thing is only its price.
    telling = pieces if table.name.lower().startswith("treasure") else pieces[:1]
    if not any(_is_money(rules, piece) for piece in telling):
        return [], result
    treasure, things = list[Part | Hoard](), list[str]()
    for piece in pieces:
        chance = _BY_CHANCE.fullmatch(piece)
        if (row.links and onward_in(piece)) or (chance and not _comes_up(scene, int(chance[1]))):
            continue
        text = chance[2] if chance else piece
        parts = _treasure_in(rules, text)
        if not parts and _COINS.match(text):
            raise AffrayError(
                f"The table {in_quotes(table.title)} gives {in_quotes(text)}, which can't be read as "
                "treasure. Write it like 2d6x100 gp or 3 gems at 50."
            )
        treasure += parts
        things += [] if parts else [text]
    return treasure, Result(table, replace(row, things=tuple(things)))


def with_its_magic(scene: Scene, written: Sequence[Part | Hoard]) -> Haul:
    """Roll all of it. A table of the GM's may give more treasure, which is rolled in its turn."""
    haul = counted(scene, written)
    for _ in range(limits.TABLE_DEPTH):
        if not haul.wanted:
            return haul
        results, unrolled = roll_wanted(scene, haul.wanted)
        rows = [_sorted_out(scene, result) for result in results]
        things = (*haul.things, *things_of(scene, (result for _, result in rows)), *unrolled)
        more = counted(scene, [part for treasure, _ in rows for part in treasure])
        sums = [one for one in (haul.working, more.working) if one not in ("", _NO_COINS)]
        haul = Haul(pooled(haul.money, more.money), " + ".join(sums) or _NO_COINS, more.wanted, things)
    raise AffrayError(
        f"That treasure's tables lead to more treasure over {limits.TABLE_DEPTH} times. Change one."
    )
