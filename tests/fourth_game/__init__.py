"""A tiny game, to show that one needs nothing outside its own package but a line in the registry."""

from pathlib import Path

from affray.rules.combat.action import MOD, NamedRoll
from affray.rules.combat.attacks import strike_action
from affray.rules.combat.readiness import attack_modifiers, unable
from affray.rules.combat.saving_throws import save_action
from affray.rules.dice.notation import D6
from affray.rules.game import Column, Game, common_options
from affray.rules.model.events import Check, EventKind, Term, declared_in, total
from affray.rules.model.fields import Field
from affray.rules.model.rulebook import per_sheet

WHACK = EventKind("whack", "{who} whacks {target}: {sum[0]}.", "{who} whacks {target}.")
YAWN = EventKind("yawn", "{who} yawns.")
SIGH = EventKind("sigh", "{who} sighs.")


@per_sheet
def fluff_of(rules, sheet):
    return Term(sheet.get("fluff", 0), "fluff")


def _barred(rules, combatant):
    return unable(combatant) or ("has swung already" if combatant.tally.get("swung") else None)


def _swing(scene, attacker, target, command):
    scene.count_for_round(attacker.id, swung=1)
    fluff = fluff_of(scene.rules, attacker.sheet)
    terms = (scene.throw("swing", D6, attacker.id), fluff, *attack_modifiers(attacker, command))
    scene.emit(WHACK, attacker.id, target.id, sums=(terms,))
    (damage,) = scene.rules.tables["feathers"].at(total(terms))
    scene.harm(target.id, damage, attacker.id)


class PillowFight(Game[Term]):
    id = "pillows"
    title = "Pillow Fight"
    folder = Path(__file__).parent
    fields = (Field("fluff", "number", "added to a swing", 0),)
    options = common_options("listed", reroll=False)
    saves = Field("kind", "choice", choices=("giggles",))
    actions = (
        strike_action("attack", "Swing", "a", _swing, _barred, (MOD,), (NamedRoll("swing", 6),)),
        save_action(saves),
    )
    columns = (Column("Fluff", 5),)
    own_kinds = declared_in(globals())

    def profile(self, rules, sheet):
        return fluff_of(rules, sheet)

    def cells(self, rules, combatant):
        return (str(fluff_of(rules, combatant.sheet).value),)

    def saving_throw(self, rules, combatant, kind):
        return Check((Term(10),), label=kind)

    def begin_turn(self, scene, who):
        scene.emit(YAWN, who)

    def end_turn(self, scene, who):
        scene.emit(SIGH, who)


GAME = PillowFight()
