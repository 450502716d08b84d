"""One step of formats 1 to 3 as text."""

import re
import zlib
from typing import Any

import msgspec
from msgspec import Struct

from affray.rules.dice.sources import RollSource
from affray.rules.model.events import Event
from affray.saves.migrations.old_states import OldChange, OldState, played

_REVISED_KEYS = ("command", "entries", "rolls", "events", "changes", "drawn")
_LAYOUT = re.compile(
    rb'command = ("(?>(?:[^"\\\n]++|\\.)*)")\n'
    rb"((?:revised = (.*)\n)?(?:entries = (.*)\n)?"
    rb"rolls = (.*)\nevents = (.*)\nchanges = (.*)\ndrawn = ([0-9]{1,18})\n)"
    rb"check = ([0-9]{1,10})\n?"
)
_encode = msgspec.json.Encoder().encode


class OldRoll(Struct, frozen=True, array_like=True):
    name: str
    dice: str
    total: int
    faces: tuple[int, ...]
    source: RollSource
    owner: str = ""  # by name; formats 1 and 2 lack these two
    target: str = ""


class OldStep(Struct, frozen=True):
    command: str
    entries: list[Any] = []  # what it had from the library, or its fight, its report or its room
    rolls: tuple[OldRoll, ...] = ()
    events: tuple[Event, ...] = ()
    changes: list[OldChange] = []
    drawn: int = 0
    revised: dict[int, "OldStep"] = {}  # by a correction: earlier steps, as they now go
    result: Any = None  # in a campaign of format 1, the whole OldState after it

    def after(self, before: OldState) -> OldState:
        """The old state that the step led to."""
        return self.result or played(before, self.changes)


def block_of(values: dict[str, Any]) -> bytes:
    """A step that has been read as TOML, in its own layout again. Empty if it is no step."""
    try:
        keys = (
            "command",
            *filter(values.get, ("revised", "entries")),
            "rolls",
            "events",
            "changes",
            "drawn",
            "check",
        )
        return b"".join(b"%b = %b\n" % (key.encode(), _encode(values[key])) for key in keys)
    except (KeyError, TypeError, ValueError, AttributeError):
        return b""


def whole_part(number: int, block: bytes) -> bytes:
    """The step, less any remains of the next one. Empty if it fails its checksum."""
    found = _LAYOUT.match(block)
    if found is None:
        return b""
    outcome = zlib.crc32(found[2], number)  # format 1 leaves the command out of the checksum
    if int(found[9]) not in (outcome, zlib.crc32(found[1], outcome)):
        return b""
    return found[0].removesuffix(b"\n") + b"\n"


def decode_step(block: bytes) -> OldStep:
    """The step that the text holds. Raises ValueError if it makes no sense."""
    found = _LAYOUT.match(block)
    assert found
    texts = (found[1], found[4] or b"[]", found[5], found[6], found[7], found[8])
    values = dict(zip(_REVISED_KEYS, map(msgspec.json.decode, texts), strict=True))
    values["revised"] = {
        number: dict(zip(_REVISED_KEYS, version, strict=True))
        for number, *version in msgspec.json.decode(found[3] or b"[]")
    }
    return msgspec.convert(values, OldStep)
