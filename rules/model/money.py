"""Money, which is exact: piles of like coins and of like valuables."""

from collections.abc import Iterable
from fractions import Fraction

from msgspec import Struct
from msgspec.structs import replace

from affray.rules.english import singular
from affray.rules.text import keyword


class Pile(Struct, frozen=True, array_like=True):
    number: int
    what: str  # a coin's name, or such as gems
    each: str = "1"  # the worth of one in the main coin, as a fraction
    is_coin: bool = True

    @property
    def worth_of_one(self) -> Fraction:
        return Fraction(self.each)

    def so_many(self, number: int) -> "Pile":
        return replace(self, number=number)


Money = tuple[Pile, ...]


def worth_of(money: Iterable[Pile]) -> Fraction:
    return sum((pile.number * pile.worth_of_one for pile in money), Fraction())


def pooled(*sums: Iterable[Pile]) -> Money:
    """Count like piles together, with coins first and the dearest first. A number below 0 takes away."""
    piles: dict[tuple[str, str, bool], Pile] = {}
    for pile in (pile for money in sums for pile in money):
        sort = (keyword(singular(pile.what)), pile.each, pile.is_coin)
        piles[sort] = pile.so_many(pile.number + piles[sort].number) if sort in piles else pile
    kept = (pile for pile in piles.values() if pile.number and pile.worth_of_one)
    return tuple(sorted(kept, key=lambda pile: (not pile.is_coin, -pile.worth_of_one, pile.what)))


def less(money: Iterable[Pile], taken: Iterable[Pile]) -> Money:
    return pooled(money, (pile.so_many(-pile.number) for pile in taken))


def figure(number: Fraction, places: int = 4) -> str:
    return f"{float(number):,.{places}f}".rstrip("0").rstrip(".")


def as_number(worth: Fraction) -> int | float:
    """For JSON."""
    return int(worth) if worth.denominator == 1 else float(worth)
