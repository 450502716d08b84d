"""Wizards' Realm's saving roll: a d20, at or under an attribute."""

from affray.rules.combat.saving_throws import save_action
from affray.rules.games.wizards_realm.sheet import ATTRIBUTES, profile_of
from affray.rules.model.combatant import Combatant
from affray.rules.model.events import Check, Term
from affray.rules.model.fields import Field
from affray.rules.model.rulebook import Rulebook

EASIER = Field("mod", "number", "added to the number to roll at or under", 0)
_SHORT = {name[:3]: name for name in ATTRIBUTES}
ATTRIBUTE = Field("attribute", "choice", "which attribute", choices=ATTRIBUTES, synonyms=_SHORT)
SAVE = save_action(ATTRIBUTE, EASIER)


def saving_roll(rules: Rulebook, combatant: Combatant, kind: str) -> Check:
    limit = Term(profile_of(rules, combatant.sheet).attributes[kind], kind.title())
    return Check((limit,), under=True, stand_in=True, label=limit.label)
