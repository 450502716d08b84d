"""Turning what the terminal sends into keys, with none lost when they come in a burst."""

import re
import time
from collections.abc import Iterable

from textual import events
from textual._xterm_parser import XTermParser  # no public hook comes before the parser
from textual.message import Message

from affray.tui.screen.terminal.escapes import ESCAPE, EscapeFilter

_ALIASES = {
    "ctrl+j": "enter",  # typed before the app had the terminal
    "ctrl+@": "",  # some terminals send it for a modifier by itself
    "alt+left": "ctrl+left",
    "alt+right": "ctrl+right",
    "alt+b": "ctrl+left",
    "alt+f": "ctrl+right",
    "alt+backspace": "ctrl+w",
    "shift+backspace": "backspace",  # the kitty protocol tells apart what other terminals send alike
    "shift+enter": "enter",
    "shift+space": " ",
    "shift+escape": "escape",
}
# Some terminals report a modifier pressed by itself.
_MODIFIER = re.compile(r"(left|right)_(shift|control|alt|super|hyper|meta)|iso_level\d_shift|\w+_lock")


class KeyParser:
    """Textual's parser, behind the filter."""

    def __init__(self, debug: bool = False) -> None:
        self._parser = XTermParser(debug)
        self._escapes = EscapeFilter()
        self._fed = 0.0

    @property
    def waiting(self) -> bool:
        """Whether an unfinished escape sequence is being held back."""
        return bool(self._escapes.held)

    def feed(self, text: str) -> Iterable[Message]:
        """Turn input into Textual's messages."""
        self._fed = time.monotonic()
        messages: list[Message] = []
        # Textual can't read this spelling of Escape when its kitty protocol is switched off.
        for index, part in enumerate(self._escapes.feed(text).split(ESCAPE)):
            if index:
                messages.append(events.Key("escape", None))
            if part:
                messages += self._parser.feed(part)
        return messages

    def tick(self) -> Iterable[Message]:
        """Return the messages of any sequence that has waited too long for its end."""
        overdue = self.waiting and time.monotonic() - self._fed >= self._escapes.patience
        return (*(self.feed("") if overdue else ()), *self._parser.tick())


def key_of(event: events.Key) -> str:
    """Return the event's key: one character, a name such as `enter`, or "" for a lone modifier."""
    if event.is_printable and event.character:
        return event.character
    if _MODIFIER.fullmatch(event.key.rpartition("+")[2]):
        return ""
    return _ALIASES.get(event.key, event.key)
