"""A tiny game, to show that one needs nothing outside its own package but a line in the registry."""

from pathlib import Path

from affray.rules.actions import MOD, NamedRoll
from affray.rules.dice import D6
from affray.rules.events import Term, Wording, total
from affray.rules.fields import Field
from affray.rules.game import Column, Game, common_options
from affray.rules.strikes import attack_modifiers, strike_action, unable


def _barred(rules, combatant):
    return unable(combatant) or ("has swung already" if combatant.tally.get("swung") else None)


def _swing(fight, attacker, target, command):
    fight.tally(attacker.id, swung=1)
    fluff = Term(fight.rules.profile(attacker)["fluff"], "fluff")
    terms = (fight.throw("swing", D6, attacker.id), fluff, *attack_modifiers(attacker, command))
    fight.emit("whack", attacker.id, target.id, sums=(terms,))
    (damage,) = fight.rules.tables["feathers"].at(total(terms))
    fight.harm(target.id, damage, attacker.id)


class PillowFight(Game):
    id = "pillows"
    title = "Pillow Fight"
    folder = Path(__file__).parent
    fields = (Field("fluff", "number", "added to a swing", 0),)
    options = common_options("listed", reroll=False)
    actions = (strike_action("attack", "Swing", "a", _swing, _barred, (MOD,), (NamedRoll("swing", 6),)),)
    columns = (Column("Fluff", 5),)
    wordings = {"whack": Wording("{who} whacks {target}: {sum[0]}.", "{who} whacks {target}.")}  # noqa: RUF012

    def cells(self, rules, combatant):
        return (str(rules.profile(combatant)["fluff"]),)


GAME = PillowFight()
