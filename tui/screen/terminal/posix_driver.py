"""Textual's Linux and macOS driver, reading through the escape filter. Never imported on Windows."""

import codecs
import io
import os
import select
import sys
from collections.abc import Iterable
from contextlib import suppress
from typing import cast

from textual.drivers.linux_driver import LinuxDriver
from textual.message import Message

from affray.tui.screen.terminal.escapes import SEQUENCE_SECONDS
from affray.tui.screen.terminal.keyboard import KeyParser

_EXIT_CHECK_SECONDS = 0.1


class _Screen(io.TextIOBase):
    """The terminal, for as long as it is there.

    A failed write would end Textual's writer thread, and the app would wait for ever on its full queue.
    """

    def __init__(self) -> None:
        self._stream = sys.__stderr__ if os.isatty(2) else sys.__stdout__

    def write(self, text: str) -> int:
        with suppress(OSError):
            if self._stream:
                self._stream.write(text)
        return len(text)

    def flush(self) -> None:
        with suppress(OSError, ValueError):
            if self._stream:
                self._stream.flush()


class PosixDriver(LinuxDriver):
    """Textual's driver, with Affray's own reading of keys."""

    def start_application_mode(self) -> None:
        self._file = cast(io.TextIOWrapper, _Screen())
        super().start_application_mode()  # type: ignore[no-untyped-call]

    def run_input_thread(self) -> None:
        parser = KeyParser()
        decoder = codecs.getincrementaldecoder("utf-8")("replace")
        while not self.exit_event.is_set():
            messages: Iterable[Message] = ()
            if select.select(
                [self.fileno], [], [], SEQUENCE_SECONDS if parser.waiting else _EXIT_CHECK_SECONDS
            )[0]:
                data = self._read()
                if not data:
                    self._app.call_later(self._app.exit)  # the terminal has gone
                    return
                text = decoder.decode(data)
                messages = parser.feed(text) if text else ()
            for message in (*messages, *parser.tick()):
                self.process_message(message)

    def _read(self) -> bytes:
        try:
            return os.read(self.fileno, 4096)
        except OSError:
            return b""
