"""A session's file: its lock, its saves, and copies of whatever a save would otherwise destroy."""

import zlib
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from affray.rules import limits
from affray.rules.errors import AffrayError
from affray.rules.history.history import History
from affray.saves.disk import atomic
from affray.saves.disk.paths import unused_name
from affray.saves.disk.read import read_bytes
from affray.saves.journal import backups
from affray.saves.journal.header import OPENING_BYTES, HeaderText, Opening
from affray.saves.journal.saved import text_of

if TYPE_CHECKING:
    from filelock import BaseFileLock


class _Fingerprint(NamedTuple):
    """Enough to know a file's bytes again: the checksums before and after a cut."""

    cut: int
    before: int
    after: int

    def fits(self, data: bytes) -> bool:
        return (zlib.crc32(data[: self.cut]), zlib.crc32(data[self.cut :])) == (self.before, self.after)


class Store:
    """Keeps a file up with a history. It appends where that is safe, and otherwise replaces the file."""

    def __init__(self, path: Path, header: HeaderText, history: History) -> None:
        self.path = path.absolute()  # the working folder may not last
        self.lock: BaseFileLock | None = None
        self.unsaved = True
        self._header = header
        self._history, self._steps = history, text_of(history)
        self._signature: tuple[int, ...] | None = None  # the file's, when it was last read or written
        self._on_disk: Opening | None = None  # if the file is in Affray's layout, and can be appended to
        self._foreign: _Fingerprint | None = None  # if it was read in any other layout
        self._good_steps = 0  # of those on disk, how many are still in the history
        self._copies: dict[Path, tuple[bytes, str]] = {}  # to be kept before the file is next changed
        self._wants_backup = False
        self._steps.room = limits.SESSION_BYTES - OPENING_BYTES - len(header.data)
        if self._steps.length(len(history)) > self._steps.room:
            raise AffrayError(f"{path}: it would be over the limit of {limits.SESSION_BYTES // 2**20} MiB.")

    def _opening(self, steps: int, position: int) -> Opening:
        return Opening(steps, position, self._steps.checksum_at(steps))

    def _head(self, position: int) -> bytes:
        """All that comes before the steps, with that many in force."""
        return self._opening(len(self._history), position).text(self._header) + self._header.data

    def holds_the_history(self, signature: tuple[int, ...] | None) -> None:
        """Note that the file is just what a save would write."""
        self._on_disk, self._foreign = self._opening(len(self._history), self._history.position), None
        self._signature, self._good_steps, self.unsaved = signature, len(self._history), False

    def was_read_from(self, data: bytes | bytearray, signature: tuple[int, ...] | None) -> None:
        """Note that the file holds the history in another layout, so that the next save writes it whole."""
        self._signature, self._foreign, self.unsaved = signature, _Fingerprint(0, 0, zlib.crc32(data)), False

    def changed(self, good_steps: int) -> None:
        """Note that the history has changed after its first `good_steps`, if only in its position."""
        self.unsaved, self._good_steps = True, min(self._good_steps, good_steps)

    def keep(self, data: bytes, what: str) -> None:
        """Have the next save first put this beside the session. The GM is told, given `what` it is."""
        self._copies[unused_name(self.path, "kept", self._copies)] = (data, what)

    def whole_text(self, position: int) -> bytes:
        """The file, as it would be with that many steps in force."""
        with self._steps.text() as steps:
            return b"".join((self._head(position), steps))

    def _fingerprint(self) -> _Fingerprint | None:
        if self._on_disk is None:
            return self._foreign
        head = self._on_disk.text(self._header) + self._header.data
        return _Fingerprint(len(head), zlib.crc32(head), self._on_disk.steps_check)

    def _look_at_the_file(self) -> None:
        """Notice if someone else has deleted the file or put another in its place, which is then kept."""
        found = atomic.signature(self.path)
        if found == self._signature:
            return
        data = read_bytes(self.path, limits.SESSION_BYTES) if found else None
        ours = self._fingerprint()
        if data is None or ours is None or not ours.fits(data):
            self.unsaved, self._on_disk = True, None
            if data is not None and ours:
                self.keep(data, "The file that had been changed outside Affray")
            elif data is not None:
                self.keep(data, "The session that was there")
        self._signature = found

    def _append(self, on_disk: Opening) -> None:
        """Write only the new steps, and then the opening that counts them. Raises OSError."""
        good, history = self._good_steps, self._history
        opening = self._opening(len(history), history.position).text(self._header)
        end = len(opening) + len(self._header.data) + self._steps.length(good)
        with self.path.open("r+b", buffering=0) as file:
            if good < on_disk.steps:  # the undone steps stop counting before they are written over
                file.write(self._opening(good, on_disk.position).text(self._header))
                atomic.sync(file.fileno())
                file.truncate(end)
            file.seek(end)
            try:
                with self._steps.text(good) as new_steps:
                    written = 0
                    while written < len(new_steps):
                        written += file.write(new_steps[written:])
            except OSError:
                file.truncate(end)
                raise
            file.seek(0)
            file.write(opening)
            atomic.sync(file.fileno())

    def _write(self) -> None:
        on_disk, self._on_disk = self._on_disk, None
        # Only undone steps may be written over in place, or a kill could lose one that was shown.
        if on_disk and self._good_steps >= on_disk.position:
            with suppress(OSError):  # writing it whole may still work, and says why if it doesn't
                return self._append(on_disk)
            self._signature = atomic.signature(self.path)
        with self._steps.text() as steps:
            return atomic.write_atomically(self.path, (self._head(self._history.position), steps))

    def save(self, notices: list[str]) -> None:
        """Save any change. Raises NotSaved or InUse, leaving the last good file as it was."""
        if not self.unsaved and atomic.signature(self.path) == self._signature:
            return
        self.unsaved |= not self.lock
        self.lock = self.lock or atomic.take_lock(self.path)
        self._look_at_the_file()
        if not self.unsaved:
            return
        for path, (data, what) in list(self._copies.items()):
            atomic.write_atomically(path, [data])
            del self._copies[path]
            notices.append(f"{what} is kept as {path.name}.")
        self._write()
        self.holds_the_history(atomic.signature(self.path))
        if self._header.of_campaign and not self._wants_backup:
            self._wants_backup = True
            if not atomic.exists(backups.todays_backup(self.path)):  # it may be killed before it is closed
                self._back_up()

    def _back_up(self) -> None:
        head = self._head(self._history.position)
        with self._steps.text() as steps:
            backups.back_up(self.path, (head, steps), len(head) + len(steps))

    def moved_to(self, path: Path, header: HeaderText, notices: list[str]) -> "Store":
        """A store at a new path, saved. This one is closed only if that works."""
        if atomic.exists(path):
            raise AffrayError(f"{path} exists already. Choose another name.")
        atomic.make_folder(path.parent)
        moved = Store(path, header, self._history)
        for data, what in self._copies.values():
            moved.keep(data, what)
        try:
            moved.save(notices)
        except AffrayError:
            moved.close()
            raise
        self.close()
        return moved

    def close(self) -> None:
        """Back up a campaign that has changed, and let another writer in."""
        if self._wants_backup:
            self._wants_backup = False
            self._back_up()
        atomic.release_lock(self.lock)
        self.lock = None
