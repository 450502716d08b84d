"""Buying, paying, splitting and stashing."""

from fractions import Fraction

from msgspec.structs import replace

from affray.rules.combat.action import FORCE, Action, Slot
from affray.rules.combat.scene import Scene
from affray.rules.combat.traits import things_named
from affray.rules.english import singular
from affray.rules.errors import AffrayError
from affray.rules.model import kinds
from affray.rules.model.command import Command
from affray.rules.model.fields import Field
from affray.rules.model.money import Money, figure, less, pooled, worth_of
from affray.rules.model.rulebook import Rulebook
from affray.rules.party.experience import share_of, shares_experience
from affray.rules.party.hoards import counted
from affray.rules.party.hooks import campaign_of
from affray.rules.party.keep import pay_wage
from affray.rules.party.purses import (
    THE_PARTY,
    Funds,
    add_money,
    funds_with,
    in_coins,
    money_text,
    pay_from,
    rounded_up,
    set_funds,
    still_owed,
    take_money,
)
from affray.rules.party.spoils import tell_of_money
from affray.rules.party.treasure import fixed_sum, parse_treasure
from affray.rules.text import in_quotes, keyword, suggestion
from affray.rules.things.goods import for_sale
from affray.rules.things.thing import Thing, parse_thing, read_gear, recognised, things_text
from affray.rules.verbs import gear

ALL, WAGES = "all", "wages"


def _sum_typed(scene: Scene, text: str) -> Money:
    haul = counted(scene, parse_treasure(scene.rules, text.strip('"')))
    if haul.wanted:
        raise AffrayError(f"{in_quotes(text)} is more than money. Write it like 400 or 22gp 60sp.")
    return haul.money


def _only_one(command: Command, choice: str) -> int:
    named = command.args.get(choice, (THE_PARTY,))
    if len(named) > 1:
        advice = "add the word pool" if choice == "to" else "leave it out"
        raise AffrayError(f"{choice}: name one, not several. For the party's treasure, {advice}.")
    return int(named[0])


def _name_of(scene: Scene, who: int) -> str:
    return "The party" if who == THE_PARTY else scene.roster[who].name


def priced(rules: Rulebook, text: str, price: str = "") -> tuple[Thing, Money]:
    """What is bought, and what it costs. A plural with no number, such as `arrows`, is a whole bundle."""
    written = parse_thing(text)
    thing = recognised(rules, written)
    listing = for_sale(rules, thing.name)
    if listing and written.number == 1 and singular(written.name) != written.name and text[0] != "1":
        thing = thing._replace(number=listing.bundle)
    if price:
        return thing, fixed_sum(rules, price)
    if listing is None:
        advice = suggestion(thing.name, rules.tables["equipment"].rows)
        advice = f" {advice}" if advice.startswith("Did") else ""
        raise AffrayError(
            f"{rules.game.title} has no price for {in_quotes(thing.name)}. Give its price.{advice}"
        )
    each = fixed_sum(rules, listing.price)
    return thing, in_coins(rules, rounded_up(rules, worth_of(each) * thing.number / listing.bundle), each)


def _buy(scene: Scene, command: Command) -> None:
    texts, price = read_gear(command.text), command.args.get("price", "")
    if price and len(texts) > 1:
        raise AffrayError("price: it is for one thing. Buy the others apart.")
    rules = scene.rules = scene.rules.stocked(things_named(texts), command.powers)
    bought = [priced(rules, text, price) for text in texts]
    things, cost = [thing for thing, _ in bought], pooled(*(cost for _, cost in bought))
    for who in command.who:
        buyer = scene.roster[who]
        at_hand = funds_with(scene, who).worth + campaign_of(scene).treasure
        if buyer.status == "dead":
            raise AffrayError(f"{buyer.name} is dead.")
        if at_hand < worth_of(cost):
            has = f"{buyer.name} and the party have only {figure(at_hand)}"
            scene.forbid(command, f"That costs {money_text(rules, cost)}, and {has}")
        own = take_money(scene, who, cost)
        common = take_money(scene, THE_PARTY, still_owed(rules, cost, own))
        paid = money_text(rules, in_coins(rules, worth_of((*own, *common)), cost))
        if common:
            paid += f" ({figure(worth_of(common))} of it the party's)" if own else " of the party's"
        scene.emit(kinds.BUYS, who, words=(things_text(rules, things), paid))
        gear.receive(scene, who, gear.with_charges(scene, things))


