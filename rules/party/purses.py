"""Members' purses and wages, money in words, and paying a sum out of what there is."""

import re
from collections.abc import Iterable
from fractions import Fraction
from typing import NamedTuple

from msgspec.structs import replace

from affray.rules import limits
from affray.rules.combat.scene import Scene
from affray.rules.english import plural_of, singular
from affray.rules.errors import AffrayError
from affray.rules.model.combatant import Sheet
from affray.rules.model.money import Money, Pile, figure, less, pooled, worth_of
from affray.rules.model.rulebook import Rulebook, per_sheet
from affray.rules.party.hooks import campaign_of
from affray.rules.party.treasure import coins_of, fixed_sum, main_coin

THE_PARTY = 0  # in place of a member's id
_A_DAY = re.compile(r"(?i) ?(?:a |per |/ ?)day$")


def _coins(rules: Rulebook) -> list[Pile]:
    """One of each, the dearest first."""
    named = [Pile(1, name, str(worth)) for name, worth in dict(coins_of(rules).values()).items()]
    return list(pooled(dict.fromkeys([*named, Pile(1, main_coin(rules))])))


def in_coins(rules: Rulebook, worth: Fraction, rather: Iterable[Pile] = ()) -> Money:
    """The whole of it in the main coin, and the rest in one smaller coin: a `rather` one, if that will do."""
    whole, rest = divmod(worth, 1)
    smaller = [coin for coin in (*rather, *_coins(rules)) if coin.is_coin and coin.worth_of_one < 1]
    change = [coin.so_many(rest // coin.worth_of_one) for coin in smaller if not rest % coin.worth_of_one]
    if rest and not change:
        raise AffrayError(f"The game's coins can't make change for {figure(rest)}.")
    return pooled([Pile(whole, main_coin(rules))], change[:1])


def rounded_up(rules: Rulebook, worth: Fraction) -> Fraction:
    """To the smallest coin."""
    smallest = _coins(rules)[-1].worth_of_one
    return -(-worth // smallest) * smallest


def pile_text(rules: Rulebook, pile: Pile) -> str:
    """As treasure is typed."""
    if pile.is_coin:
        return f"{pile.number:,} {singular(pile.what) if pile.number == 1 else pile.what}".strip()
    what = singular(pile.what)
    if pile.number > 1 and not what.endswith("ry"):  # jewellery has no plural
        what = plural_of(what)
    if pile.worth_of_one.denominator == 1:
        return f"{pile.number:,} {what} at {int(pile.worth_of_one):,}"
    coin = next(coin for coin in _coins(rules) if not pile.worth_of_one % coin.worth_of_one)
    return f"{pile.number:,} {what} at {pile.worth_of_one // coin.worth_of_one:,} {coin.what}"


def money_text(rules: Rulebook, money: Iterable[Pile]) -> str:
    return ", ".join(pile_text(rules, pile) for pile in money) or "nothing"


class Funds(NamedTuple):
    """A member's money, or the party's."""

    carried: Money
    stashed: Money

    @property
    def worth(self) -> Fraction:
        return worth_of((*self.carried, *self.stashed))


def _money_in(rules: Rulebook, sheet: Sheet, field: str) -> Money:
    try:
        return pooled(*(fixed_sum(rules, text) for text in sheet.get(field, ())))
    except AffrayError as error:
        raise AffrayError(error.at(field)) from None


@per_sheet
def funds_of(rules: Rulebook, sheet: Sheet) -> Funds:
    return Funds(_money_in(rules, sheet, "purse"), _money_in(rules, sheet, "savings"))


def wage_of(rules: Rulebook, sheet: Sheet) -> Money:
    """For a day."""
    try:
        return fixed_sum(rules, _A_DAY.sub("", sheet.get("wage", "")))
    except AffrayError as error:
        raise AffrayError(error.at("wage")) from None


def funds_with(scene: Scene, who: int) -> Funds:
    """A member's, or for THE_PARTY its treasure."""
    if who == THE_PARTY:
        return Funds(campaign_of(scene).carried, campaign_of(scene).stashed)
    return funds_of(scene.rules, scene.roster[who].sheet)


def set_funds(scene: Scene, who: int, funds: Funds) -> None:
    if funds.worth > limits.TREASURE or max(map(len, funds)) > limits.PILES:
        raise AffrayError(
            f"That would be over the limit of {limits.TREASURE:,}, or of {limits.PILES:,} kinds."
        )
    if who == THE_PARTY:
        scene.campaign = replace(campaign_of(scene), carried=funds.carried, stashed=funds.stashed)
        return
    sheet = dict(scene.roster[who].sheet)
    for field, money in (("purse", funds.carried), ("savings", funds.stashed)):
        sheet[field] = tuple(pile_text(scene.rules, pile) for pile in money)
        if not money:
            del sheet[field]
    scene.change(who, sheet=sheet)


def add_money(scene: Scene, who: int, money: Money) -> None:
    carried, stashed = funds_with(scene, who)
    set_funds(scene, who, Funds(pooled(carried, money), stashed))


class Payment(NamedTuple):
    paid: Money
    left: Money


def _order_of_spending(pile: Pile) -> tuple[bool, bool, Fraction]:
    """The main coin, then the other coins, then valuables."""
    return not pile.is_coin, pile.worth_of_one != 1, -pile.worth_of_one


def pay_from(rules: Rulebook, money: Money, wanted: Money) -> Payment:
    """As much as there is of a sum: in its own coins, then in others, and last by breaking one for change."""
    paid = pooled(
        pile.so_many(min(pile.number, asked.number))
        for asked in wanted
        for pile in money
        if len(pooled([pile, asked])) == 1
    )
    owed = worth_of(wanted) - worth_of(paid)
    for is_coin in (True, False):
        for pile in sorted(less(money, paid), key=_order_of_spending):
            if pile.is_coin == is_coin:
                some = pile.so_many(min(pile.number, owed // pile.worth_of_one))
                paid, owed = pooled(paid, [some]), owed - worth_of([some])
        left = less(money, paid)
        breakable = [pile for pile in left if pile.is_coin == is_coin]
        if owed and breakable:
            broken = min(breakable, key=lambda pile: pile.worth_of_one).so_many(1)
            change = in_coins(rules, broken.worth_of_one - owed, wanted)
            return Payment(pooled(paid, in_coins(rules, owed, wanted)), pooled(less(left, [broken]), change))
    return Payment(paid, less(money, paid))


def still_owed(rules: Rulebook, wanted: Money, paid: Money) -> Money:
    if not paid:
        return wanted
    return in_coins(rules, worth_of(wanted) - worth_of(paid), wanted)


def take_money(scene: Scene, who: int, wanted: Money) -> Money:
    """As much of it as they have: from what is carried, and then from the stash."""
    carried, stashed = funds_with(scene, who)
    first = pay_from(scene.rules, carried, wanted)
    second = pay_from(scene.rules, stashed, still_owed(scene.rules, wanted, first.paid))
    set_funds(scene, who, Funds(first.left, second.left))
    return pooled(first.paid, second.paid)
