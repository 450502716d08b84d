"""Every action of a fight and of the time between fights, with its key."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial

from affray.rules.combat.action import Action
from affray.rules.errors import AffrayError
from affray.rules.game import AnyGame
from affray.rules.verbs import COMMON_ACTIONS
from affray.rules.verbs.cast import CAST
from affray.rules.verbs.declare import DECLARE
from affray.tui.screen.bindings import Binding, grouped, in_menu
from affray.tui.screen.play.campaign import (
    confirming,
    exploring,
    fights,
    meetings,
    members,
    money,
    party,
    rooms,
    tables,
    tasks,
)
from affray.tui.screen.play.controller import Controller
from affray.tui.screen.play.files import exports, sessions
from affray.tui.screen.play.flows import (
    amounts,
    commands,
    corrections,
    gear,
    groups,
    lookups,
    overrules,
    powers,
    reaction,
    selection,
)

_OWN_FLOWS: dict[str, Callable[[Controller], object]] = {
    "add": overrules.add,
    "set": overrules.edit,
    **{
        one.verb: partial(amounts.begin_amount, action=one)
        for one in COMMON_ACTIONS
        if one.verb in ("damage", "heal")
    },
    "option": overrules.options,
    "cast": powers.cast_power,
    "declare": powers.declare_spell,
    "power": powers.manage_powers,
}
_COMMON = {action.verb: action for action in COMMON_ACTIONS}


def _declared(actions: Iterable[Action], between_fights: bool) -> list[Binding]:
    return [
        Binding(
            action.verb,
            action.title,
            action.key,
            _OWN_FLOWS.get(action.verb, partial(commands.begin, action=action)),
        )
        for action in actions
        if action.suits_the_time(between_fights) and action.when != "between fights"
    ]


def _common(*verbs: str, between_fights: bool) -> list[Binding]:
    return _declared(map(_COMMON.__getitem__, verbs), between_fights)


def _switch_sharing(view: Controller) -> None:
    from affray.tui.screen.play.flows.players_page import switch_sharing  # slow to import

    switch_sharing(view)


def _import_a_file(view: Controller) -> None:
    from affray.tui.screen.play.files.imports import from_file  # slow to import

    from_file(view)


_ROOMS = {
    "g": Binding("go", "Go to a room", "", rooms.go),
    "k": Binding("read_room", "Read the room", "", rooms.read),
    "c": Binding("confirm", "Confirm or correct the room", "", rooms.confirm),
    "p": Binding("confirm_all", "Confirm every unsure room", "", confirming.prepare),
    "$": Binding("loot_room", "Take the room's treasure", "", rooms.take_treasure),
    "+": Binding("add_monsters", "Add monsters to the room", "", rooms.add_monsters),
    "-": Binding("strike_monsters", "Strike monsters out", "", rooms.strike_monsters),
    "m": Binding("room", "Mark as cleared or looted", "", rooms.mark),
    "b": Binding("route", "Forecast a route", "", rooms.forecast_route),
    "o": Binding("adventure", "Open a dungeon key", "", rooms.ask_for_a_key),
    "v": Binding("outline", "See the key's outline", "", rooms.show_outline),
}
_WANDERERS = {
    "d": Binding("depth", "Dungeon level", "", meetings.depth),
    "w": Binding("wander", "Roll for wanderers now", "", lambda view: view.submit("wander")),
    "T": Binding("table", "Roll on a table", "", tables.roll_on_a_table),
    "f": Binding("notes", "Use a folder's tables", "", tables.name_a_folder),
    "r": Binding("react", "Reaction roll", "", reaction.react),
    "t": Binding("talk", "Talk past the monsters", "", lambda view: view.submit("leave talked past")),
    "a": Binding("avoid", "Avoid the monsters", "", lambda view: view.submit("leave avoided")),
    "c": Binding("meeting", "Change or make a meeting", "", meetings.change),
    "p": Binding("pursuit", "Pursuit roll", "", meetings.pursuit),
    "k": Binding("checks", "The key's rule for checks", "", exploring.checks),
}


def _menu(id: str, title: str, key: str, items: Mapping[str, Binding]) -> list[Binding]:
    opener = Binding(id, title, key, lambda view: view.show_menu(id, title))
    return grouped(title, opener, *in_menu(id, items))


def _by_own_keys(*bindings: Binding) -> dict[str, Binding]:
    """For a menu whose actions also work without it, by the same keys."""
    return {one.key: one for one in bindings}


def _settle_if_over(view: Controller) -> None:
    if not view.state.round:
        raise AffrayError(f"The fight has not started. {view.keys['next']} starts it.")
    if len(view.state.sides_fighting()) > 1:
        raise AffrayError(
            f"The fight is not over, so there is nothing to settle. {view.keys['next']} goes on."
        )
    fights.settle(view)


def _with_a_key(game: AnyGame) -> list[Action]:
    return [action for action in game.actions if action.key]


def _rare_actions(game: AnyGame, between_fights: bool) -> dict[str, Binding]:
    """The game's own actions that have no key, numbered for a menu."""
    rare = (action for action in game.actions if not action.key and action.suits_the_time(between_fights))
    return {
        key: Binding(action.verb, action.title, "", partial(commands.begin, action=action))
        for key, action in zip("123456789", rare, strict=False)
    }


