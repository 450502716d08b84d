"""The adventure's rooms: going to one, its monsters and its treasure."""

from pathlib import Path

from affray.rules.errors import AffrayError
from affray.rules.model.dungeon.places import Room
from affray.rules.party.spoils import lying_here
from affray.rules.syntax.builder import line_of
from affray.saves.content.games.finding import sample_path
from affray.saves.sessions.first_delve import copy_of_adventure
from affray.tui.screen.panes.room import room_heading, room_rows
from affray.tui.screen.play.campaign.fights import next_fight
from affray.tui.screen.play.campaign.meetings import monsters_line
from affray.tui.screen.play.controller import Controller
from affray.tui.screen.play.flows.gear import share_out
from affray.tui.screen.prompts.lines import file_line
from affray.tui.screen.prompts.pages import Reader
from affray.tui.screen.prompts.question import Option, Question, narrowing, words

KEY_SUFFIXES = (".md", ".markdown", ".txt")


def open_key(view: Controller, path: Path) -> None:
    """Once the party is in a dungeon, the turns bring checks."""
    campaign = view.session
    view.submit(line_of("adventure", str(path)))
    told = view.message
    if not campaign.campaign.depth:
        depths = (room.depth for room in campaign.dungeon.adventure(view.state).rooms)
        view.submit(line_of("depth", next(depths, 0) or 1))
    view.message = told or view.message


def ask_for_a_key(view: Controller) -> None:
    game, folder = view.state.rules.game, view.session.path.parent
    choices = {
        "my own key": lambda: view.ask(
            file_line("Dungeon key", lambda path: open_key(view, path), KEY_SUFFIXES)
        )
    }
    if sample_path(game, "adventure.md").exists():
        choices["the one that comes with Affray"] = lambda: open_key(view, copy_of_adventure(game, folder))
    missing = view.session.dungeon.missing_key(view.state)
    view.choose("Open", missing or "A key is a Markdown or text file with numbered rooms.", choices)


def go(view: Controller) -> None:
    from affray.tui.screen.play.campaign.room_odds import RoomPicker  # slow to import

    campaign = view.session
    if not campaign.campaign.adventure or campaign.dungeon.missing_key(view.state):
        return ask_for_a_key(view)
    return view.ask(RoomPicker(view, campaign, lambda room: view.submit(line_of("go", room.number))))


def go_on(view: Controller) -> None:
    """Into the meeting's fight, or else to a room, or else to a prepared fight."""
    campaign = view.session.campaign
    if not view.state.combatants and campaign.adventure:
        raise AffrayError(f"The party has no members yet. {view.keys['add']} adds a character.")
    if campaign.meeting:
        view.submit("fight")
    elif campaign.adventure:
        go(view)
    else:
        next_fight(view)


def _present_room(view: Controller) -> Room:
    campaign = view.session
    adventure = campaign.dungeon.adventure(view.state)
    if not campaign.campaign.room:
        raise AffrayError(f"The party is in no room yet. {view.keys['go']} goes to one.")
    return adventure.room(campaign.campaign.room)


def read(view: Controller) -> None:
    room = _present_room(view)
    heading = room_heading(room, view.session.campaign.rooms.get(room.number))
    view.ask(Reader(heading, lambda width: room_rows(room, width)))


def take_treasure(view: Controller) -> None:
    def offer_the_gear() -> None:
        if lying_here(view.state.rules, view.session.campaign):
            share_out(view)

    room, campaign = _present_room(view), view.session
    held = [campaign.treasure_text(room.treasure)] if room.treasure else []
    held += [f"Gear: {', '.join(room.gear)}."] if room.gear else []
    if not held or campaign.campaign.rooms[room.number].looted:
        return view.submit("loot")  # which says why there is none
    return view.choose(
        f"Room {room.number}", " ".join(held), {"take it": lambda: view.submit("loot", then=offer_the_gear)}
    )


def add_monsters(view: Controller) -> None:
    room, meeting = _present_room(view), view.session.campaign.meeting

    def accept(text: str) -> None:
        if not text:
            raise AffrayError("Say who is there, such as 4 orcs.")
        here = meeting if meeting and meeting.room == room.number else None
        view.submit(
            line_of("meeting", ", ".join(filter(None, (monsters_line(here), text))), args={"here": True})
        )

    view.ask(
        Question(f"Also in room {room.number}", accept, hint="Such as 4 orcs, or an ogre and d6 goblins.")
    )


def strike_monsters(view: Controller) -> None:
    if (meeting := view.session.campaign.meeting) is None:
        raise AffrayError("There are no monsters here to strike out.")

    def accept(index: int) -> None:
        others = [
            f"{band.count} {band.name}" for place, band in enumerate(meeting.monsters) if place != index
        ]
        view.submit(
            line_of("meeting", ", ".join(others)) if others else "room cleared" if meeting.room else "leave"
        )

    view.ask(
        Question(
            "Strike out", accept, narrowing([Option(str(band), n) for n, band in enumerate(meeting.monsters)])
        )
    )


def mark(view: Controller) -> None:
    room, states = _present_room(view), ("cleared", "looted", "untouched")
    view.ask(
        Question(f"Room {room.number} is", lambda state: view.submit(line_of("room", state)), words(states))
    )


def forecast_route(view: Controller) -> None:
    from affray.tui.screen.play.campaign.room_odds import RoutePage  # slow to import

    campaign = view.session
    adventure = campaign.dungeon.adventure(view.state)

    def accept(text: str) -> None:
        rooms = [adventure.room(number) for number in text.replace(",", " ").split()]
        view.ask(RoutePage(view, campaign, rooms or [room for room in adventure.rooms if room.monsters]))

    hint = "Their numbers in order, such as 1, 2, 5. Enter alone takes every room with monsters."
    view.ask(Question("Forecast a route through the rooms", accept, hint=hint))
