"""One step as text. docs/dev/file-format.md describes it.

Each value is on one line, and is read with the JSON decoder, which is much faster than TOML's. The command,
the dice and the events are both TOML and JSON. The other values are JSON inside a TOML string.
"""

import re
import zlib
from collections.abc import Mapping
from typing import Any, NamedTuple

import msgspec
from msgspec import Raw, Struct, structs

from affray.rules.dice.sources import Roll
from affray.rules.history.changes import COMBATANT_CHANGES, OTHER_CHANGES, Change
from affray.rules.history.steps import Counts, Given, Step
from affray.rules.model.combatant import Effect
from affray.rules.model.command import Entry
from affray.rules.model.events import Event, Term
from affray.rules.model.rules_change import with_tuples

MARKER = b"\n[[step]]\n"
REVISED, SNAPSHOT = b"\nrevised = ", b"\nsnapshot = "
_PLAIN_KEYS = ("command", "counts", "rolls", "events", "rebuilt")
_STRING_KEYS = ("changes", "given", "revised", "snapshot")
_CHECK = re.compile(rb"\ncheck = ([0-9]{1,10})\n?")
_WITH_OPEN_VALUES = ("new", "sheet", "meeting", "memory", "rules", "usual_rules")

_encode = msgspec.json.Encoder().encode
_decode_changes = msgspec.json.Decoder(list[Change]).decode
_decode_events = msgspec.json.Decoder(tuple[Event, ...]).decode
_decode_rolls = msgspec.json.Decoder(tuple[Roll, ...]).decode
_decode_counts = msgspec.json.Decoder(tuple[int, int, int, int, int]).decode


class Place(NamedTuple):
    """Where a step stands in its file."""

    number: int
    checksum_before: int  # of all the steps before it
    counts: Counts


class _Version(Struct, array_like=True):
    """An earlier step, as a correction holds it."""

    command: str
    rolls: Raw
    events: Raw
    changes: Raw
    given: Raw
    rebuilt: bool


def _trimmed(values: list[Any], defaults: tuple[Any, ...]) -> list[Any]:
    for default in reversed(defaults):
        if values[-1] != default:
            break
        values.pop()
    return values


def _short_event(event: Event) -> list[Any]:
    """Its values, less the defaults at their end."""
    values = list(structs.astuple(event))
    values[Event.__struct_fields__.index("sums")] = tuple(
        [_trimmed(list(structs.astuple(term)), Term.__struct_defaults__) for term in terms]
        for terms in event.sums
    )
    return _trimmed(values, Event.__struct_defaults__)


def _encode_events(events: tuple[Event, ...]) -> bytes:
    return _encode(list(map(_short_event, events)))


def _quoted(json: bytes) -> bytes:
    return b"'%b'" % json.replace(b"'", b"\\u0027")


def _lines(values: Mapping[str, bytes]) -> bytes:
    return b"".join(b"%b = %b\n" % (key.encode(), value) for key, value in values.items())


def encode_step(
    place: Place, step: Step, revised: Mapping[int, Step], snapshot: list[Change] | None
) -> bytes:
    """The step's text, from its marker to its checksum."""
    values = {
        "command": _encode(step.command),
        "counts": _encode((place.number, place.checksum_before, *place.counts)),
    }
    if step.rolls:
        values["rolls"] = _encode(step.rolls)
    values["events"] = _encode_events(step.events)
    if step.rebuilt:
        values["rebuilt"] = b"true"
    values["changes"] = _quoted(_encode(step.changes))
    if step.given != Given():
        values["given"] = _quoted(_encode(step.given))
    if revised:
        versions = {
            number: (
                one.command,
                one.rolls,
                Raw(_encode_events(one.events)),
                one.changes,
                one.given,
                one.rebuilt,
            )
            for number, one in sorted(revised.items())
        }
        values["revised"] = _quoted(_encode(versions))
    if snapshot is not None:
        values["snapshot"] = _quoted(_encode(snapshot))
    text = (MARKER + _lines(values)).replace(b"\x7f", b"\\u007f")  # which JSON allows, and TOML doesn't
    return text + b"check = %d\n" % zlib.crc32(text)


