"""All of a file's steps, as the text that is saved. A step is found and read only when it is asked for."""

import zlib
from bisect import bisect_right
from collections.abc import Callable, Collection, Mapping, Sequence

from affray.rules import limits
from affray.rules.errors import AffrayError
from affray.rules.history.changes import Change
from affray.rules.history.steps import Counts, Step
from affray.rules.model import kinds
from affray.rules.model.events import Event, EventKind
from affray.saves.journal import step_format
from affray.saves.journal.step_format import MARKER, REVISED, SNAPSHOT, Place

# A snapshot waits for steps of this many times the last one's size, so that snapshots never swell a file.
_STEPS_TO_A_SNAPSHOT = 8
_LONG_STRETCH_BYTES = 2**15  # after which one is written although no fight is being settled
_YOUNG_FILE_BYTES = 2**16  # up to which every settlement has one


class StepText:
    """The `StepList` of a history. It is read from the end backwards, so a long file opens quickly."""

    def __init__(self, data: bytearray | None = None, first: int = 0, count: int = 0) -> None:
        """`data` holds `count` whole steps, from the byte `first` to its end."""
        self._data = bytearray() if data is None else data
        self._first, self._count = first, count
        self.room = limits.SESSION_BYTES  # how many bytes the steps may take
        self._ends = {count: len(self._data)}  # of the steps that have been found
        self._earliest_found = count
        self._corrections: list[int] = []  # among the steps after that one, in order
        self._unread: set[int] = set()  # those of them whose versions are not in the next two yet
        self._versions: dict[int, dict[int, bytes]] = {}  # by correction, and then by the step's number
        self._corrections_of: dict[int, set[int]] = {}  # by the number of a step that they have revised

    def __len__(self) -> int:
        return self._count

    def _end(self, position: int) -> int:
        """Where the text of the first steps ends."""
        while self._earliest_found > position:
            number = self._earliest_found
            end = self._ends[number]
            start = self._ends[number - 1] = self._data.rindex(MARKER, self._first, end)
            if self._data.find(REVISED, start, end) >= 0:
                self._corrections.insert(0, number)
                self._unread.add(number)
            self._earliest_found -= 1
        return self._ends[position]

    def _block(self, number: int, correction: int = 0) -> bytes:
        if correction:
            return self._versions_in(correction)[number]
        return bytes(self._data[self._end(number - 1) : self._ends[number]])

    def _versions_in(self, correction: int) -> dict[int, bytes]:
        """The text of each version that the step holds. A step that is no correction has none."""
        self._end(correction - 1)
        if correction in self._unread:
            self._versions[correction] = step_format.revised_in(self._block(correction))
            self._unread.remove(correction)
            for number in self._versions[correction]:
                self._corrections_of.setdefault(number, set()).add(correction)
        return self._versions.get(correction, {})

    def _number_at(self, offset: int) -> int:
        """The number of the step that holds that byte."""
        start = self._data.index(b"\ncounts = ", self._data.rindex(MARKER, self._first, offset))
        return step_format.place_in(bytes(self._data[start : start + 100])).number

    def length(self, position: int) -> int:
        """How many bytes the first steps take."""
        return self._end(position) - self._first if position else 0

    def text(self, after: int = 0) -> memoryview:
        """The text of the steps after that position. Release it before the steps next change."""
        return memoryview(self._data)[self._first + self.length(after) :]

    def step(self, number: int, correction: int = 0) -> Step:
        return step_format.decode_step(self._block(number, correction))

    def events(self, number: int, correction: int = 0) -> tuple[Event, ...]:
        return step_format.events_in(self._block(number, correction))

    def changes(self, number: int, correction: int = 0) -> list[Change]:
        return step_format.changes_in(self._block(number, correction))

    def counts(self, number: int) -> Counts:
        return step_format.place_in(self._block(number)).counts

    def checksum_at(self, position: int) -> int:
        if not position:
            return 0
        block = self._block(position)
        return zlib.crc32(block, step_format.place_in(block).checksum_before)

    def corrections_after(self, position: int) -> Sequence[int]:
        self._end(position)
        return self._corrections[bisect_right(self._corrections, position) :][::-1]

    def corrections_of(self, number: int) -> Collection[int]:
        self._end(number)
        for correction in [one for one in self._unread if one > number]:
            self._versions_in(correction)
        return self._corrections_of.get(number, ())

    def revised_by(self, correction: int) -> Collection[int]:
        return self._versions_in(correction).keys()

    def numbers_with(self, kind: EventKind) -> set[int]:
        wanted, numbers = f'["{kind.name}",'.encode(), set[int]()
        offset = self._data.find(wanted, self._first)
        while offset >= 0:
            number = self._number_at(offset)
            if number not in numbers:
                numbers.update((number, *self.revised_by(number)))
            offset = self._data.find(wanted, offset + 1)
        return numbers

    def snapshot_before(self, position: int) -> int:
        offset = self._data.rfind(SNAPSHOT, self._first, self._end(position))
        return self._number_at(offset) if offset >= 0 else 0

    def snapshot(self, number: int) -> list[Change]:
        return step_format.snapshot_in(self._block(number))

    def _is_snapshot_due(self, after: int, step: Step) -> bool:
        settles = any(event.kind == kinds.SETTLED.name for event in step.events)
        if settles and self.length(after) < _YOUNG_FILE_BYTES:
            return True
        last = self._data.rfind(SNAPSHOT, self._first, self._end(after))
        last_ended = self._first if last < 0 else self._data.index(b"\n", last + 1)
        since, size = self._end(after) - last_ended, 0 if last < 0 else last_ended - last
        return since >= _STEPS_TO_A_SNAPSHOT * size and (settles or since >= _LONG_STRETCH_BYTES)

    def add(
        self,
        after: int,
        step: Step,
        counts: Counts,
        revised: Mapping[int, Step],
        snapshot: Callable[[], list[Change]],
    ) -> None:
        if after >= limits.STEPS:
            raise AffrayError(
                f"The session is at the limit of {limits.STEPS:,} steps. Carry on in a new one."
            )
        place = Place(after + 1, self.checksum_at(after), counts)
        whole_state = snapshot() if self._is_snapshot_due(after, step) else None
        block = step_format.encode_step(place, step, revised, whole_state)
        if self.length(after) + len(block) > self.room:
            most = limits.SESSION_BYTES // 2**20
            raise AffrayError(f"The session would pass the limit of {most} MiB. Carry on in a new one.")
        self.replace_after(after, [block])

    def replace_after(self, position: int, blocks: Sequence[bytes]) -> None:
        """Drop the steps after that position, and put these whole ones in their place."""
        del self._data[self._end(position) :]
        for number in range(position + 1, self._count + 1):
            del self._ends[number]
            self._unread.discard(number)
            for revised in self._versions.pop(number, {}):
                self._corrections_of[revised].remove(number)
        del self._corrections[bisect_right(self._corrections, position) :]
        for number, block in enumerate(blocks, position + 1):
            self._data += block
            self._ends[number] = len(self._data)
            if REVISED in block:
                self._corrections.append(number)
                self._unread.add(number)
        self._count = position + len(blocks)
