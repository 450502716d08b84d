"""Saving throws, and the roll against a number that morale shares with them."""

from collections.abc import Iterable

from affray.rules.combat.action import MOD, SUBJECTS, Action, NamedRoll, Slot
from affray.rules.combat.readiness import effect_terms, living
from affray.rules.combat.scene import Scene, referee_of
from affray.rules.combat.traits import traits_of
from affray.rules.dice.notation import D20, Pool, notation
from affray.rules.model import kinds
from affray.rules.model.combatant import Sheet
from affray.rules.model.command import Command
from affray.rules.model.events import Check, Event, Sum, Term, could_differ, total
from affray.rules.model.fields import Field
from affray.rules.model.rulebook import Rulebook, per_sheet
from affray.rules.model.state import State

_KINDS = {
    (True, False): kinds.SAVE_MADE,
    (False, False): kinds.SAVE_FAILED,
    (True, True): kinds.SAVE_MADE_UNDER,
    (False, True): kinds.SAVE_FAILED_UNDER,
}


def face_needed(check: Check, modifiers: Sum = ()) -> int:
    """What the dice alone must show. A plus always helps."""
    return total(check.needed) + (total(modifiers) if check.under else -total(modifiers))


def need_text(check: Check, modifiers: Sum = ()) -> str:
    return f"needs {face_needed(check, modifiers)} or {'less' if check.under else 'more'}"


def attempt(
    scene: Scene,
    who: int,
    check: Check,
    name: str,
    modifiers: Sum = (),
    pool: Pool = D20,
    each: bool = False,
    against: str = "",
) -> tuple[bool, Sum, Sum]:
    """Roll against a check. Return whether it was made, the roll's terms, and what they had to reach."""
    face, need = face_needed(check, modifiers), ""
    if scene.narrated:
        need = need_text(check, modifiers) + (f" against {against}" if against else "")
    rolled = scene.roll(name, pool, who, need, (face + check.under,), each=each)
    last = scene.rolls[-1]
    dice = Term(rolled, notation(pool)) if len(pool) == 1 else Term(rolled, "", last.dice, last.faces)
    if check.under:
        return rolled <= face, (dice,), check.needed + modifiers
    return rolled >= face, (dice, *modifiers), check.needed


@per_sheet
def _ring_terms(rules: Rulebook, sheet: Sheet) -> Sum:
    return traits_of(rules, sheet).equipment.ring_terms()


def roll_save(
    scene: Scene,
    who: int,
    check: Check,
    name: str,
    modifiers: Sum = (),
    each: bool = False,
    against: str = "",
) -> bool:
    one = scene.roster[who]
    modifiers += effect_terms(one, "saves") + _ring_terms(scene.rules, one.sheet)
    made, roll, needed = attempt(
        scene, who, check, name, modifiers, each=each, against=against or check.label
    )
    if scene.narrated:
        stand_in = check.stand_in or could_differ(total(roll) - total(needed), check.shifts)
        scene.emit(_KINDS[made, check.under], who, 0, (), (roll, needed), (check.label,), stand_in)
    if not made:
        scene.spoil_spell(who)
    return made


def saves_against(scene: Scene, who: int, kind: str, name: str) -> bool:
    return roll_save(scene, who, scene.game.saving_throw(scene.rules, scene.roster[who], kind), name)


def who_saved(events: Iterable[Event]) -> set[int]:
    return {event.who for event in events if event.is_a(kinds.SAVE_MADE, kinds.SAVE_MADE_UNDER)}


def _save(scene: Scene, command: Command) -> None:
    for who in living(scene, command):
        check = scene.game.saving_throw(scene.rules, scene.roster[who], command.text)
        made = roll_save(scene, who, check, "roll", (Term(command.args.get("mod", 0), "mod"),), each=True)
        if made and check.reminder:
            scene.emit(check.reminder)


def _preview(state: State, command: Command) -> str:
    game, needs = referee_of(state.rules), []
    for one in map(state.combatants.__getitem__, command.who[:6]):
        modifiers = (Term(command.args.get("mod", 0)), *effect_terms(one, "saves"))
        needs.append(f"{one.name} {need_text(game.saving_throw(state.rules, one, command.text), modifiers)}")
    return f"On a d20, {', '.join(needs)}."


def save_action(saves: Field, mod: Field = MOD) -> Action:
    slots = (SUBJECTS, Slot("value", saves.name.upper(), saves))
    return Action(
        "save",
        "Save",
        "v",
        _save,
        slots,
        (mod,),
        (NamedRoll("roll", 20, each=True),),
        preview=_preview,
        when="always",
    )
