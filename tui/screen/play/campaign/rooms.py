"""The adventure's rooms: going to one, reading it, and forecasting a route."""

from collections.abc import Callable
from functools import partial

from affray.rules.errors import AffrayError
from affray.rules.model.dungeon.places import Room
from affray.rules.syntax.builder import line_of
from affray.rules.verbs.delve import TIME_TAKEN
from affray.tui.screen.panes.room import room_heading, room_rows
from affray.tui.screen.play.campaign.confirming import ask_about
from affray.tui.screen.play.campaign.dungeon_key import ask_for_a_key
from affray.tui.screen.play.campaign.exploring import travel_on
from affray.tui.screen.play.campaign.fights import next_fight
from affray.tui.screen.play.controller import Controller
from affray.tui.screen.prompts.editor import Input
from affray.tui.screen.prompts.pages import Reader
from affray.tui.screen.prompts.question import Question


def go(view: Controller) -> None:
    """Ask which room to go to, or for a key if none is open."""
    from affray.tui.screen.play.campaign.room_odds import RoomPicker  # slow to import

    campaign = view.session
    if not campaign.campaign.adventure or campaign.dungeon.missing_key(view.state):
        return ask_for_a_key(view)
    time = Input(TIME_TAKEN, "1")

    def accept(room: Room) -> None:
        is_there = room.number == campaign.followed_campaign.room and time.value == time.initial
        view.submit(line_of("go", room.number, args={"time": 0 if is_there else time.value or 0}))

    return view.ask(RoomPicker(view, campaign, accept, time))


def go_on(view: Controller) -> None:
    """Into the meeting's fight, or on with a journey, or to a room, or else to a prepared fight."""
    campaign = view.session.campaign
    if not view.state.combatants and campaign.adventure:
        raise AffrayError(f"The party has no members yet. {view.keys['add']} adds a character.")
    if campaign.meeting:
        view.submit("fight")
    elif campaign.outdoors and campaign.days_to_go:
        travel_on(view)
    elif campaign.adventure:
        go(view)
    else:
        next_fight(view)


def _present_room(view: Controller) -> Room:
    campaign = view.session
    adventure = campaign.dungeon.adventure(view.state)
    if not campaign.campaign.room:
        raise AffrayError(f"The party is in no room yet. {view.keys['go']} goes to one.")
    return adventure.room(campaign.followed_campaign.room)


def confirm(view: Controller) -> None:
    ask_about(view, _present_room(view))


def read(view: Controller) -> None:
    """Show the room's whole text."""
    room = _present_room(view)
    heading = room_heading(room, view.session.followed_campaign.entered_room(room.number))
    states = {
        state: partial(view.submit, line_of("room", state)) for state in ("cleared", "looted", "untouched")
    }
    extra: dict[str, tuple[str, Callable[[], object]]] = {
        "c": ("Correct it", lambda: confirm(view)),
        "m": ("Mark as cleared or looted", lambda: view.choose(f"Room {room.number} is", "", states)),
    }
    view.ask(Reader(heading, lambda width: room_rows(room, width), extra=extra))


def _forecast_route(view: Controller) -> None:
    """Ask for some rooms, and show how the party would wear down through them."""
    from affray.tui.screen.play.campaign.room_odds import RoutePage  # slow to import

    campaign = view.session
    adventure = campaign.dungeon.adventure(view.state)

    def accept(text: str) -> None:
        rooms = [adventure.room(number) for number in text.replace(",", " ").split()]
        if not rooms:
            state, known = campaign.dungeon.followed(view.state), campaign.followed_campaign
            rooms = [
                one
                for one in adventure.rooms
                if campaign.dungeon.still_in(state, one) or not known.is_settled(one)
            ]
        view.ask(RoutePage(view, campaign, rooms))

    hint = "Their numbers in order, such as 1, 2, 5. Enter alone takes every room that may have monsters."
    view.ask(Question("Forecast a route through the rooms", accept, hint=hint))


def forecast(view: Controller) -> None:
    """Forecast the present fight, or one with the meeting, or else a route."""
    from affray.tui.screen.play.flows.forecast import Forecast  # slow to import

    if not view.state.between_fights:
        view.ask(Forecast(view, view.state))
    elif view.session.campaign.meeting:
        view.ask(Forecast(view, view.session.meeting_as_a_fight()))
    else:
        _forecast_route(view)
