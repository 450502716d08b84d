"""The adventure's rooms: going to one, its monsters and its treasure."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from pathlib import Path

from affray.rules.errors import AffrayError
from affray.rules.model.dungeon.meetings import Band
from affray.rules.model.dungeon.places import BETWEEN_ROWS, Room
from affray.rules.party.spoils import lying_here
from affray.rules.syntax.builder import line_of
from affray.rules.verbs.delve import TIME_TAKEN
from affray.saves.content.games.finding import sample_path
from affray.saves.disk.paths import relative_to
from affray.saves.sessions.first_delve import copy_of_adventure
from affray.tui.screen.panes.outline import outline_rows
from affray.tui.screen.panes.room import room_heading, room_rows
from affray.tui.screen.play.campaign.confirming import ask_about
from affray.tui.screen.play.campaign.exploring import propose_checks, travel_on
from affray.tui.screen.play.campaign.fights import next_fight
from affray.tui.screen.play.controller import Controller
from affray.tui.screen.play.flows.gear import share_out
from affray.tui.screen.prompts.converting import ask_for_a_keys_file
from affray.tui.screen.prompts.editor import Input
from affray.tui.screen.prompts.pages import Reader
from affray.tui.screen.prompts.question import Option, Question, narrowing, words


def _open(view: Controller, path: Path, args: dict[str, bool | str]) -> None:
    """Once the party is in a dungeon, the turns bring checks."""
    campaign = view.session
    view.submit(line_of("adventure", str(path), args=args))
    told = view.message
    if not campaign.campaign.depth:
        depths = (room.depth for room in campaign.dungeon.adventure(view.state).rooms)
        view.submit(line_of("depth", next(depths, 0) or 1))
    view.message = told or view.message
    propose_checks(view)


def _pick_an_outline(view: Controller, path: Path, args: dict[str, bool | str]) -> None:
    outlines = view.session.dungeon.read(path, view.state.rules).outlines
    choices = {
        str(one): partial(_open, view, path, {**args, "outline": one.rooms_are})
        for one in sorted(outlines, key=lambda one: not one.is_used)
    }
    view.choose("The rooms are its", "Both are numbered. The likelier comes first.", choices)


def open_key(view: Controller, path: Path) -> None:
    """Open a key. Where it is in doubt, ask first if it is the present adventure, and for its outline."""
    campaign, dungeon = view.session.campaign, view.session.dungeon
    key = relative_to(dungeon.folder, path)
    adventure = dungeon.read(path, view.state.rules, campaign.outline_of(key))

    def go_on(args: dict[str, bool | str]) -> None:
        if adventure.outlines and not campaign.outline_of(campaign.adventure if args.get("same") else key):
            _pick_an_outline(view, path, args)
        else:
            _open(view, path, args)

    if dungeon.may_be_the_same(view.state, key, adventure):
        choices = {
            "another adventure": lambda: go_on({"same": False}),
            "the same one": lambda: go_on({"same": True}),
        }
        view.choose("This key is", "If it is the same one, its rooms remember what has happened.", choices)
    else:
        go_on({})


def ask_for_a_key(view: Controller) -> None:
    game, folder = view.state.rules.game, view.session.path.parent
    choices = {"my own key": lambda: ask_for_a_keys_file(view, lambda path: open_key(view, path))}
    if sample_path(game, "adventure.md").exists():
        choices["the one that comes with Affray"] = lambda: open_key(view, copy_of_adventure(game, folder))
    missing = view.session.dungeon.missing_key(view.state)
    hint = "A key has numbered rooms, in Markdown, text, Word, HTML, a PDF or a folder of notes."
    view.choose("Open", missing or hint, choices)


def show_outline(view: Controller) -> None:
    dungeon = view.session.dungeon
    adventure, path = dungeon.adventure(view.state), dungeon.folder / view.session.campaign.adventure
    extra: dict[str, tuple[str, Callable[[], object]]] = {}
    if adventure.outlines:
        extra["o"] = ("Pick the other outline", lambda: _pick_an_outline(view, path, {}))
    view.ask(Reader(adventure.title, cache(partial(outline_rows, adventure)), extra=extra))


def go(view: Controller) -> None:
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
    room = _present_room(view)
    heading = room_heading(room, view.session.followed_campaign.rooms.get(room.number))
    view.ask(Reader(heading, lambda width: room_rows(room, width)))


def take_treasure(view: Controller) -> None:
    def offer_the_gear() -> None:
        if lying_here(view.state.rules, view.session.campaign):
            share_out(view)

    campaign = view.session
    room = campaign.followed_campaign.corrected(_present_room(view))
    held = [campaign.treasure_text(room.treasure)] if room.treasure else []
    held += [f"Gear: {', '.join(room.gear)}."] if room.gear else []
    if not held or campaign.followed_campaign.is_looted(room.number):
        return view.submit("loot")  # which says why there is none
    return view.choose(
        f"Room {room.number}", " ".join(held), {"take it": lambda: view.submit("loot", then=offer_the_gear)}
    )


def _lines_of(bands: Sequence[Band]) -> list[str]:
    return [f"{band.count} {band.name}" for band in bands]


def add_monsters(view: Controller) -> None:
    room, meeting = _present_room(view), view.session.followed_campaign.meeting

    def accept(text: str) -> None:
        if not text:
            raise AffrayError("Say who is there, such as 4 orcs.")
        bands = meeting.monsters if meeting and meeting.room == room.number else ()
        view.submit(line_of("meeting", BETWEEN_ROWS.join((*_lines_of(bands), text)), args={"here": True}))

    hint = "Such as 4 orcs and an ogre, a stat line, or a character's line."
    view.ask(Question(f"Also in room {room.number}", accept, hint=hint))


def strike_monsters(view: Controller) -> None:
    if (meeting := view.session.campaign.meeting) is None:
        raise AffrayError("There are no monsters here to strike out.")

    def accept(index: int) -> None:
        others = _lines_of(meeting.monsters)
        del others[index]
        if others:
            view.submit(line_of("meeting", BETWEEN_ROWS.join(others)))
        else:
            view.submit("room cleared" if meeting.room else "leave")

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
