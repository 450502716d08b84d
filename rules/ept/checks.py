"""Petal Throne's physical actions, captures and saving throws."""

from affray.rules.actions import ACTOR, FORCE, MOD, SUBJECTS, Action, Command, NamedRoll, Slot
from affray.rules.attack_table import blows_made
from affray.rules.dice import D20, D100
from affray.rules.ept.blows import cannot_act
from affray.rules.ept.sheet import Profile
from affray.rules.events import Term
from affray.rules.fields import Field
from affray.rules.fight import Fight
from affray.rules.rulebook import Rulebook
from affray.rules.state import Combatant
from affray.rules.strikes import check_actor, living, strike_action

SAVES = ("poison", "spells", "paralysis", "eyes")
_NEAR_LIMIT = 20
_SYNONYMS = {"spell": "spells", "eye": "eyes"}
_KIND = Field("kind", "choice", "what they save against", choices=SAVES, synonyms=_SYNONYMS)
_EASIER = Field("mod", "number", "added to the number to roll under", 0)


def _barred(_: Rulebook, combatant: Combatant) -> str | None:
    return cannot_act(combatant, 1)


def average_text(three_talents: int) -> str:
    return f"{three_talents / 3:.1f}".removesuffix(".0")


def _physical_action(fight: Fight, actor: Combatant, command: Command) -> tuple[int, int]:
    """The roll, and three times the limit: the average is never rounded."""
    own: Profile = fight.rules.profile(actor)
    fight.tally(actor.id, blows=max(own.blows, blows_made(actor)))
    limit = own.feat_total + 3 * command.args.get("mod", 0)
    return fight.roll("roll", D100, actor.id, f"needs under {average_text(limit)}"), limit


def _feat(fight: Fight, command: Command) -> None:
    (who,) = command.who
    check_actor(fight, command, _barred, who)
    roll, limit = _physical_action(fight, fight.roster[who], command)
    kind = "feat_done" if 3 * roll < limit else "feat_failed"
    fight.emit(kind, who, numbers=(roll,), words=(command.text, average_text(limit)))


def _capture(fight: Fight, attacker: Combatant, target: Combatant, command: Command) -> None:
    roll, limit = _physical_action(fight, attacker, command)
    seized = 3 * roll < limit
    fight.emit(
        "seized" if seized else "not_seized", attacker.id, target.id, (roll,), (), (average_text(limit),)
    )
    when = fight.rules.options["capture_save"]
    may_save = when == "always" or (when == "near_limit" and 3 * (roll + _NEAR_LIMIT) >= limit)
    if seized and not (may_save and _saving_throw(fight, target, "paralysis", "save")):
        fight.set_status(target.id, "captured", attacker.id)


def save_numbers(rules: Rulebook, combatant: Combatant) -> dict[str, int]:
    warrior = combatant.sheet.get("profession", "warrior") == "warrior"
    level = combatant.sheet.get("level", rules.profile(combatant).hit_dice.whole)
    return dict(
        zip(SAVES, rules.tables["warrior_saves" if warrior else "other_saves"].at(level), strict=True)
    )


def _saving_throw(fight: Fight, combatant: Combatant, kind: str, name: str, mod: int = 0) -> bool:
    needed = save_numbers(fight.rules, combatant)[kind]
    face = fight.roll(name, D20, combatant.id, f"needs {needed - mod} or more", each=name == "roll")
    made = face + mod >= needed
    terms = (Term(face, "d20"), Term(mod, "mod"))
    as_warrior = "hd" in combatant.sheet
    fight.emit("saved" if made else "not_saved", combatant.id, 0, (needed,), (terms,), (kind,), as_warrior)
    return made


def _save(fight: Fight, command: Command) -> None:
    for who in living(fight, command):
        made = _saving_throw(fight, fight.roster[who], command.text, "roll", command.args.get("mod", 0))
        if made and command.text in ("poison", "eyes"):
            fight.emit("save_still_costs")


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
        (ACTOR, Slot("value", '"TEXT"', Field("feat", "name", "what they try"))),
        (_EASIER, FORCE),
        (NamedRoll("roll", 100),),
        _barred,
    ),
    Action(
        "save",
        "Save",
        "v",
        _save,
        (SUBJECTS, Slot("value", "KIND", _KIND)),
        (MOD,),
        (NamedRoll("roll", 20, True),),
    ),
)