def _pay_wages(scene: Scene) -> None:
    owed = [one.id for one in scene.roster.values() if one.sheet.get("unpaid") and one.status != "dead"]
    if not owed:
        raise AffrayError("No wages are owed. They are paid from the party's treasure as each day passes.")
    before = campaign_of(scene).treasure
    for who in owed:
        pay_wage(scene, who)
    if campaign_of(scene).treasure == before:
        raise AffrayError(
            f"The party's treasure is {figure(before)}, which is less than a day's wage. "
            "Pool some money from a purse first."
        )


def _pay(scene: Scene, command: Command) -> None:
    if keyword(command.text) == WAGES:
        return _pay_wages(scene)
    rules, payer, payee = scene.rules, _only_one(command, "from"), _only_one(command, "to")
    to_the_party = command.args.get(_POOL.name)
    if (payer and payer == payee) or (to_the_party and (payee or not payer)):
        raise AffrayError("Money goes from one to another. Check from= and to=.")
    funds, name = funds_with(scene, payer), _name_of(scene, payer)
    wanted = pooled(*funds) if keyword(command.text) == ALL else _sum_typed(scene, command.text)
    if worth_of(wanted) > funds.worth:
        scene.forbid(command, f"{name if payer else 'the party'} has only {figure(funds.worth)}")
    paid = take_money(scene, payer, wanted)
    if worth_of(wanted) > worth_of(paid):  # it was forced, and the rest comes from beyond the books
        paid = wanted
    if payee:
        add_money(scene, payee, paid)
        scene.emit(kinds.PAYS, payer, payee, words=(name, money_text(rules, paid), scene.roster[payee].name))
    elif to_the_party:
        add_money(scene, THE_PARTY, paid)
        scene.emit(kinds.PAYS, payer, words=(name, money_text(rules, paid), "the party's treasure"))
    else:
        scene.emit(kinds.SPENDS, payer, words=(name, money_text(rules, paid)))
    return None


def _split(scene: Scene, command: Command) -> None:
    rules, before = scene.rules, campaign_of(scene)
    shares = {who: share_of(rules, one) for who, one in scene.roster.items() if shares_experience(rules, one)}
    if not shares:
        raise AffrayError("Nobody is here to share it.")
    if command.text and keyword(command.text) != ALL:
        wanted = _sum_typed(scene, command.text)
    elif before.depth and before.carried:  # the stash is not at hand
        wanted = before.carried
    else:
        wanted = pooled(before.carried, before.stashed)
    if worth_of(wanted) > before.treasure:
        raise AffrayError(f"The party has only {figure(before.treasure)}.")
    heap, whole = take_money(scene, THE_PARTY, wanted), sum(shares.values())
    parts = {
        who: pooled(pile.so_many(int(pile.number * share / whole)) for pile in heap)
        for who, share in shares.items()
    }
    if not any(parts.values()):
        raise AffrayError(f"The party has {money_text(rules, heap)} to split, and that won't divide.")
    for who, part in parts.items():
        add_money(scene, who, part)
        scene.emit(kinds.GETS_A_SHARE, who, words=(money_text(rules, part),))
    odd = less(heap, pooled(*parts.values()))
    if before.carried:
        add_money(scene, THE_PARTY, odd)
    else:
        scene.campaign = replace(campaign_of(scene), stashed=pooled(campaign_of(scene).stashed, odd))
    if odd:
        scene.emit(kinds.WILL_NOT_DIVIDE, words=(money_text(rules, odd),))


