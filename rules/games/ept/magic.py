"""Who can work Petal Throne's spells and Eyes, and whose body takes their healing."""

from affray.rules.combat.saving_throws import attempt
from affray.rules.combat.scene import Scene
from affray.rules.dice.notation import D100
from affray.rules.games.ept import kinds
from affray.rules.games.ept.sheet import profile_of
from affray.rules.model.combatant import Combatant
from affray.rules.model.events import Check, Term
from affray.rules.model.powers import Power
from affray.rules.model.rulebook import Rulebook

_FEEBLE, _WEAK = 20, 40
_TOLL, _NO_TOLL_FROM = 5, 91  # the Constitution that a revival costs, and the d100 that saves it


def _is_an_eye(power: Power) -> bool:
    return power.kind == "item" and "eye" in power.name.lower().split()


def power_barred(rules: Rulebook, combatant: Combatant, power: Power) -> str | None:
    own = profile_of(rules, combatant.sheet)
    if power.kind == "spell" and own.psychic <= _FEEBLE:
        return f"has too little Psychic Ability for spells ({own.psychic})"
    if _is_an_eye(power) and own.intelligence <= _FEEBLE:
        return f"has too little Intelligence for an Eye ({own.intelligence})"
    if (group := power.level_for("group")) > 1 and own.intelligence <= _WEAK:
        return f"has the Intelligence for Group I only ({own.intelligence})"
    return (
        f"has too little Psychic Ability for Group III ({own.psychic})"
        if group > 2 and own.psychic <= _WEAK
        else None
    )


def working_roll(rules: Rulebook, caster: Combatant, power: Power) -> Check | None:
    if power.kind != "spell":
        return None
    own = profile_of(rules, caster.sheet)
    (chance,), (bonus,) = (
        rules.tables["spell_works"].at(own.level or own.hit_dice.whole),
        rules.tables["psychic"].at(own.psychic),
    )
    return Check((Term(chance, "level"), Term(bonus, "Psychic Ability")), under=True)


def _pay_for_revival(scene: Scene, patient: Combatant) -> bool:
    """Roll for the Constitution that it costs, and return whether they have any left."""
    need = f"{_NO_TOLL_FROM} or more loses no Constitution"
    roll = scene.roll("toll", D100, patient.id, need, (_NO_TOLL_FROM,), each=True)
    left = profile_of(scene.rules, patient.sheet).constitution - (_TOLL if roll < _NO_TOLL_FROM else 0)
    scene.emit(kinds.REVIVAL_TOLL, patient.id, numbers=(roll, _NO_TOLL_FROM, max(0, left)))
    if left > 0 and roll < _NO_TOLL_FROM:
        scene.change(patient.id, sheet={**patient.sheet, "constitution": left})
    return left > 0


def healing_bonus(scene: Scene, patient: Combatant, power: Power) -> int | None:
    if power.kind == "ability":
        return 0
    heals, bonus, revives = scene.rules.tables["constitution"].at(
        profile_of(scene.rules, patient.sheet).constitution
    )
    if (chance := revives if patient.status == "dead" else heals) < 100:
        made, roll, needed = attempt(
            scene, patient.id, Check((Term(chance),), under=True), "constitution", pool=D100, each=True
        )
        scene.emit(kinds.BODY_TAKES_IT if made else kinds.BODY_REFUSES, patient.id, sums=(roll, needed))
        if not made:
            return None
    if (
        patient.status == "dead"
        and (power.is_a_spell or _is_an_eye(power))
        and not _pay_for_revival(scene, patient)
    ):
        return None
    return int(bonus)
