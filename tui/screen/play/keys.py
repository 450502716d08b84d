"""Every action of a fight and of the time between fights, with its key or its place in a menu."""

from collections.abc import Callable
from importlib import import_module

from affray.rules.combat.action import Action
from affray.rules.game import AnyGame
from affray.rules.verbs import COMMON_ACTIONS
from affray.tui.screen.bindings import Binding, grouped, menu
from affray.tui.screen.play.controller import Controller

_Flow = Callable[[Controller], object]
_COMMON = {action.verb: action for action in COMMON_ACTIONS}


def _flow(place: str, **arguments: object) -> _Flow:
    """A function in this package, as `module:name`. For a quick launch, it is imported when it is run."""
    module, _, name = place.partition(":")
    return lambda view: getattr(import_module(f"{__package__}.{module}"), name)(view, **arguments)


def _command(verb: str, does: str, flow: _Flow | None = None) -> Binding:
    """An action that is one command. Unless it has a flow of its own, its prompts follow from its slots."""
    action = _COMMON[verb]
    return Binding(verb, action.title, action.key, flow or _flow("flows.commands:begin", action=action), does)


def _submit(line: str) -> _Flow:
    return lambda view: view.submit(line)


_COMMON_KEYS = [
    *grouped(
        "Acting",
        _command(
            "cast",
            "casts a spell, uses a power or a thing, or lights a torch",
            _flow("flows.powers:cast_power"),
        ),
        _command(
            "damage",
            "does damage: type 5, or 5 orc2 for someone else",
            _flow("flows.amounts:begin_amount", action=_COMMON["damage"]),
        ),
        _command(
            "heal", "heals: type 5, or d6+1 ana", _flow("flows.amounts:begin_amount", action=_COMMON["heal"])
        ),
        _command("effect", "adds an effect, such as poisoned, with its length and modifiers"),
        _command("roll", "rolls any dice"),
        _command(
            "add",
            "adds someone from the library, a form, a pasted stat line or a file",
            _flow("flows.overrules:add"),
        ),
        _command("set", "edits the selected", _flow("flows.overrules:edit")),
        Binding("undo", "Undo", "u", _submit("undo"), "undoes the last step"),
        Binding("redo", "Redo", "U", _submit("redo"), "redoes what was undone"),
        Binding(
            "command", "Command line", ":", _flow("flows.commands:command_line"), "opens the command line"
        ),
    ),
    *grouped(
        "Looking",
        Binding(
            "details",
            "Details of the selected",
            "i",
            _flow("flows.lookups:details"),
            "shows their sheet and their gear",
        ),
        Binding(
            "sim",
            "Odds",
            "b",
            _flow("campaign.rooms:forecast"),
            "forecasts the fight, the meeting, or a route through the rooms",
        ),
        Binding("up", "Select the one above", "up", lambda view: view.move(-1), "selects the one above"),
        Binding("down", "Select the one below", "down", lambda view: view.move(1), "selects the one below"),
        Binding("find", "Find by name", "/", _flow("flows.selection:find"), "selects someone by name"),
        Binding(
            "mark",
            "Mark, to act on several",
            "x",
            _flow("flows.selection:mark"),
            "marks or unmarks the selected",
        ),
        Binding(
            "mark_group",
            "Mark a whole group",
            "X",
            _flow("flows.selection:mark_group"),
            "marks their kind, then their side, then nobody",
        ),
        Binding(
            "log_up",
            "Scroll the log back",
            "pageup",
            lambda view: view.log.turn_page(1),
            "scrolls the log back",
        ),
        Binding(
            "log_down",
            "Scroll the log on",
            "pagedown",
            lambda view: view.log.turn_page(-1),
            "scrolls the log on",
        ),
    ),
]
_FIGHT_KEYS = grouped(
    "Fighting",
    _command("next", "starts the fight, and then passes to whoever is next"),
    _command("skip", "passes to the next who can still act"),
    _command("round", "ends the round"),
    Binding(
        "actor",
        "Act out of turn",
        "o",
        _flow("flows.selection:act_out_of_turn"),
        "lets someone act out of turn",
    ),
    Binding(
        "group",
        "Group attack",
        "g",
        _flow("flows.groups:group_attack"),
        "makes a whole group's attack as one step",
    ),
    _command("declare", "declares a spell for this round", _flow("flows.powers:declare_spell")),
    Binding(
        "settle",
        "Settle: experience, treasure",
        "enter",
        _flow("campaign.fights:settle_if_over"),
        "gives out experience and treasure, once the fight is over",
    ),
    Binding(
        "campaign",
        "Campaign",
        "J",
        _flow("campaign.fights:to_campaign"),
        "shows the party and can settle the fight as it stands, or makes a campaign of a lone fight",
    ),
)
_EXPLORING_KEYS = grouped(
    "Exploring",
    Binding("wait", "Pass a turn", "space", _submit("wait"), "passes a turn of ten minutes"),
    Binding(
        "wait_longer", "Wait longer", ">", _flow("campaign.party:wait_longer"), "passes any length of time"
    ),
    Binding(
        "choose",
        "Fight, or go to a room",
        "enter",
        _flow("campaign.rooms:go_on"),
        "fights the meeting, or else goes on to a room",
    ),
    Binding("search_here", "Search", "1", _flow("campaign.tasks:attempt", name="search"), "searches"),
    Binding("listen", "Listen", "2", _flow("campaign.tasks:attempt", name="listen"), "listens"),
    Binding("door", "Force a door", "3", _flow("campaign.tasks:attempt", name="door"), "forces a door"),
    Binding(
        "task",
        "Another task, or a trap",
        "4",
        _flow("campaign.tasks:another_task"),
        "springs a trap, or tries another task or any chance",
    ),
    Binding(
        "treasure",
        "Treasure: take, pay, split",
        "$",
        _flow("campaign.money:change_treasure"),
        "takes the room's treasure, or records any that is found, spent, split or stashed",
    ),
)

