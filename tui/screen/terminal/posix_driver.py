"""Textual's Linux and macOS driver, reading through the escape filter. Never imported on Windows."""

import codecs
import os
import select

from textual._xterm_parser import XTermParser  # no public hook comes before the parser
from textual.drivers.linux_driver import LinuxDriver

from affray.tui.screen.terminal.keyboard import EscapeFilter

_SEQUENCE_SECONDS = 0.025  # how long the rest of a control sequence may take
_EXIT_CHECK_SECONDS = 0.1


class PosixDriver(LinuxDriver):
    def run_input_thread(self) -> None:
        parser, escapes = XTermParser(), EscapeFilter()
        decoder = codecs.getincrementaldecoder("utf-8")("replace")
        while not self.exit_event.is_set():
            wait = _SEQUENCE_SECONDS if escapes.held else _EXIT_CHECK_SECONDS
            data = b""
            if select.select([self.fileno], [], [], wait)[0] and not (data := self._read()):
                self._app.call_later(self._app.exit)  # the terminal has gone
                return
            text = escapes.feed(decoder.decode(data))
            for message in (*(parser.feed(text) if text else ()), *parser.tick()):
                self.process_message(message)

    def _read(self) -> bytes:
        try:
            return os.read(self.fileno, 4096)
        except OSError:
            return b""
