"""Turning what the terminal sends into keys, with none lost when they come in a burst."""

import re

from textual import events

_ESCAPE = "\x1b[27u"  # the key's unambiguous spelling
_BARE_ESCAPE = re.compile(r"\x1b(?!\[[0-?]*[ -/]*[@-~]|O[A-Za-z])")
_UNFINISHED = re.compile(r"\x1b(?:\[[0-?]*[ -/]*|O)?\Z")
# Some terminals report a modifier pressed by itself.
_MODIFIER = re.compile(r"(left|right)_(shift|control|alt|super|hyper|meta)|iso_level\d_shift|\w+_lock")


class EscapeFilter:
    """Textual takes Escape and whatever follows within a tenth of a second as one key, or drops it.

    Affray binds no alt keys, so an escape character that starts no control sequence is always Escape.
    """

    def __init__(self) -> None:
        self.held = ""  # may be the start of a sequence whose rest is on its way

    def feed(self, text: str) -> str:
        """The text to parse. Feeding nothing lets go of what is held."""
        unfinished = _UNFINISHED.search(self.held + text) if text else None
        text = self.held + text
        cut = unfinished.start() if unfinished else len(text)
        self.held = text[cut:]
        return _BARE_ESCAPE.sub(_ESCAPE, text[:cut])


def key_of(event: events.Key) -> str:
    """One character, a name such as `enter`, or nothing."""
    if event.is_printable and event.character:
        return event.character
    if event.key == "ctrl+j":  # Enter, typed before the app had the terminal
        return "enter"
    return "" if _MODIFIER.fullmatch(event.key.rpartition("+")[2]) else event.key
