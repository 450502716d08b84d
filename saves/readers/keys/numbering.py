"""Which of a level's numbered lines are rooms, and which are lists inside a room or wrapped sentences."""

import re
from bisect import bisect
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from affray.saves.readers.keys.lines import BARE, BARE_HEADING, LISTED, Line, RoomStart
from affray.saves.readers.keys.words import PLACES, SMALL

_LOOK_AHEAD = 4
_WANTS_A_NUMBER = re.compile(rf"(?i)(?:[,(#/+]|\b(?:{PLACES}|level|see|page|ac|hd|hp|ml|mv|morale|dmg)s?)$")


def usual_kind(starts: Sequence[RoomStart]) -> tuple[int, int]:
    """The strength and heading level of the rooms: the surest sort of line of which there are several."""
    counts = Counter((start.strength, start.style[0]) for start in starts)
    marked = [kind for kind in counts if kind[0] != BARE]
    several = [kind for kind in counts if counts[kind] > 1 and (kind[0] != BARE or not marked)]
    surest = max(counts)
    if surest[0] >= BARE_HEADING and not any(kind[0] >= BARE_HEADING for kind in several):
        first = next(start for start in starts if start.strength > BARE)
        if first.strength == surest[0]:  # a key of one room, with a list in it
            return surest
    return max(several or counts, key=lambda kind: (min(kind[0], BARE_HEADING), counts[kind]))


def follows(before: RoomStart, start: RoomStart) -> bool:
    (_, number, part, _), (_, next_number, next_part, _) = before.order, start.order
    return before.order < start.order and (
        next_number in (number, number + 1) or (bool(part) and next_number == part + 1 and not next_part)
    )


def run_length(starts: Sequence[RoomStart], first: int) -> int:
    """How many lines count up by ones from this one, in its style."""
    head, end = starts[first], first + 1
    while (
        end < len(starts)
        and (starts[end].strength, starts[end].style) == (head.strength, head.style)
        and abs(starts[end].indent - head.indent) < 2
        and starts[end].order[1] == starts[end - 1].order[1] + 1
    ):
        end += 1
    return end - first


def numbered_paragraphs(starts: Sequence[RoomStart]) -> list[RoomStart]:
    """Those that could be the rooms of a key whose headings are numbered too, if there are more of them."""
    headings = [one for one in starts if one.style[0]]
    paragraphs = [one for one in starts if not one.style[0] and one.strength > BARE]
    if not headings or len(paragraphs) <= len(headings):
        return []
    strength = usual_kind(paragraphs)[0]
    return [one for one in paragraphs if one.strength == strength]


def run_on_past_headings(paragraphs: Sequence[RoomStart], starts: Sequence[RoomStart]) -> bool:
    """Whether their numbers go on from one heading to the next, as rooms do and a room's own list doesn't."""
    headings = [one.place for one in starts if one.style[0]]
    going_on = [
        before.order < after.order
        for before, after in pairwise(paragraphs)
        if bisect(headings, before.place) != bisect(headings, after.place)
    ]
    return 2 * sum(going_on) > len(going_on)


