"""Following a file that another process writes, by reading only the steps that are new in it."""

import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from affray.rules import limits
from affray.saves.disk import atomic
from affray.saves.disk.paths import opening_of, session_beside
from affray.saves.journal.header import OPENING_BYTES, opening_at_the_start_of
from affray.saves.journal.saved import Saved, text_of
from affray.saves.journal.step_format import MARKER


def _catch_up(saved: Saved) -> bool:
    """Read the new steps into the history. False if its header or its layout calls for a whole reading."""
    history, steps = saved.history, text_of(saved.history)
    with suppress(OSError), saved.path.open("rb") as file:
        first_lines = file.read(OPENING_BYTES)
        opening = opening_at_the_start_of(first_lines)
        if not (saved.header and opening and first_lines.startswith(opening.text(saved.header))):
            return False
        first = len(opening.text(saved.header)) + len(saved.header.data)
        # The latest steps that it holds may have been undone, and others played in their place.
        kept, stride = min(len(steps), opening.steps), 1
        while True:
            file.seek(first + steps.length(kept))
            text = file.read(limits.SESSION_BYTES)
            blocks = [MARKER + block for block in text.split(MARKER)[1:]][: opening.steps - kept]
            if zlib.crc32(b"".join(blocks), steps.checksum_at(kept)) == opening.steps_check:
                history.seek(min(history.position, kept))
                history.forget_after(kept)
                steps.replace_after(kept, blocks)
                history.seek(opening.position)
                return True
            if not kept:
                break
            kept, stride = max(0, kept - stride), 2 * stride
    return False


class Tail:
    """Follows one file. The history that it returns is changed in place, so it is only for showing."""

    def __init__(self, path: Path, read_whole: Callable[[Path], Saved]) -> None:
        self.path = path
        self._read_whole = read_whole
        self._saved: Saved | None = None
        self._seen: object = None

    def _signatures(self) -> object:
        # An undo changes neither the size of a file nor, within one tick of the clock, its time.
        paths = (self.path, session_beside(self.path), *([self._saved.path] if self._saved else []))
        return {path: (atomic.signature(path), opening_of(path, OPENING_BYTES)) for path in paths}

    def has_changed(self) -> bool:
        """Whether the file may have changed since it was last read."""
        return self._signatures() != self._seen

    def read(self) -> Saved:
        """The file as it is now. Raises AffrayError if it can't be read."""
        before, self._seen = self._seen, self._signatures()
        saved, self._saved = self._saved, None
        if saved is None or (self._seen != before and not _catch_up(saved)):
            saved = self._read_whole(self.path)
        self._saved = saved
        return saved
