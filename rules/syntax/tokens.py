"""Splitting a command line into words. Only double quotes quote, and two in a row stand for one."""

import re

from msgspec import Struct

from affray.rules.errors import AffrayError

_TOKEN = re.compile(r'"((?>(?:[^"]++|"")*))"|([^\s",=]+)|(,\s*|=)|(\s+)|(")')


class Part(Struct):
    """What stands between a word's commas."""

    text: str = ""
    quoted: bool = False


class Word(Struct):
    """One word of a command line, perhaps with a key before an equals sign."""

    parts: list[Part]
    key: str | None = None  # what came before an equals sign

    @property
    def text(self) -> str:
        return ",".join(part.text for part in self.parts)

    @property
    def bare(self) -> bool:
        """Whether it has no commas and no quotes."""
        return len(self.parts) == 1 and not self.parts[0].quoted


def split_words(line: str) -> list[Word]:
    """Split a line into words. Raises AffrayError for an unclosed quote."""
    words: list[Word] = []
    word = None
    for quoted, plain, mark, space, stray in (token.groups() for token in _TOKEN.finditer(line)):
        if stray:
            raise AffrayError('A double quote is not closed. Add the other ".')
        if space:
            word = None
            continue
        if word is None:
            word = Word([Part()])
            words.append(word)
        if mark == "=" and word.key is None:
            word.key = word.text
            word.parts = [Part()]
        elif mark and mark != "=":
            word.parts.append(Part(mark[1:]))
        elif quoted is not None:
            word.parts[-1].text += quoted.replace('""', '"')
            word.parts[-1].quoted = True
        else:
            word.parts[-1].text += plain or mark
    return words