def _in_a_fight(game: AnyGame) -> list[Binding]:
    return [
        *grouped(
            "Turns",
            *_common("next", "skip", "round", "start", between_fights=False),
            Binding("actor", "Act out of turn", "o", selection.act_out_of_turn),
        ),
        *grouped(
            "Fighting",
            *_declared((*_with_a_key(game), CAST, DECLARE), False),
            Binding("group", "Group attack", "g", groups.group_attack),
            Binding("settle", "Settle: experience, treasure", "enter", _settle_if_over),
        ),
        *_menu("wanderers", "Wanderers", "y", {"r": _WANDERERS["r"]}),
    ]


def _between_fights(game: AnyGame) -> list[Binding]:
    menu = {
        "n": Binding("next_fight", "Next fight", "", fights.next_fight),
        "p": Binding("prepare", "Prepare a fight", "", fights.prepare),
        "r": Binding("rest", "Rest a day", "", lambda view: view.submit("rest 1")),
        "R": Binding("rest_longer", "Rest several days", "", party.rest_longer),
        "m": Binding("march", "Marching order", "", exploring.march),
        "t": Binding("travel", "Travel overland", "", exploring.travel),
        "l": Binding("advance", "Gain a level", "l", members.advance),
        "s": Binding("spells", "Choose spells", "", members.choose_spells),
        "x": Binding("award", "Award experience", "", party.award),
        "a": Binding("absent", "Away or back", "", members.come_or_go),
        "b": Binding("bring_back", "Raise or free someone", "", members.bring_back),
        "$": Binding("treasure", "Treasure: find, pay, split", "$", money.change_treasure),
    }
    menu |= _rare_actions(game, between_fights=True)
    return [
        *grouped(
            "Exploring",
            Binding("wait", "Pass a turn", "space", lambda view: view.submit("wait")),
            Binding("wait_longer", "Wait longer", ">", party.wait_longer),
            # Digits, since a letter means the same on every screen, and none is left.
            Binding("search_here", "Search", "1", partial(tasks.attempt, name="search")),
            Binding("listen", "Listen", "2", partial(tasks.attempt, name="listen")),
            Binding("door", "Force a door", "3", partial(tasks.attempt, name="door")),
            Binding("task", "Another task, or a trap", "4", tasks.another_task),
            *_declared((*_with_a_key(game), CAST), True),
            Binding("choose", "Fight, or go to a room", "enter", rooms.go_on),
        ),
        *_menu("rooms", "Rooms", "#", _ROOMS),
        *_menu("wanderers", "Wanderers", "y", _WANDERERS),
        *_menu("campaign", "Campaign", "J", menu),
    ]


def _gear(between_fights: bool) -> list[Binding]:
    menu = {
        "e": Binding("equip", "Change weapon or armour", "", gear.equip),
        "g": Binding("give", "Give something new", "", gear.give),
        "h": Binding("hand_over", "Hand over", "", gear.hand_over),
        "l": Binding("lose", "Lose or drop", "", gear.lose),
        "u": Binding("unidentified", "Mark as not yet identified", "", gear.mark_unidentified),
        "i": Binding("identify", "Identify", "", gear.identify),
        "z": Binding("use", "Drink, read or light", "", partial(powers.cast_power, only_things=True)),
    }
    if between_fights:
        menu["b"] = Binding("buy", "Buy", "", money.buy)
        menu["s"] = Binding("share_out", "Share out what was found", "", gear.share_out)
    return _menu("gear", "Gear", "G", menu)


