"""Lines of standard input, in batches that are each saved once."""

import codecs
import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from queue import Queue
from threading import Thread

from affray.rules import limits
from affray.rules.errors import AffrayError

_WAITING_CHUNKS = 256


def _chunks() -> Iterator[bytes]:
    """Yield all the input that has arrived since the last chunk, so that it is saved in one go."""
    arrived: Queue[bytes] = Queue(_WAITING_CHUNKS)

    def read(handle: int) -> None:
        with suppress(OSError):
            while chunk := os.read(handle, 2**16):
                arrived.put(chunk)
        arrived.put(b"")

    Thread(target=read, args=(sys.stdin.fileno(),), daemon=True).start()
    while True:
        waiting = [arrived.get(), *(arrived.get() for _ in range(arrived.qsize()))]
        yield b"".join(waiting)
        if not waiting[-1]:
            return


def line_batches() -> Iterator[list[str]]:
    """Yield the lines of standard input in batches, or one at a time from a terminal."""
    if sys.stdin is None:
        raise AffrayError("Standard input is closed. Give the commands as arguments.")
    if sys.stdin.isatty():  # only sys.stdin knows how a Windows console spells its letters
        yield from ([line] for line in sys.stdin)
        return
    # A byte that isn't UTF-8 is kept as a surrogate, which a command may not hold.
    decoder = codecs.getincrementaldecoder("utf-8-sig")("surrogateescape")
    rest = ""
    for chunk in _chunks():
        *lines, rest = (rest + decoder.decode(chunk)).split("\n")
        yield lines
        if len(rest) > limits.COMMAND_LENGTH:
            break
    yield [rest + decoder.decode(b"", final=True)]
