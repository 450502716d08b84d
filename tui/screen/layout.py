"""Where each pane goes: one above another, or side by side if there is room."""

from collections.abc import Mapping

from textual.geometry import Region, Size

from affray.tui.screen.view import Content, View

WIDE = (110, 28)  # from this size the panes sit side by side
_CARD_ROWS = 11
_CONTROLLER_ROWS = 4
_MOST_PROMPT_ROWS = 8
_LOG_ROWS = 3  # that a room's text leaves, with the heading
_LEFT_SHARE = 0.59
_MOST_LEFT_COLUMNS = 100


def is_wide(size: Size) -> bool:
    """Whether the panes sit side by side, each in a box."""
    return size.width >= WIDE[0] and size.height >= WIDE[1]


def _room_and_log(area: Region, room: Content | None, most: int, frame: int) -> dict[str, Region]:
    """The room's text takes the rows that it needs, up to `most`."""
    if room is None:
        return {"log": area}
    height = len(room.draw(area.width - 2 * frame, max(3, most) - frame)) + frame
    text, log = area.split_horizontal(min(height, area.height))
    return {"room": text, "log": log}


def _stacked(area: Region, view: View, contents: Mapping[str, Content]) -> dict[str, Region]:
    roster, rest = area.split_horizontal(min(max(2, view.roster_length()) + 2, area.height * 2 // 3))
    return {"roster": roster} | _room_and_log(rest, contents.get("room"), rest.height - _LOG_ROWS, frame=1)


def _side_by_side(area: Region, view: View, contents: Mapping[str, Content]) -> dict[str, Region]:
    left, right = area.split_vertical(min(int(area.width * _LEFT_SHARE), _MOST_LEFT_COLUMNS))
    wanted = max(2, view.roster_length()) + 3
    places = {"roster": left}
    if "card" in contents and area.height - wanted >= _CARD_ROWS:
        places["roster"], places["card"] = left.split_horizontal(wanted)
    return places | _room_and_log(right, contents.get("room"), area.height * 2 // 3, frame=2)


def places_of(view: View, contents: Mapping[str, Content], size: Size) -> dict[str, Region]:
    """Place each of the contents that there is room for."""
    width, height = size
    frame = 2 if is_wide(size) else 1
    controller = frame + min(
        _MOST_PROMPT_ROWS, max(_CONTROLLER_ROWS, view.controller_height(width - 2 * frame))
    )
    places = {"banner": Region(0, 0, width, 1)} if "banner" in contents else {}
    top = len(places)
    area = Region(0, top, width, max(0, height - top - controller - 1))
    if "page" in contents:
        places["page"] = area
    elif is_wide(size):
        places |= _side_by_side(area, view, contents)
    else:
        places |= _stacked(area, view, contents)
    places["controller"] = Region(0, area.bottom, width, controller)
    places["footer"] = Region(0, area.bottom + controller, width, 1)
    return places
