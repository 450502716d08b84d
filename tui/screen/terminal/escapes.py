"""Telling Escape from control sequences and Alt keys, so that nothing unknown is taken for commands.

Textual hands on a sequence that it doesn't know as so many keys, and joins Escape to whatever follows
within a tenth of a second. So its parser is given only whole sequences that it knows. An escape character
that starts no sequence is an Alt key if it and its key arrive by themselves, as one key press does. In a
longer burst it is Escape, and the next key is a key.
"""

import re
import sys
from functools import lru_cache

from textual import events
from textual._xterm_parser import XTermParser  # no public hook comes before the parser

SEQUENCE_SECONDS = 0.025  # how long Escape waits to see whether it begins a sequence
_BEGUN_SECONDS = 1.0  # how long the rest may take of what can only be a sequence

ESCAPE = "\x1b[27u"  # the key's unambiguous spelling
_PASTE_START = "\x1b[200~"
_PASTE_END = "\x1b[201~"
_SEQUENCE = "|".join(
    (
        r"\[\[[A-Z]",  # the Linux console's function keys
        r"\[[0-9]+\$",  # rxvt's shifted keys
        r"\[M[^\x1b]{3}",  # the oldest kind of mouse report
        r"\[[0-?]*[ -/]*[@-~]",
        r"O[A-Za-z]|O[0-9;]+[@-~]",  # Konsole puts modifiers in the middle
        r"[\]P_^X][^\x00-\x1f]*(?:\x07|\x1b\\)",  # a terminal's answer in text
    )
)
_BEGUN = r"\[[0-?]+[ -/]*|O[0-9;]+"
_MAYBE_BEGUN = r"\[\[?|\[M[^\x1b]{0,2}|O|[\]P_^X][^\x00-\x1f]*\x1b?"
_UNFINISHED = re.compile(rf"\x1b(?!\[[0-9]+\$\Z)(?:({_BEGUN})|{_MAYBE_BEGUN})?\Z")
# What macOS sends for Option with Left, Right and Backspace, and the control keys that do the same.
_WORD_KEYS = {
    "\x1bb": "\x1b[1;5D",
    "\x1b\x1b[D": "\x1b[1;5D",
    "\x1bf": "\x1b[1;5C",
    "\x1b\x1b[C": "\x1b[1;5C",
    "\x1b\x7f": "\x17",
    "\x1b\x08": "\x17",
}
_WORD_KEY = "|".join(map(re.escape, _WORD_KEYS))
_ANY_ESCAPE = re.compile(rf"{_WORD_KEY}|\x1b(?:{_SEQUENCE}|{_BEGUN})?")
_ESCAPE_IN_PASTE = re.compile(rf"\x1b(?:{_SEQUENCE})?")
_ONE_ALT_KEY = re.compile(
    rf"(\x1b(?!{_SEQUENCE})(?:\x1b(?:{_SEQUENCE})|[^\x1b]))\1*"
)  # held down, it repeats
# In any other sequence, Textual would read an unknown key's number as a character.
_KEY = re.compile(
    r"\x1b(?:O.|\[\[.|\[(?:1(?:;[0-9]+)?)?[A-Za-z]|\[(?:[1-8]|1[1-57-9]|2[0134])(?:;[0-9]+)?[~^$]|\[.*u)"
)
_KITTY_TEXT = re.compile(r"\x1b\[[0-9:]*;[0-9:]*;([0-9]{1,7}(?::[0-9]{1,7})+)u")


@lru_cache(maxsize=512)
def _is_known(sequence: str) -> bool:
    try:
        messages = list(XTermParser().feed(sequence))
    except (ValueError, OverflowError):  # its numbers are no characters
        return False
    if len(messages) != 1:
        return False
    return not isinstance(messages[0], events.Key) or bool(_KEY.fullmatch(sequence))


def _for_textual(found: re.Match[str]) -> str:
    sequence = found[0]
    if sequence in ("\x1b", ESCAPE):
        return ESCAPE
    if sequence in _WORD_KEYS:
        return _WORD_KEYS[sequence]
    entry = _KITTY_TEXT.fullmatch(sequence)
    if entry:  # from an input method, and maybe too long for Textual
        characters = (chr(code) for code in map(int, entry[1].split(":")) if code <= sys.maxunicode)
        return "".join(filter(str.isprintable, characters))
    return sequence if _is_known(sequence) else ""


class EscapeFilter:
    """Filters the terminal's input. It drops escapes in a paste, where Textual would end the paste."""

    def __init__(self) -> None:
        self.held = ""  # may be the start of a sequence whose rest is on its way
        self.patience = SEQUENCE_SECONDS  # how long to wait for that rest
        self._held_came_alone = False
        self._pasting = False

    def feed(self, text: str) -> str:
        """Take input and return the text to parse. Feeding "" releases whatever is held back."""
        before = ""
        alone = bool(text) or self._held_came_alone
        if self.held == "\x1b" and not self._pasting and text[:1] not in ("[", "O"):
            before = ESCAPE  # it came by itself, so it is no Alt key
            self.held = ""
        if text or self._pasting:
            unfinished = _UNFINISHED.search(self.held + text)
        else:
            unfinished = None
        text = self.held + text
        cut = unfinished.start() if unfinished else len(text)
        self.held = text[cut:]
        self._held_came_alone = cut == 0
        text = text[:cut]
        if unfinished and unfinished[1]:
            self.patience = _BEGUN_SECONDS
        else:
            self.patience = SEQUENCE_SECONDS
        if alone and not (self.held or self._pasting):
            alt_key = _ONE_ALT_KEY.fullmatch(text)
        else:
            alt_key = None
        if alt_key and alt_key[1] not in _WORD_KEYS:
            return before  # Affray binds no others
        return before + self._translated(text)

    def _translated(self, text: str) -> str:
        parts = []
        while text:
            part, mark, text = text.partition(_PASTE_END if self._pasting else _PASTE_START)
            if self._pasting:
                parts += [_ESCAPE_IN_PASTE.sub("", part), mark]
            else:
                parts += [_ANY_ESCAPE.sub(_for_textual, part), mark]
            if mark:
                self._pasting = not self._pasting
        return "".join(parts)
