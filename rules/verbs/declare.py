"""Declaring a spell. `Fight.spoil_spell` is what may then become of it."""

from affray.rules.combat.action import ACTOR, FORCE, Action, Slot
from affray.rules.combat.readiness import check_actor
from affray.rules.combat.scene import DECLARED, Scene, declared_spell
from affray.rules.errors import AffrayError
from affray.rules.model import kinds
from affray.rules.model.command import Command
from affray.rules.model.powers import POWER_NAME
from affray.rules.model.rulebook import Rulebook
from affray.rules.verbs.cast import power_called, why_not


def check_spells_are_declared(rules: Rulebook) -> None:
    if not rules.options["declared_spells"]:
        raise AffrayError(
            "Spells are not declared under these rules. Turn on the option for declared spells."
        )


def _declare(scene: Scene, command: Command) -> None:
    check_spells_are_declared(scene.rules)
    (who,) = command.who
    caster = scene.roster[who]
    power = power_called(scene.rules, caster, command.text, command.powers)
    if power.kind != "spell":
        raise AffrayError(f"{power.name} is no spell, so it needs no declaring.")
    if declared_spell(caster) == power.name:
        raise AffrayError(f"{caster.name} has declared {power.name} already.")
    scene.rules = scene.rules.with_powers([power])
    check_actor(scene, command, lambda rules, one: why_not(rules, one, power), who)
    scene.drop_declaration(who)
    scene.count_for_round(who, **{DECLARED + power.name: 1})
    scene.emit(kinds.DECLARES, who, words=(power.name,))


DECLARE = Action(
    "declare",
    "Declare a spell",
    "Q",
    _declare,
    (ACTOR, Slot("power", "POWER", POWER_NAME)),
    (FORCE,),
    does="declares a spell for this round",
)
