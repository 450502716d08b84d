"""Elves, who are fighters on one adventure and magic users on another."""

from affray.rules.combat.action import Action, Slot
from affray.rules.combat.scene import Scene
from affray.rules.errors import AffrayError
from affray.rules.games.odnd import kinds
from affray.rules.games.odnd.sheet import OTHER_PROFESSION, levels_of
from affray.rules.model.command import Command


def _switch(scene: Scene, command: Command) -> None:
    (who,) = command.who
    sheet = scene.roster[who].sheet
    if len(levels := levels_of(sheet)) < 2:
        raise AffrayError(f"{scene.roster[who].name} has one profession. An elf has two.")
    other = OTHER_PROFESSION[sheet["profession"]]
    now = {"profession": other, "level": levels[other], "xp": sheet.get("other_xp", 0)}
    scene.change(who, sheet={**sheet, **now, "other_level": sheet["level"], "other_xp": sheet.get("xp", 0)})
    scene.emit(kinds.SWITCHES, who, words=(other,))


SWITCH = Action(
    "switch",
    "Switch profession",
    "",
    _switch,
    (Slot("subjects", "WHO"),),
    is_for=lambda _, one: len(levels_of(one.sheet)) > 1,
    when="between fights",
)
