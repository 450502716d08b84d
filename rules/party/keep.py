"""What the party uses up by the day: rations and wages. Running short stops nothing, but the log says so."""

from affray.rules.combat.holdings import exchange, gear_of
from affray.rules.combat.scene import Scene
from affray.rules.combat.traits import is_absent
from affray.rules.model import kinds
from affray.rules.model.money import pooled, worth_of
from affray.rules.party.hooks import campaign_of
from affray.rules.party.purses import (
    THE_PARTY,
    add_money,
    money_text,
    take_money,
    wage_of,
)
from affray.rules.text import plural
from affray.rules.things.supplies import rations_in


def _eat(scene: Scene, who: int, days: int) -> None:
    rations = rations_in(scene.rules, gear_of(scene.rules, scene.roster[who]))
    held = sum(thing.number for thing in rations)
    hungry = days
    for thing in sorted(rations, key=lambda thing: "iron" in thing.name.lower()):  # which keep
        eaten = min(hungry, thing.number)
        if eaten:
            exchange(scene, who, out=[thing.so_many(eaten)])
        hungry -= eaten
    if held > days:
        scene.emit(kinds.EATS, who, numbers=(held - days,), words=(plural(days, "ration"),))
    elif held:
        short = f", and went {plural(hungry, 'day')} without" if hungry else ""
        scene.emit(kinds.OUT_OF_FOOD, who, words=(short,))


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
    if not days:
        return
    for one in list(scene.roster.values()):
        if one.status in ("dead", "captured") or is_absent(one):
            continue
        if "animal" not in one.sheet.get("tags", ()):  # the rations on a mule are not the mule's
            _eat(scene, one.id, days)
        pay_wage(scene, one.id, days)
