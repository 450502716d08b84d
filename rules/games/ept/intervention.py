"""Calling on a god or a cohort for divine intervention (Sec. 2110)."""

from affray.rules.combat.action import ACTOR, FORCE, Action, NamedRoll
from affray.rules.combat.readiness import check_actor, spend_attacks, unable
from affray.rules.combat.scene import Scene
from affray.rules.dice.notation import D6, D100
from affray.rules.games.ept import kinds
from affray.rules.games.ept.sheet import profile_of
from affray.rules.model.combatant import Combatant, Effect
from affray.rules.model.command import Command
from affray.rules.model.durations import rounds_in
from affray.rules.model.events import Term, total
from affray.rules.model.fields import Field
from affray.rules.model.rulebook import Rulebook

_PRAYED = "prayed"  # the effect on one who must wait to call again
_DAYS_BETWEEN = 7
_LOWEST_LEVEL = 2
_BY_PROFESSION = {"priest": 5, "magic user": 3}
_COHORT = Field("cohort", "flag", "they call on the god's cohort")
_OFFERING = Field(
    "mod",
    "number",
    "for an offering: 5,000 K 1, an amulet or scroll 2, arms 2 to 4, an Eye 5, an item or book 10",
    0,
    label="offering",
)


def _barred(rules: Rulebook, one: Combatant) -> str | None:
    if (profile_of(rules, one.sheet).level or 0) < _LOWEST_LEVEL:
        return f"is no character of level {_LOWEST_LEVEL} or more"
    if one.has(_PRAYED):
        return "has called for intervention within the week"
    return unable(one)


def _pray(scene: Scene, command: Command) -> None:
    (who,) = command.who
    check_actor(scene, command, _barred, who)
    own, table = profile_of(scene.rules, scene.roster[who].sheet), scene.rules.tables["intervention"]
    level, row = own.level or 1, table.at(own.level or 1)
    retribution_to, nothing_to = row[2:] if command.args.get(_COHORT.name) else row[:2]
    scene.involved = (who,)
    spend_attacks(scene, who)
    terms = (
        scene.throw("roll", D100, who, f"needs over {nothing_to}"),
        Term(_BY_PROFESSION.get(own.profession, 0), own.profession),
        Term(command.args.get(_OFFERING.name, 0), "offering"),
    )
    if total(terms) > nothing_to:
        kind = kinds.INTERVENTION
    elif total(terms) > retribution_to:
        kind = kinds.UNANSWERED
    else:
        kind = kinds.RETRIBUTION
    called = "a cohort" if command.args.get(_COHORT.name) else "a god"
    scene.emit(kind, who, 0, (retribution_to, nothing_to), (terms,), (called,), table.stand_in)
    scene.place(who, Effect(_PRAYED, rounds_in(_DAYS_BETWEEN, "day", scene.rules.rounds_per_turn)))
    if kind is kinds.RETRIBUTION:
        damage = scene.throw("damage", D6 * level)
        scene.emit(kinds.SMITTEN, sums=((damage,),))
        scene.harm(who, damage.value)
    scene.involved = ()


PRAY = Action(
    "pray",
    "Call for divine intervention",
    "",
    _pray,
    (ACTOR,),
    (_COHORT, _OFFERING, FORCE),
    (NamedRoll("roll", 100), NamedRoll("damage")),
    starts_fight=True,
    aliases=("intervention",),
    when="always",
)
