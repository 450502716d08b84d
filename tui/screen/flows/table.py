"""Every action of the fight view, with its key."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from affray.tui.screen.bindings import Binding
from affray.tui.screen.flows import commands, files, groups, lookups, overrules, selection

if TYPE_CHECKING:
    from affray.tui.screen.views.fight import FightView

_OWN_FLOWS: dict[str, Callable[["FightView"], None]] = {
    "add": overrules.add,
    "set": overrules.edit,
    "option": overrules.options,
}
_TURNS = ("start", "next", "skip", "round")
_FOOTER = {"next": "Next", "damage": "Damage", "heal": "Heal", "effect": "Effect", "add": "Add"}


def fight_bindings(view: "FightView") -> list[Binding]:
    def declared(group: str, wanted: Callable[[str], bool]) -> list[Binding]:
        return [
            Binding(
                verb,
                action.title,
                action.key,
                partial(_OWN_FLOWS[verb], view)
                if verb in _OWN_FLOWS
                else partial(commands.begin, view, action),
                group,
                _FOOTER.get(verb, ""),
            )
            for verb, action in view.state.rules.actions.items()
            if wanted(verb)
        ]

    def own(group: str, *rows: tuple[str, str, str, Callable[["FightView"], object]]) -> list[Binding]:
        return [Binding(id, title, key, partial(run, view), group) for id, title, key, run in rows]

    fighting = {action.verb for action in view.state.rules.game.actions}
    return [
        *declared("Turns", _TURNS.__contains__),
        *own("Turns", ("actor", "Act out of turn", "o", selection.act_out_of_turn)),
        *declared("Fighting", fighting.__contains__),
        *own(
            "Fighting",
            ("group", "Group attack", "g", groups.group_attack),
            ("dice", "Real dice: who rolls", "D", overrules.real_dice),
        ),
        *declared("Overruling", lambda verb: verb not in fighting and verb not in _TURNS),
        *own(
            "Overruling",
            ("status", "Fled, surrendered, dead…", "F", overrules.status),
            ("hide", "Hide or reveal", "H", overrules.hide),
            ("earlier", "Move one place earlier", "[", partial(overrules.shift, step=-1)),
            ("later", "Move one place later", "]", partial(overrules.shift, step=1)),
            ("reroll", "Reroll the last step", "R", lambda view: view.submit("reroll")),
            ("redo", "Redo", "U", lambda view: view.submit("redo")),
        ),
        Binding("undo", "Undo", "u", partial(view.submit, "undo"), "Overruling", "Undo"),
        Binding(
            "command", "Command line", ":", partial(commands.command_line, view), "Overruling", "Command"
        ),
        *own(
            "Selecting",
            ("up", "Select the one above", "up", lambda view: view.move(-1)),
            ("down", "Select the one below", "down", lambda view: view.move(1)),
            ("find", "Find by name", "/", selection.find),
            ("mark", "Mark, to act on several", "x", selection.mark),
            ("mark_group", "Mark their kind, then side", "X", selection.mark_group),
        ),
        *own(
            "Looking",
            ("details", "Details of the selected", "enter", lookups.details),
            ("workings", "Name each term in the log", "W", lookups.workings),
            ("log_up", "Scroll the log back", "pageup", lambda view: view.log.scroll(view.log.height - 1)),
            ("log_down", "Scroll the log on", "pagedown", lambda view: view.log.scroll(1 - view.log.height)),
            ("sim", "Simulate the battle", "b", lookups.simulate),
            ("rules", "Rules: tables and options", "T", lookups.rules),
            ("replay", "Replay this fight", "t", lookups.replay),
        ),
        *own(
            "Files",
            ("export", "Export the recap and log", "L", files.export),
            ("carry", "Carry on to the next fight", "C", files.carry_on),
            ("keep", "Save as an encounter", "K", files.save_encounter),
            ("shelve", "Save to the library", "B", files.shelve),
            ("import", "Import a spreadsheet", "I", files.import_roster),
            ("save_as", "Save the session elsewhere", "Z", files.save_elsewhere),
            ("fights", "Start screen: other fights", "O", files.start_screen),
        ),
    ]