def _stash(scene: Scene, command: Command) -> None:
    """Leave money somewhere safe, or with `fetch` bring it back."""
    fetching, owners = command.verb == "fetch", command.args.get("from", (THE_PARTY,))
    for who in owners:
        carried, stashed = funds_with(scene, who)
        source, name = stashed if fetching else carried, _name_of(scene, who)
        wanted = source if keyword(command.text) in ("", ALL) else _sum_typed(scene, command.text)
        if worth_of(wanted) > worth_of(source) or not (source or owners[1:]):
            has = "has stashed" if fetching else "carries"
            raise AffrayError(f"{name} {has} {'only ' if source else ''}{money_text(scene.rules, source)}.")
        moved, left = pay_from(scene.rules, source, wanted)
        if fetching:
            set_funds(scene, who, Funds(pooled(carried, moved), left))
        else:
            set_funds(scene, who, Funds(left, pooled(stashed, moved)))
        if moved:
            scene.emit(
                kinds.FETCHED if fetching else kinds.STASHED,
                who,
                words=(name, money_text(scene.rules, moved)),
            )


def _treasure(scene: Scene, command: Command) -> None:
    before, sign = campaign_of(scene).treasure, command.text[:1] if command.text[:1] in "+-" else ""
    if not (text := command.text.removeprefix(sign).strip()):
        raise AffrayError("Give a new total, or a change such as +50 or -20.")
    haul = counted(scene, parse_treasure(scene.rules, text))
    change: Fraction = {"+": haul.worth, "-": -haul.worth}.get(sign, haul.worth - before)
    if before + change < 0:
        raise AffrayError(f"The party has only {figure(before)}.")
    money = haul.money if sign or not before else in_coins(scene.rules, abs(change), haul.money)
    if change > 0:
        add_money(scene, THE_PARTY, money)
    else:
        take_money(scene, THE_PARTY, money)
    tell_of_money(scene, kinds.TREASURE, before, before + change)
    if haul.working:
        scene.emit(kinds.TREASURE_SUM, words=(haul.working,))


_AMOUNT = Field("amount", "text", "such as 50, 22gp 60sp, 2 gems at 50, or all")
_POOL = Field("pool", "flag", "it goes into the party's treasure")
_ANY_AMOUNT = (Slot("value", "AMOUNT", _AMOUNT, optional=True),)
_WHOSE = (Field("from", "combatants", "whose own money it is, if not the party's"),)
TREASURE = Action(
    "treasure",
    "Change the treasure",
    "",
    _treasure,
    (Slot("value", "AMOUNT", Field("amount", "text", "a new total, or +50 or -20")),),
    when="between fights",
    changes_loads=True,
    does="sets the party's treasure, or changes it by +50",
)
ACTIONS = (
    TREASURE,
    Action(
        "buy",
        "Buy",
        "",
        _buy,
        (gear.WHO, gear.THINGS),
        (Field("price", "name", "for all of it, in place of the game's"), FORCE),
        (gear.CHARGES,),
        when="between fights",
        needs=("powers",),
        changes_loads=True,
        does="pays from their purse, and then from the treasure",
    ),
    Action(
        "pay",
        "Pay",
        "",
        _pay,
        (Slot("value", "AMOUNT", _AMOUNT),),
        (
            Field("from", "combatants", "whose purse it comes from, if not the party's treasure"),
            Field("to", "combatants", "whose purse it goes to, if it is not spent"),
            _POOL,
            FORCE,
        ),
        when="between fights",
        changes_loads=True,
        does="moves or spends money. AMOUNT may be all, or wages",
    ),
    Action(
        "split",
        "Split the treasure",
        "",
        _split,
        _ANY_AMOUNT,
        when="between fights",
        changes_loads=True,
        does="divides the treasure into purses",
    ),
    Action(
        "stash",
        "Stash the treasure",
        "",
        _stash,
        _ANY_AMOUNT,
        _WHOSE,
        when="between fights",
        changes_loads=True,
        does="leaves money where it is safe",
    ),
    Action(
        "fetch",
        "Fetch from the stash",
        "",
        _stash,
        _ANY_AMOUNT,
        _WHOSE,
        when="between fights",
        changes_loads=True,
        does="brings stashed money back",
    ),
)
