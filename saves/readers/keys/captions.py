"""Telling the words that introduce a table."""

import re

from affray.rules.dice.notation import DIE
from affray.saves.readers.keys.columns import (
    WANDERING,
)
from affray.saves.readers.keys.lines import Line, start_of
from affray.saves.readers.keys.rolls import (
    dice_in,
)

_CAPTION = re.compile(r"\brumou?rs\b|\btable\b ?(?:$|[(:])|^table\b|^random\b", re.I)


def is_caption(words: str) -> bool:
    """Whether the words speak of a table, or of dice."""
    return bool(WANDERING.search(words) or _CAPTION.search(words) or dice_in(words))


def is_caption_line(line: Line) -> bool:
    """Whether the line is a title, or ends in a colon, and says that a table follows."""
    if line.text.rstrip("*_").endswith(":") and (dice_in(line.text[-60:]) or WANDERING.search(line.words)):
        return True
    if not line.is_title or start_of(0, line):
        return False
    words = line.words
    names_its_dice = re.search(
        rf"(?i)\((?:roll )?(?:{DIE}|[0-9]+dF)[^()]{{0,20}}\)$|^[0-9]?d[0-9%]+\b|\broll {DIE}|dice:", words
    )
    return bool(names_its_dice or WANDERING.search(words) or _CAPTION.search(words))
