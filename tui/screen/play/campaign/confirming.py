"""Asking the GM what a room holds: on entering it, later, or for the whole key in preparation."""

from collections.abc import Callable, Sequence

from affray.rules.errors import AffrayError
from affray.rules.model.campaign import Campaign
from affray.rules.model.dungeon.places import ContentKind, Room
from affray.rules.syntax.builder import line_of
from affray.rules.things.thing import split_things, things_in
from affray.tui.screen.panes.room import room_heading
from affray.tui.screen.play.controller import Controller


def _is_spent(campaign: Campaign, room: Room) -> bool:
    memory = campaign.entered_room(room.number)
    return bool(memory and memory.is_spent)


def ask_about(
    view: Controller, room: Room, place: str = "", then: Callable[[], object] | None = None
) -> None:
    """Show the room and its list. `then` follows an answer, or a skip."""
    from affray.tui.screen.play.campaign.confirming_page import ConfirmingPage  # not needed at launch

    session = view.session

    def check(kind: ContentKind, line: str) -> None:
        if kind == "monsters":
            session.supplies.typed_monsters(session.dungeon.followed(view.state), line, room)
        elif kind == "treasure":
            session.worth_of(line)
        else:
            things_in(view.state.rules, split_things(line))

    def accept(args: dict[str, str]) -> None:
        view.submit(line_of("confirm", room.number, args=args), then=then)

    title = " · ".join(filter(None, (room_heading(room, None), place or "is this what it holds?")))
    answer = view.session.followed_campaign.answer_for(room.number)
    view.ask(
        ConfirmingPage(title, room, answer, accept=accept, check=check, ask_over=view.ask_over, skip=then)
    )


def on_entering(view: Controller) -> None:
    """Ask about the present room, unless it is settled or nothing was found in it."""
    room, campaign = view.session.dungeon.present_room(view.state), view.session.followed_campaign
    if (
        room
        and (room.proposals or room.exact)
        and not (campaign.is_settled(room) or _is_spent(campaign, room))
    ):
        ask_about(view, room)


def _go_through(view: Controller, rooms: Sequence[Room], done: int) -> None:
    if done < len(rooms):
        place = f"{done + 1} of {len(rooms)} to confirm"
        ask_about(view, rooms[done], place, lambda: _go_through(view, rooms, done + 1))
    else:
        view.say("That was the last room to confirm.", "good")


def confirm_every_room(view: Controller) -> None:
    """Ask about each room that is neither sure nor confirmed."""
    rooms, campaign = view.session.dungeon.adventure(view.state).rooms, view.session.followed_campaign
    waiting = [room for room in rooms if not (campaign.is_settled(room) or _is_spent(campaign, room))]
    if not waiting:
        raise AffrayError("Every room is sure or confirmed already.")
    _go_through(view, waiting, 0)