# In a menu, an action's key is the one to press after the menu's.
_CHANGE = [
    _command("clear", "ends an effect"),
    Binding(
        "status",
        "Fled, dead, away or back",
        "F",
        _flow("flows.statuses:status"),
        "marks them as fled, captured, dead, away or back, or has the party flee",
    ),
    Binding(
        "hide",
        "Hide or reveal",
        "H",
        _flow("flows.overrules:hide"),
        "hides them from the players, or reveals them",
    ),
    Binding(
        "dice",
        "Who rolls real dice",
        "D",
        _flow("flows.overrules:real_dice"),
        "switches between Affray's dice and real ones",
    ),
    _command(
        "power",
        "gives them a power, changes its uses, or defines a new one",
        _flow("flows.powers:manage_powers"),
    ),
    _command("order", "moves them before or after another"),
    _command("remove", "removes them"),
    Binding(
        "amend",
        "Correct a past step",
        "<",
        _flow("flows.corrections:correct"),
        "corrects, strikes out or rerolls a line of the log",
    ),
    _command("note", "writes a note in the log"),
]
_LOOK = [
    Binding(
        "share",
        "Players' page: on or off",
        "V",
        _flow("flows.players_page:switch_sharing"),
        "starts or stops the players' page",
    ),
    Binding(
        "replay", "Replay", "t", lambda view: view.host.show_replay(), "replays the fight or the campaign"
    ),
    Binding(
        "last_time",
        "What happened last time",
        "h",
        _flow("campaign.party:last_time"),
        "tells what happened on the last evening",
    ),
    Binding(
        "rules",
        "Rules, tables and options",
        "T",
        _flow("flows.lookups:rules"),
        "shows the rules in force, and changes the options",
    ),
    Binding(
        "signs",
        "What the signs mean",
        "s",
        _flow("flows.lookups:signs"),
        "explains the signs, and can name each term in the log",
    ),
]
_EXPORT = Binding(
    "export",
    "Export what happened",
    "L",
    _flow("files.exports:export"),
    "exports the fight's recap, or the campaign's chronicle",
)
_KEEP = Binding(
    "keep",
    "Save a copy",
    "K",
    _flow("files.exports:save_a_copy"),
    "saves an encounter or a library entry, or saves elsewhere from now on",
)
_RESTART = Binding(
    "restart", "Start this fight afresh", "A", _flow("files.sessions:restart"), "starts the fight afresh"
)
_START_SCREEN = Binding(
    "fights", "Start screen", "S", _flow("files.sessions:start_screen"), "goes to the start screen"
)
_GEAR = [
    Binding(
        "equip", "Change weapon or armour", "e", _flow("flows.gear:equip"), "changes their weapon or armour"
    ),
    Binding("give", "Give something new", "g", _flow("flows.gear:give"), "gives them something new"),
    Binding(
        "hand_over",
        "Hand over, drop or lose",
        "h",
        _flow("flows.gear:hand_over"),
        "hands something over, drops it or loses it",
    ),
    Binding(
        "identify",
        "Identify, or hide a name",
        "i",
        _flow("flows.gear:identify"),
        "identifies a thing, or hides its name from the players",
    ),
]
_GEAR_BETWEEN_FIGHTS = [
    Binding("buy", "Buy", "b", _flow("campaign.money:buy"), "buys something for them"),
    Binding(
        "share_out",
        "Share out what was found",
        "s",
        _flow("flows.gear:share_out"),
        "shares out the things that were found",
    ),
]
_REACT = Binding(
    "react", "Reaction roll", "r", _flow("flows.reaction:react"), "makes a reaction roll, in a fight too"
)
_DUNGEON = [
    Binding("go", "Go to a room", "g", _flow("campaign.rooms:go"), "goes to a room"),
    Binding(
        "read_room",
        "Read the room",
        "k",
        _flow("campaign.rooms:read"),
        "shows the room's whole text, and can mark it as cleared or looted",
    ),
    Binding(
        "confirm",
        "Correct the room",
        "c",
        _flow("campaign.rooms:confirm"),
        "confirms or corrects what the room holds",
    ),
    _REACT,
    Binding(
        "leave",
        "Talk past, or get away",
        "a",
        _flow("campaign.meetings:leave"),
        "talks past the monsters or avoids them, or rolls for a pursuit",
    ),
    Binding(
        "meeting",
        "Change the meeting",
        "m",
        _flow("campaign.meetings:change"),
        "changes the meeting, or makes one",
    ),
    Binding(
        "table",
        "Roll on a table",
        "t",
        _flow("campaign.tables:roll_on_a_table"),
        "rolls on a table or for wanderers, or names a folder of tables",
    ),
    Binding("depth", "Dungeon level", "d", _flow("campaign.meetings:depth"), "sets the dungeon level"),
    Binding(
        "adventure",
        "The dungeon key",
        "o",
        _flow("campaign.dungeon_key:show_or_open"),
        "opens a key, or shows its outline, its unsure rooms and its rule for checks",
    ),
]
_CAMPAIGN = [
    Binding("march", "Marching order", "m", _flow("campaign.exploring:march"), "sets the marching order"),
    Binding("rest", "Rest", "r", _flow("campaign.party:rest"), "rests a day, or until all are healed"),
    Binding("travel", "Travel overland", "t", _flow("campaign.exploring:travel"), "travels overland"),
    Binding("advance", "Gain a level", "l", _flow("campaign.members:advance"), "gives someone a new level"),
    Binding(
        "spells", "Choose spells", "s", _flow("campaign.members:choose_spells"), "chooses a caster's spells"
    ),
    Binding("award", "Award experience", "x", _flow("campaign.party:award"), "awards experience"),
    Binding(
        "next_fight",
        "Pick or prepare a fight",
        "n",
        _flow("campaign.fights:next_fight"),
        "picks a fight, or prepares one for later",
    ),
]


