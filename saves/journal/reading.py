"""Reading a file that is just as Affray wrote it. Only its header and its latest steps are decoded."""

import zlib
from pathlib import Path

import msgspec

from affray.rules.errors import AffrayError
from affray.rules.history.history import History
from affray.saves.disk.read import parse_toml
from affray.saves.journal.header import HEADER_END, Header, HeaderText, checksum_of, opening_at_the_start_of
from affray.saves.journal.saved import Saved
from affray.saves.journal.step_text import StepText


def read_intact(path: Path, data: bytearray) -> Saved | None:
    """The file's history, which keeps `data` and adds its steps there. None if any byte is amiss."""
    opening, header_end = opening_at_the_start_of(data), data.find(HEADER_END)
    if opening is None or header_end < 0:
        return None
    first = header_end + len(HEADER_END)
    with memoryview(data) as view:
        if zlib.crc32(view[first:]) != opening.steps_check:
            return None
    try:
        document = parse_toml(data[:first].decode())
        header = msgspec.convert(document, Header)
        text = HeaderText(b"", checksum_of(document), header.campaign)
        if not data.startswith(opening.text(text)):
            return None
        start = header.state()
    except (AffrayError, KeyError, ValueError):  # salvage says what is wrong
        return None
    text = text._replace(data=bytes(data[len(opening.text(text)) : first]))
    history = History(start, header.start.drawn, StepText(data, first, opening.steps), opening.position)
    up_to_date = header.game == start.rules.game.own_files
    return Saved(path, header.heading(), history, header=text if up_to_date else None)
