"""The die that the GM's screen is waiting for, left in a file for `affray watch` to find."""

from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec
from msgspec import Struct

from affray.rules.errors import AffrayError
from affray.rules.log.player_view import RollCall
from affray.saves.disk import atomic, folders
from affray.saves.disk.read import read_bytes
from affray.saves.journal.saved import Saved

if TYPE_CHECKING:
    from filelock import BaseFileLock


class _Posted(Struct):
    call: RollCall
    session: str
    checksum: int  # of the steps so far, so that a call lapses at the next step


def roll_call_file() -> Path:
    return folders.memory_file().with_name("roll-call.json")


def _posted(call: RollCall, saved: Saved) -> _Posted:
    history = saved.history
    return _Posted(call, ascii(str(saved.path.resolve())), history.steps.checksum_at(history.position))


class Caller:
    """Posts calls. It holds a lock while it waits for a die, so that its call ends with its process."""

    def __init__(self) -> None:
        self._lock: BaseFileLock | None = None

    def post(self, call: RollCall | None, saved: Saved) -> None:
        """Leave the call for `affray watch`, or with None take it down."""
        with suppress(AffrayError, OSError):  # the GM can ask aloud
            if call:
                self._lock = self._lock or atomic.take_lock(roll_call_file())
                atomic.write_atomically(roll_call_file(), [msgspec.json.encode(_posted(call, saved))], False)
            else:
                atomic.release_lock(self._lock)
                self._lock = None
                roll_call_file().unlink()


def is_anyone_waiting() -> bool:
    """Whether a running Affray is waiting for a die."""
    try:
        atomic.release_lock(atomic.take_lock(roll_call_file()))
    except AffrayError as error:
        return isinstance(error, atomic.InUse)
    return False


def posted_call(saved: Saved) -> RollCall | None:
    """The die that the GM's screen is waiting for, if it is for the next step of this session."""
    try:
        posted = msgspec.json.decode(read_bytes(roll_call_file()), type=_Posted)
    except (AffrayError, msgspec.DecodeError):
        return None
    if posted == _posted(posted.call, saved) and is_anyone_waiting():
        return posted.call
    return None