class Numbering:
    def __init__(self, lines: Sequence[Line], starts: Sequence[RoomStart]) -> None:
        self._lines = lines
        self._kind = usual_kind(starts)
        self._starts = [one for one in starts if one.strength != BARE or self._kind[0] == BARE]
        # Among rooms that are numbered otherwise, a line that opens with "#4" only wraps a reference.
        plainly = {one for one in self._starts if one.style[0] or lines[one.place].text.lstrip()[0] != "#"}
        if 2 * len(plainly) > len(self._starts):
            self._starts = [one for one in self._starts if lines[one.place].after_gap or one in plainly]
        usual = [one for one in self._starts if self._is_usual(one)]
        outer = [one for one in usual if not lines[one.place].is_nested]
        if len(outer) > 1 and all(one.number == "1" for one in outer):  # Markdown numbers these itself
            self._starts = [one._replace(number=str(number)) for number, one in enumerate(outer, 1)]
        self._claimed = {one.order for one in usual}

    def _is_usual(self, start: RoomStart) -> bool:
        if self._kind[0] >= BARE_HEADING:
            return start.style[0] == self._kind[1]
        return start.strength == self._kind[0]

    def _line_above(self, start: RoomStart) -> str:
        above = self._lines[max(0, start.place - 2) : start.place]
        return next((line.text.rstrip("*_") for line in reversed(above) if not line.is_blank), "")

    def _inner_list(self, index: int, room: RoomStart) -> int:
        """The length of a list inside this room, if one begins here."""
        start = self._starts[index]
        if start.number != "1" or (self._is_usual(start) and start.strength != LISTED):
            return 0
        length = run_length(self._starts, index)
        if not self._is_usual(start) or start.style != room.style or start.indent > room.indent + 1:
            return length
        after = self._starts[index + length : index + length + 1]
        if after and follows(room, after[0]):
            return length
        if self._line_above(start).endswith(":"):
            return min(length, room.order[1])  # the next number is likelier to be the next room
        return 0

    def _is_wrapped(self, index: int, room: RoomStart) -> bool:
        """Whether its number only ends the sentence on the line above."""
        start, above = self._starts[index], self._line_above(self._starts[index])
        if start.style[0] or self._lines[start.place].after_gap or above.endswith((".", "!", "?", ")", '"')):
            return False
        ahead = self._starts[index + 1 : index + _LOOK_AHEAD]
        if start.order <= room.order:
            return not self._lines[start.place - 1].is_title or bool(_WANTS_A_NUMBER.search(above))
        if any(follows(room, one) and one.order <= start.order and self._is_usual(one) for one in ahead):
            return True
        dangles = _WANTS_A_NUMBER.search(above[-20:]) or above.rpartition(" ")[2] in SMALL - {"here"}
        return bool(dangles) and not follows(room, start) and not (ahead and follows(start, ahead[0]))

    def _is_room(self, index: int, room: RoomStart | None) -> bool:
        start = self._starts[index]
        if room is None:
            line = self._lines[start.place]
            is_alone = start.column >= len(line.text) and not (line.after_gap or line.heading)
            if is_alone and self._line_above(start).rpartition(" ")[2] in SMALL:  # it ends that sentence
                return False
            return self._is_usual(start) or (start.order not in self._claimed and start.number in ("0", "1"))
        if start.strength == BARE:
            if _WANTS_A_NUMBER.search(self._lines[start.place - 1].text[-20:]):
                return False
            ahead = self._starts[index + 1 : index + _LOOK_AHEAD]
            stands_alone = self._lines[start.place].after_gap
            is_overtaken = any(room.order < one.order <= start.order for one in ahead)
            is_near = follows(room, start) or 0 < start.order[1] - room.order[1] <= _LOOK_AHEAD
            return is_near and (not is_overtaken or (stands_alone and follows(room, start)))
        if self._is_wrapped(index, room):
            return False
        if self._is_usual(start):
            return start.indent <= room.indent + 1 or follows(room, start)
        return start.order not in self._claimed and (
            follows(room, start) or (start.strength > self._kind[0] and start.order > room.order)
        )

    def sorted_out(self) -> tuple[list[RoomStart], list[RoomStart]]:
        """The rooms, and the lines that were passed over although no room has their number."""
        rooms: list[RoomStart] = []
        passed: list[RoomStart] = []
        index = 0
        while index < len(self._starts):
            if rooms and (length := self._inner_list(index, rooms[-1])):
                index += length
                continue
            is_room = self._is_room(index, rooms[-1] if rooms else None)
            (rooms if is_room else passed).append(self._starts[index])
            index += 1
        taken = {room.order for room in rooms}
        return rooms, [one for one in passed if one.order not in taken and one.strength != BARE]