def _change(game: AnyGame, between_fights: bool) -> list[Binding]:
    menu = _by_own_keys(
        *_common("add", "set", "remove", "power", "clear", between_fights=between_fights),
        Binding("status", "Fled, captured, dead", "F", overrules.status),
        Binding("hide", "Hide or reveal", "H", overrules.hide),
        Binding("dice", "Who rolls real dice", "D", overrules.real_dice),
        *_common("order", between_fights=between_fights),
        Binding("earlier", "Move one place earlier", "[", partial(overrules.shift, step=-1)),
        Binding("later", "Move one place later", "]", partial(overrules.shift, step=1)),
        Binding("reroll", "Reroll the last step", "R", lambda view: view.submit("reroll")),
        Binding("amend", "Correct a past step", "<", corrections.correct),
        *_common("note", between_fights=between_fights),
    )
    (menu["o"],) = _common("option", between_fights=between_fights)
    if not between_fights:
        menu["f"] = Binding("flee", "The party flees", "", overrules.party_flees)
        menu |= _rare_actions(game, between_fights)
    return _menu("change", "Change", ".", menu)


def _look(between_fights: bool) -> list[Binding]:
    odds = [
        Binding("sim", "Simulate the battle", "b", lookups.forecast),
        Binding("gauge", "Show each side's chance", "%", lambda view: view.set_gauge(not view.gauge)),
    ]
    menu = _by_own_keys(
        Binding("details", "Details of the selected", "i", lookups.details),
        *([] if between_fights else odds),
        Binding("replay", "Replay", "t", lambda view: view.host.show_replay()),
        Binding("workings", "Name each term in the log", "W", lookups.workings),
        Binding("rules", "Rules, tables and options", "T", lookups.rules),
        Binding("share", "Players' page: on or off", "V", _switch_sharing),
    )
    menu["s"] = Binding("signs", "What the signs mean", "", lookups.signs)
    menu["h"] = Binding("last_time", "What happened last time", "", party.last_time)
    return _menu("look", "Look", ",", menu)


def _files(between_fights: bool) -> list[Binding]:
    of_a_campaign = [Binding("export", "Export the chronicle", "L", party.export_chronicle)]
    of_a_fight = [
        Binding("export", "Export the recap and log", "L", exports.export),
        Binding("settle_now", "Settle it as it stands", "C", fights.settle),
        Binding("campaign", "Begin or see the campaign", "J", fights.to_campaign),
        Binding("restart", "Start this fight afresh", "A", sessions.restart),
    ]
    menu = _by_own_keys(
        *(of_a_campaign if between_fights else of_a_fight),
        Binding("keep", "Save as an encounter", "K", exports.save_encounter),
        Binding("shelve", "Save to the library", "B", exports.shelve),
        Binding("import", "Import a list or stat lines", "I", _import_a_file),
        Binding("save_as", "Save somewhere else", "Z", sessions.save_elsewhere),
        Binding("fights", "Open another: start screen", "O", sessions.start_screen),
    )
    return _menu("files", "Files", ";", menu)


def play_bindings(game: AnyGame, between_fights: bool = False) -> list[Binding]:
    return [
        *(_between_fights(game) if between_fights else _in_a_fight(game)),
        *grouped(
            "Overruling",
            *_common("damage", "heal", "effect", "roll", between_fights=between_fights),
            Binding("undo", "Undo", "u", lambda view: view.submit("undo")),
            Binding("redo", "Redo", "U", lambda view: view.submit("redo")),
            Binding("command", "Command line", ":", commands.command_line),
        ),
        *_gear(between_fights),
        *_change(game, between_fights),
        *_look(between_fights),
        *_files(between_fights),
        *grouped(
            "Selecting",
            Binding("up", "Select the one above", "up", lambda view: view.move(-1)),
            Binding("down", "Select the one below", "down", lambda view: view.move(1)),
            Binding("find", "Find by name", "/", selection.find),
            Binding("mark", "Mark, to act on several", "x", selection.mark),
            Binding("mark_group", "Mark their kind, then side", "X", selection.mark_group),
            Binding("log_up", "Scroll the log back", "pageup", lambda view: view.log.turn_page(1)),
            Binding("log_down", "Scroll the log on", "pagedown", lambda view: view.log.turn_page(-1)),
        ),
    ]
