"""Original D&D's saving throws and morale."""

from affray.rules.games.attack_table.dnd import USUAL_MORALE
from affray.rules.games.odnd.sheet import Profile, profile_of
from affray.rules.model.combatant import Combatant, Sheet
from affray.rules.model.events import Check, Term
from affray.rules.model.fields import Field
from affray.rules.model.rulebook import Rulebook, per_sheet

SAVES = ("death", "wands", "stone", "breath", "spells")
_SYNONYMS = {
    "poison": "death",
    "death ray": "death",
    "wand": "wands",
    "paralysis": "wands",
    "polymorph": "wands",
    "petrification": "stone",
    "dragon breath": "breath",
    "spell": "spells",
    "staves": "spells",
}
SAVE_KINDS = Field(
    "kind", "choice", "poison is death, and paralysis is wands", choices=SAVES, synonyms=_SYNONYMS
)
_LABELS = {"death": "death or poison", "wands": "wands or paralysis"}
_WITH_TABLES = ("fighter", "cleric", "magic user")
_MAGIC, _HARDY, _HARDY_LEVELS = ("wands", "stone", "spells"), ("dwarf", "hobbit"), 4


def saving_throw(rules: Rulebook, combatant: Combatant, kind: str) -> Check:
    return _saves_of(rules, combatant.sheet)[kind]


@per_sheet
def _saves_of(rules: Rulebook, sheet: Sheet) -> dict[str, Check]:
    return {kind: _save(rules, profile_of(rules, sheet), kind) for kind in SAVES}


def _save(rules: Rulebook, own: Profile, kind: str) -> Check:
    profession, level = own.saves_as
    hardy = own.race in _HARDY and kind in _MAGIC  # which columns count as magic is a stand-in

    def number(profession: str, level: int) -> int:
        return int(rules.tables[f"{profession.replace(' ', '_')}_saves"].at(level)[SAVES.index(kind)])

    needed = number(profession, level + _HARDY_LEVELS * hardy)
    rivals = [number(other, level) for other in _WITH_TABLES] if own.saves_stand_in else []
    if hardy and kind != "spells":
        rivals.append(number(profession, level))
    shifts = tuple(rival - needed for rival in rivals)
    return Check((Term(needed, "table"),), label=_LABELS.get(kind, kind), shifts=shifts)


class ScoreMorale:
    """No table was found in the books, so all of this is a stand-in."""

    def applies(self, rules: Rulebook, combatant: Combatant) -> bool:
        return bool(profile_of(rules, combatant.sheet).morale)

    def mark(self, rules: Rulebook, left: int, size: int, helpless: int) -> int:
        return int(3 * left <= 2 * size)

    def first_mark(self, rules: Rulebook) -> str:
        return "with a third lost"

    def check(self, rules: Rulebook, combatant: Combatant, left: int, size: int) -> Check:
        score = profile_of(rules, combatant.sheet).morale or USUAL_MORALE
        return Check((Term(score, "morale"),), under=True, stand_in=True)
