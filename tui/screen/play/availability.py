"""Why an action can't be done just now, for the help and the menus."""

from affray.rules.combat.traits import uses_left
from affray.rules.game import game_of
from affray.rules.model.campaign import Campaign
from affray.rules.verbs.cast import usable_things
from affray.tui.screen.play.controller import Controller

_FOR_SOMEONE = (
    *("damage", "heal", "effect", "clear", "set", "status", "hide", "remove", "order", "details", "find"),
    *("mark", "mark_group", "actor", "group", "cast", "power", "dice", "sim", "advance", "spells", "award"),
    *("give", "hand_over", "identify", "equip", "buy", "search_here", "listen", "door", "task", "march"),
)
_IN_A_ROOM = ("read_room", "confirm")


def _between_fights(campaign: Campaign, id: str) -> str:
    if (id in _IN_A_ROOM or (id == "sim" and not campaign.meeting)) and not campaign.adventure:
        return "No dungeon key is open."
    if id in _IN_A_ROOM and not campaign.room:
        return "The party is in no room yet."
    if id == "leave" and not campaign.meeting:
        return "The party has met nobody."
    if id == "share_out" and not campaign.found:
        return "No gear is waiting to be shared out."
    return ""


def why_not(view: Controller, id: str) -> str:
    """Say why the action can't be done now, or return "" if it can."""
    state = view.state
    rules = view.state.rules
    action = next((one for one in game_of(rules).actions if one.verb == id), None)
    if not state.combatants and (action or id in _FOR_SOMEONE):
        return "Nobody is here yet."
    if action and action.barred:
        reason = action.barred(rules, view.actor())
        if reason:
            return f"{view.actor().name} {reason}."
    if id == "clear" and not any(one.effects for one in view.subjects()):
        return f"There is no effect on {view.chosen().name}."
    if id == "amend" and not view.playback.end:
        return "Nothing has happened yet."
    if id == "last_time" and not state.campaign:
        return "This fight is in no campaign."
    if state.campaign and state.between_fights:
        return _between_fights(state.campaign, id)
    if id == "cast" and not (uses_left(rules, view.actor()) or usable_things(rules, view.actor())):
        return f"{view.actor().name} has no powers."
    if id == "declare" and not rules.options["declared_spells"]:
        return "Spells are not declared under these rules."
    if id == "settle" and not state.is_fight_over():
        return "The fight is not over."
    return ""
