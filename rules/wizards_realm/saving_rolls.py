"""Wizards' Realm's saving roll: a d20, at or under an attribute."""

from affray.rules.actions import SUBJECTS, Action, Command, NamedRoll, Slot
from affray.rules.dice import D20
from affray.rules.events import Sum, Term, total
from affray.rules.fields import Field
from affray.rules.fight import Fight
from affray.rules.state import Combatant
from affray.rules.strikes import living
from affray.rules.wizards_realm.sheet import ATTRIBUTES

EASIER = Field("mod", "number", "added to the number to roll at or under", 0)
_SHORT = {name[:3]: name for name in ATTRIBUTES}
_ATTRIBUTE = Field("attribute", "choice", "which attribute", choices=ATTRIBUTES, synonyms=_SHORT)


def roll_under(fight: Fight, roller: Combatant, attribute: str, name: str, modifiers: Sum) -> tuple[int, Sum]:
    """The face, and the limit that it must not pass."""
    limit = (Term(fight.rules.profile(roller).attributes[attribute], attribute.title()), *modifiers)
    need = f"needs {total(limit)} or less"
    return fight.roll(name, D20, roller.id, need, (total(limit) + 1,), each=name == "roll"), limit


def saving_roll(fight: Fight, roller: Combatant, attribute: str, name: str, modifiers: Sum = ()) -> bool:
    face, limit = roll_under(fight, roller, attribute, name, modifiers)
    made = face <= total(limit)
    fight.emit("saved" if made else "not_saved", roller.id, 0, (face,), (limit,), (attribute.title(),), True)
    return made


def _save(fight: Fight, command: Command) -> None:
    for who in living(fight, command):
        saving_roll(
            fight, fight.roster[who], command.text, "roll", (Term(command.args.get("mod", 0), "mod"),)
        )


SAVE = Action(
    "save",
    "Save",
    "v",
    _save,
    (SUBJECTS, Slot("value", "ATTRIBUTE", _ATTRIBUTE)),
    (EASIER,),
    (NamedRoll("roll", 20, each=True),),
)
