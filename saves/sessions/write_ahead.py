"""The next save of a long session, written ahead of time so that a key waits only for its own step."""

import os
from contextlib import suppress
from pathlib import Path

from affray.saves.disk import atomic
from affray.saves.sessions.history import History


class Draft:
    """A private copy of the session. Like any save, it takes the file's place by one rename."""

    def __init__(self, path: Path, opening: bytes, header: bytes, history: History) -> None:
        """Raises OSError."""
        self._history = history
        self._opening_length = len(opening)
        self._steps_start = len(opening) + len(header)
        self._good_steps = len(history)
        atomic.check_replaceable(path)
        self._target = atomic.real_path(path)
        self._path = atomic.temporary_beside(self._target)
        self._file = self._path.open("wb")
        self._replaced = None
        try:
            self._file.writelines((opening, header, history.text))
            self._sync()
            if os.name == "posix":
                # Freeing a large file takes time, and holding it open puts that off until `close`.
                self._replaced = self._target.open("rb")
        except OSError:
            self.close()
            raise

    def _sync(self) -> None:
        self._file.flush()
        atomic.sync(self._file.fileno())

    def rewind(self, after: int) -> None:
        """Whatever followed the first `after` steps has been dropped from the history."""
        self._good_steps = min(self._good_steps, after)

    def finish(self, opening: bytes) -> bool:
        """Bring it up to date and put it in place. False if the session must be written whole instead."""
        if self._file.closed or len(opening) != self._opening_length:
            return False
        kept = self._history.text_length(self._good_steps)
        try:
            if not os.path.samestat(os.fstat(self._file.fileno()), self._path.stat()):
                return False
            self._file.seek(0)
            self._file.write(opening)
            self._file.seek(self._steps_start + kept)
            self._file.write(self._history.text[kept:])
            self._file.truncate()
            self._sync()
            self._file.close()
            atomic.put_in_place(self._path, self._target, durable=True)
        except OSError:
            return False
        return True

    def close(self) -> None:
        with suppress(OSError):
            self._file.close()
        with suppress(OSError):
            self._path.unlink()
        if self._replaced:
            with suppress(OSError):
                self._replaced.close()
