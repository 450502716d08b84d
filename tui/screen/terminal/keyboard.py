"""Turning what the terminal sends into keys, with none lost when they come in a burst."""

import re
import time
from collections.abc import Iterable

from textual import events
from textual._xterm_parser import XTermParser  # no public hook comes before the parser
from textual.message import Message

_ESCAPE = "\x1b[27u"  # the key's unambiguous spelling
_SEQUENCE = r"\[[0-?]*[ -/]*[@-~]|O[A-Za-z]"
_BARE_ESCAPE = re.compile(rf"\x1b(?!{_SEQUENCE})")
_ANY_ESCAPE = re.compile(rf"\x1b(?:{_SEQUENCE})?")
_PASTE_START, _PASTE_END = "\x1b[200~", "\x1b[201~"
# What macOS sends for Option with Left, Right and Backspace, and the control keys that do the same.
_WORD_KEYS = {
    "\x1bb": "\x1b[1;5D",
    "\x1b\x1b[D": "\x1b[1;5D",
    "\x1bf": "\x1b[1;5C",
    "\x1b\x1b[C": "\x1b[1;5C",
    "\x1b\x7f": "\x17",
    "\x1b\x08": "\x17",
}
_WORD_KEY = re.compile("|".join(map(re.escape, _WORD_KEYS)))
_ALIASES = {
    "ctrl+j": "enter",  # typed before the app had the terminal
    "ctrl+@": "",  # some terminals send it for a modifier by itself
    "alt+left": "ctrl+left",
    "alt+right": "ctrl+right",
    "alt+b": "ctrl+left",
    "alt+f": "ctrl+right",
    "alt+backspace": "ctrl+w",
}
SEQUENCE_SECONDS = 0.025  # how long the rest of a control sequence may take
_UNFINISHED = re.compile(r"\x1b(?:\[[0-?]*[ -/]*|O)?\Z")
# Some terminals report a modifier pressed by itself.
_MODIFIER = re.compile(r"(left|right)_(shift|control|alt|super|hyper|meta)|iso_level\d_shift|\w+_lock")


class EscapeFilter:
    """Textual takes Escape and whatever follows within a tenth of a second as one key, or drops it.

    Affray binds no alt keys, so but for the word keys, an escape character that starts no control sequence
    is Escape. Inside a paste it is nothing: Textual would end the paste there, and take the rest as keys.
    """

    def __init__(self) -> None:
        self.held = ""  # may be the start of a sequence whose rest is on its way
        self._pasting = False

    def feed(self, text: str) -> str:
        """The text to parse. Feeding nothing lets go of what is held."""
        if self.held == "\x1b" and not self._pasting and text[:1] not in ("[", "O"):
            self.held = _ESCAPE  # it came by itself, so it is no Option key
        unfinished = _UNFINISHED.search(self.held + text) if text or self._pasting else None
        text = self.held + text
        cut = unfinished.start() if unfinished else len(text)
        text, self.held, parts = text[:cut], text[cut:], []
        while text:
            part, mark, text = text.partition(_PASTE_END if self._pasting else _PASTE_START)
            if self._pasting:
                parts += [_ANY_ESCAPE.sub("", part), mark]
            else:
                parts += [
                    _BARE_ESCAPE.sub(_ESCAPE, _WORD_KEY.sub(lambda key: _WORD_KEYS[key[0]], part)),
                    mark,
                ]
            self._pasting ^= bool(mark)
        return "".join(parts)


class KeyParser:
    """Textual's parser, behind the filter."""

    def __init__(self, debug: bool = False) -> None:
        self._parser = XTermParser(debug)
        self._escapes = EscapeFilter()
        self._fed = 0.0

    @property
    def waiting(self) -> bool:
        return bool(self._escapes.held)

    def feed(self, text: str) -> Iterable[Message]:
        self._fed = time.monotonic()
        return self._parser.feed(text) if (text := self._escapes.feed(text)) else ()

    def tick(self) -> Iterable[Message]:
        overdue = self.waiting and time.monotonic() - self._fed >= SEQUENCE_SECONDS
        return (*(self.feed("") if overdue else ()), *self._parser.tick())


def key_of(event: events.Key) -> str:
    """One character, a name such as `enter`, or nothing."""
    if event.is_printable and event.character:
        return event.character
    return "" if _MODIFIER.fullmatch(event.key.rpartition("+")[2]) else _ALIASES.get(event.key, event.key)
