"""Petal Throne's physical actions, captures and saving throws."""

from affray.rules.combat.action import ACTOR, FORCE, Action, NamedRoll, Slot
from affray.rules.combat.attacks import check_target, strike_action
from affray.rules.combat.readiness import check_actor, spend_attacks
from affray.rules.combat.saving_throws import save_action, saves_against
from affray.rules.combat.scene import Scene
from affray.rules.dice.notation import D100
from affray.rules.games.attack_table import out_of_blows
from affray.rules.games.ept import kinds
from affray.rules.games.ept.sheet import profile_of
from affray.rules.model.combatant import Combatant
from affray.rules.model.command import Command
from affray.rules.model.events import Check, Term
from affray.rules.model.fields import Field
from affray.rules.model.rulebook import Rulebook

SAVES = ("poison", "spells", "paralysis", "eyes")
_NEAR_LIMIT = 20
_SYNONYMS = {"spell": "spells", "eye": "eyes"}
SAVE_KINDS = Field("kind", "choice", "what they save against", choices=SAVES, synonyms=_SYNONYMS)
_EASIER = Field("mod", "number", "added to the number to roll under", 0)


def _barred(_: Rulebook, combatant: Combatant) -> str | None:
    return out_of_blows(combatant, 1)


def average_text(three_talents: int) -> str:
    return f"{three_talents / 3:.1f}".removesuffix(".0")


def _physical_action(scene: Scene, actor: Combatant, command: Command) -> tuple[int, int]:
    """The roll, and three times the limit: the average is never rounded."""
    own = profile_of(scene.rules, actor.sheet)
    spend_attacks(scene, actor.id)
    limit = own.feat_total + 3 * command.args.get("mod", 0)
    return scene.roll("roll", D100, actor.id, f"needs under {average_text(limit)}"), limit


def _resists(scene: Scene, victim: int, roll: int, limit: int) -> bool:
    when = scene.rules.options["capture_save"]
    may_save = when == "always" or (when == "near_limit" and 3 * (roll + _NEAR_LIMIT) >= limit)
    return may_save and saves_against(scene, victim, "paralysis", "save")


def _feat(scene: Scene, command: Command) -> None:
    (who,), (victim,) = command.who, command.targets or (0,)
    if victim:
        check_target(scene, command, who, victim)
    check_actor(scene, command, _barred, who)
    scene.involved = (who, victim) if victim else (who,)
    roll, limit = _physical_action(scene, scene.roster[who], command)
    done = 3 * roll < limit
    failure, success = (
        (kinds.FEAT_FAILED_ON, kinds.FEAT_DONE_ON) if victim else (kinds.FEAT_FAILED, kinds.FEAT_DONE)
    )
    scene.emit(success if done else failure, who, victim, (roll,), words=(command.text, average_text(limit)))
    if done and victim and _resists(scene, victim, roll, limit):
        scene.emit(kinds.FEAT_RESISTED)
    scene.involved = ()


def _capture(scene: Scene, attacker: Combatant, target: Combatant, command: Command) -> None:
    roll, limit = _physical_action(scene, attacker, command)
    seized = 3 * roll < limit
    scene.emit(
        kinds.SEIZED if seized else kinds.NOT_SEIZED,
        attacker.id,
        target.id,
        (roll,),
        (),
        (average_text(limit),),
    )
    if seized and not _resists(scene, target.id, roll, limit):
        scene.set_status(target.id, "captured", attacker.id)


def saving_throw(rules: Rulebook, combatant: Combatant, kind: str) -> Check:
    own = profile_of(rules, combatant.sheet)
    table = rules.tables["warrior_saves" if own.profession in ("warrior", "") else "other_saves"]
    needed = Term(table.at(own.level or own.hit_dice.whole)[SAVES.index(kind)], "table")
    reminder = kinds.SAVE_STILL_COSTS if kind in ("poison", "eyes") else None
    as_a_priest = rules.tables["other_saves"].at(own.level or own.hit_dice.whole)[SAVES.index(kind)]
    shifts = () if own.level else (as_a_priest - needed.value,)
    return Check((needed,), label=kind, reminder=reminder, shifts=shifts)


ACTIONS = (
    strike_action(
        "capture",
        "Capture",
        "c",
        _capture,
        _barred,
        (_EASIER,),
        (NamedRoll("roll", 100), NamedRoll("save", 20)),
        has_odds=False,
    ),
    Action(
        "feat",
        "Feat",
        "f",
        _feat,
        (
            ACTOR,
            Slot("value", '"TEXT"', Field("feat", "name", "what they try")),
            Slot("target", "VICTIM", optional=True),
        ),
        (_EASIER, FORCE),
        (NamedRoll("roll", 100), NamedRoll("save", 20)),
        _barred,
        starts_fight=True,
        when="always",
    ),
    save_action(SAVE_KINDS),
)
