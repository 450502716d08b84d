"""What the party uses up by the day: rations and wages. Running short stops nothing, but the log says so."""

from affray.rules.combat.holdings import exchange, gear_of
from affray.rules.combat.scene import Scene
from affray.rules.combat.traits import is_absent
from affray.rules.model import kinds
from affray.rules.model.combatant import is_animal
from affray.rules.model.money import pooled, worth_of
from affray.rules.model.state import State
from affray.rules.party.hooks import campaign_of
from affray.rules.party.load import on_their_feet
from affray.rules.party.purses import (
    THE_PARTY,
    add_money,
    money_text,
    take_money,
    wage_of,
)
from affray.rules.text import plural
from affray.rules.things.supplies import rations_in


def days_of_food(state: State) -> dict[str, int]:
    """How many rations each member who eats them has, by name."""
    eaters = (one for one in on_their_feet(state.party()) if not is_animal(one.sheet))
    return {
        one.name: sum(thing.number for thing in rations_in(state.rules, gear_of(state.rules, one)))
        for one in eaters
    }


def _eat(scene: Scene, who: int, days: int) -> int:
    """Spend their rations, and return how many are left."""
    rations = rations_in(scene.rules, gear_of(scene.rules, scene.roster[who]))
    held = sum(thing.number for thing in rations)
    hungry = days
    for thing in sorted(rations, key=lambda thing: "iron" in thing.name.lower()):  # which keep
        eaten = min(hungry, thing.number)
        if eaten:
            exchange(scene, who, out=[thing.so_many(eaten)])
        hungry -= eaten
    if 0 < held <= days:
        short = f", and went {plural(hungry, 'day')} without" if hungry else ""
        scene.emit(kinds.OUT_OF_FOOD, who, words=(short,))
    return max(0, held - days)


def _tell_of_the_meals(scene: Scene, left: dict[int, int], days: int) -> None:
    """Log the rations that are left. The party has one line, since one each would fill the log."""
    eaten = (plural(days, "ration"),)
    together = [who for who in left if scene.rules.is_players(scene.roster[who].side)]
    if len(together) > 1:
        scene.emit(kinds.ALL_EAT, numbers=(min(left[who] for who in together),), words=eaten)
    for who, rations in left.items():
        if len(together) == 1 or who not in together:
            scene.emit(kinds.EATS, who, numbers=(rations,), words=eaten)


def pay_wage(scene: Scene, who: int, days: int = 0) -> None:
    """For so many days more, and any that are owed, as far as the party's treasure goes."""
    rules, sheet = scene.rules, scene.roster[who].sheet
    wage, due = wage_of(rules, sheet), sheet.get("unpaid", 0) + days
    if not (wage and due):
        return
    paid_for = min(due, campaign_of(scene).treasure // worth_of(wage))
    sheet = {name: value for name, value in sheet.items() if name != "unpaid"}
    scene.change(who, sheet=sheet | ({"unpaid": due - paid_for} if due > paid_for else {}))
    if paid_for:
        paid = take_money(scene, THE_PARTY, pooled(pile.so_many(pile.number * paid_for) for pile in wage))
        add_money(scene, who, paid)
        scene.emit(kinds.WAGE_PAID, who, words=(money_text(rules, paid), plural(paid_for, "day")))
    if due > paid_for:
        scene.emit(kinds.WAGE_OWED, who, words=(plural(due - paid_for, "day"),))


def pass_days(scene: Scene, days: int) -> None:
    """Eat the days' rations and pay their wages."""
    present = [
        one for one in scene.roster.values() if one.status not in ("dead", "captured") and not is_absent(one)
    ]
    # The rations on a mule are not the mule's.
    eaters = [one.id for one in present if not is_animal(one.sheet)]
    left = {who: _eat(scene, who, days) for who in eaters}
    _tell_of_the_meals(scene, {who: rations for who, rations in left.items() if rations}, days)
    for one in present:
        pay_wage(scene, one.id, days)