def laid_out(values: Mapping[str, Any]) -> bytes:
    """A step that has been read as TOML, in Affray's own layout again. Empty if it is no step."""
    try:
        lines = {key: _encode(values[key]) for key in _PLAIN_KEYS if key in values}
        lines |= {key: b"'%b'" % values[key].encode() for key in _STRING_KEYS if key in values}
        return MARKER + _lines(lines).replace(b"\x7f", b"\\u007f") + b"check = %d\n" % values["check"]
    except (KeyError, TypeError, ValueError, AttributeError):
        return b""


def whole_part(block: bytes) -> bytes:
    """The step, less any remains of the next one. Empty if it fails its checksum."""
    check = _CHECK.search(block)
    if check is None or zlib.crc32(block[: check.start() + 1]) != int(check[1]):
        return b""
    return block[: check.end(1)] + b"\n"


def _value(block: bytes, key: bytes, otherwise: bytes = b"") -> bytes:
    """The JSON of one line. `key` is all that comes before it."""
    start = block.find(key)
    if start < 0:
        return otherwise
    start += len(key)
    return block[start : block.index(b"\n", start)].strip(b"'")


def _typed(changes: list[Change]) -> list[Change]:
    for index, (who, name, value) in enumerate(changes):
        kind = COMBATANT_CHANGES[name] if who else OTHER_CHANGES[name]
        if type(value) in (list, dict):
            value = msgspec.convert(value, kind)
            changes[index] = (who, name, with_tuples(value) if name in _WITH_OPEN_VALUES else value)
    return changes


def _with_its_effects(entry: Entry) -> Entry:
    if "effects" in entry:
        return {**entry, "effects": msgspec.convert(entry["effects"], tuple[Effect, ...])}
    return entry


def _given(json: bytes | Raw) -> Given:
    given: Given = msgspec.json.decode(json, type=Given)
    if given == Given(given.named):
        return given
    given = Given(*map(with_tuples, structs.astuple(given)))
    return structs.replace(given, entries=tuple(map(_with_its_effects, given.entries)))


def place_in(block: bytes) -> Place:
    """The step's number, the checksum of the steps before it, and its counts."""
    number, checksum, *counts = _decode_counts(_value(block, b"\ncounts = "))
    return Place(number, checksum, Counts(*counts))


def changes_in(block: bytes) -> list[Change]:
    return _typed(_decode_changes(_value(block, b"\nchanges = ")))


def snapshot_in(block: bytes) -> list[Change]:
    return _typed(_decode_changes(_value(block, SNAPSHOT)))


def events_in(block: bytes) -> tuple[Event, ...]:
    return _decode_events(_value(block, b"\nevents = "))


def decode_step(block: bytes) -> Step:
    """The step that the text holds. It must have passed its checksum."""
    return Step(
        msgspec.json.decode(_value(block, b"\ncommand = ")),
        _decode_rolls(_value(block, b"\nrolls = ", b"[]")),
        events_in(block),
        changes_in(block),
        _given(_value(block, b"\ngiven = ", b"{}")),
        b"\nrebuilt = " in block,
    )


def revised_in(block: bytes) -> dict[int, bytes]:
    """The versions that a correction holds, each as a block that the functions above can read."""
    versions = msgspec.json.decode(_value(block, REVISED, b"{}"), type=dict[int, _Version])
    return {
        number: b"\ncommand = %b\nrolls = %b\nevents = %b\nchanges = %b\ngiven = %b\n%b"
        % (
            _encode(one.command),
            one.rolls,
            one.events,
            one.changes,
            one.given,
            b"rebuilt = true\n" * one.rebuilt,
        )
        for number, one in versions.items()
    }
