"""The next save of a long session, written ahead of time so that a key waits only for its own step."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from affray.saves import storage


class Draft:
    """A private copy of the session. Like any save, it takes the file's place by one rename."""

    def __init__(self, path: Path, chunks: Iterable[bytes | bytearray]) -> None:
        """Raises OSError."""
        self._target = path.resolve()
        self._path = storage.temporary_beside(self._target)
        self._file = self._path.open("wb")
        self._replaced = None
        try:
            self._file.writelines(chunks)
            self._sync()
            if os.name == "posix":
                # Freeing a large file takes time, and holding it open puts that off until `close`.
                self._replaced = self._target.open("rb")
        except OSError:
            self.close()
            raise

    def _sync(self) -> None:
        self._file.flush()
        os.fsync(self._file.fileno())

    def finish(self, opening: bytes, offset: int, ending: bytes | bytearray) -> None:
        """Write over its first bytes and from `offset` on, and put it in place. Raises OSError."""
        if not os.path.samestat(os.fstat(self._file.fileno()), self._path.stat()):
            raise FileNotFoundError(self._path)
        self._file.seek(0)
        self._file.write(opening)
        self._file.seek(offset)
        self._file.write(ending)
        self._file.truncate()
        self._sync()
        self._file.close()
        storage.put_in_place(self._path, self._target, durable=True)

    @property
    def spent(self) -> bool:
        return self._file.closed

    def close(self) -> None:
        for tidy in (
            self._file.close,
            self._path.unlink,
            *([self._replaced.close] if self._replaced else []),
        ):
            with suppress(OSError):
                tidy()