def _games_own(action: Action, key: str) -> Binding:
    return Binding(action.verb, action.title, key, _flow("flows.commands:begin", action=action))


def play_bindings(game: AnyGame, between_fights: bool = False) -> list[Binding]:
    """Every action that there is in a fight of this game, or between its fights."""
    actions = [action for action in game.actions if action.suits_the_time(between_fights)]
    frequent = [_games_own(action, action.key) for action in actions if action.key]
    keyless = [action for action in actions if not action.key]
    rare = [_games_own(action, str(number)) for number, action in enumerate(keyless, 1)]
    if between_fights:
        chronicle = _EXPORT._replace(run=_flow("campaign.party:export_chronicle"))
        return [
            *_EXPLORING_KEYS,
            *grouped("Exploring", *frequent),
            *_COMMON_KEYS,
            *menu("rooms", "Dungeon", "#", _DUNGEON),
            *menu("campaign", "Campaign", "J", [*_CAMPAIGN, *rare]),
            *menu("gear", "Gear", "G", [*_GEAR, *_GEAR_BETWEEN_FIGHTS]),
            *menu("change", "Change", ".", _CHANGE),
            *menu("look", "Look", ",", _LOOK),
            *menu("files", "Files", ";", [chronicle, _KEEP, _START_SCREEN]),
        ]
    return [
        *grouped("Fighting", *frequent),
        *_FIGHT_KEYS,
        *_COMMON_KEYS,
        *menu("rooms", "Dungeon", "#", [_REACT]),
        *menu("gear", "Gear", "G", _GEAR),
        *menu("change", "Change", ".", [*_CHANGE, *rare]),
        *menu("look", "Look", ",", _LOOK),
        *menu("files", "Files", ";", [_EXPORT, _KEEP, _RESTART, _START_SCREEN]),
    ]
