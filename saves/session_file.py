"""The session file: a header that stands alone, then the steps. docs/files.md describes it."""

import re
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from affray.rules import entries, limits
from affray.rules.errors import AffrayError
from affray.rules.fields import read_all
from affray.rules.game import Game
from affray.rules.registry import game_named
from affray.rules.rulebook import Rulebook
from affray.rules.state import STATUSES, Combatant, State
from affray.rules.tables import ORIGINS, Table
from affray.rules.text import plural, printable
from affray.saves import steps
from affray.saves.history import History
from affray.saves.storage import SESSION_SUFFIX
from affray.saves.toml_reader import decode, parse_toml, read_bytes
from affray.saves.toml_writer import section, value_text

FORMAT = 1
_HEADER_END = b"\n]\n"
_FORMAT_LINE = re.compile(r"(?:[^\[\n][^\n]*+\n|\n)*?format[ \t]*=[ \t]*([0-9]{1,9})")


class Heading(Struct, frozen=True):
    title: str
    seed: int
    sources: dict[str, int] = {}  # as Encounter.sources, the encounter first


class Saved(Struct):
    """A session as read from disk."""

    path: Path
    heading: Heading
    history: History
    damage: str = ""  # what was dropped, if anything


class _StoredTable(Struct, forbid_unknown_fields=True):
    origin: str
    columns: list[str]
    rows: dict[str, list[Any]]


class _Start(Struct, forbid_unknown_fields=True):
    drawn: int
    combatants: list[Combatant]


class _Header(Struct, forbid_unknown_fields=True):
    format: int
    steps: int
    position: int
    title: str
    ruleset: str
    seed: int
    sources: dict[str, int]
    options: dict[str, Any]
    tables: dict[str, _StoredTable]
    start: _Start
    step: list[dict[str, Any]] = []


def _format_of(data: bytes) -> int | None:
    opening = data[:4096].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe").decode("latin-1")
    found = _FORMAT_LINE.match(opening.replace("\r", "\n"))
    return int(found[1]) if found else None


def is_session(path: Path) -> bool:
    if path.name.endswith(SESSION_SUFFIX):
        return True
    try:
        if not path.is_file():
            return False
        with path.open("rb") as file:
            return _format_of(file.read(4096)) is not None
    except (OSError, ValueError):
        return False


def opening_text(steps_held: int, position: int) -> bytes:
    """The few lines that change with every step."""
    values = {"format": FORMAT, "steps": steps_held, "position": position}
    return ("# An Affray session. Edit the encounter, not this file.\n" + section("", values)).encode()


def header_text(heading: Heading, history: History) -> bytes:
    rules = history.start.rules
    values = {
        "title": heading.title,
        "ruleset": rules.game.id,
        "seed": heading.seed,
        "sources": heading.sources,
    }
    text = section("", values) + section("[options]", rules.options)
    for name, table in rules.tables.items():
        columns = [column.name for column in table.shape.columns]
        text += section(f"[tables.{name}]", {"origin": table.origin, "columns": columns})
        text += section(f"[tables.{name}.rows]", table.rows).lstrip("\n")
    # The roster is one array and comes last, so a header that was cut short never passes for a whole one.
    roster = "".join(
        f"    {value_text(msgspec.to_builtins(one))},\n" for one in history.start.combatants.values()
    )
    return f"{text}{section('[start]', {'drawn': history.start_drawn})}combatants = [\n{roster}]\n".encode()


def _table(built_in: Table, stored: _StoredTable) -> Table:
    if stored.origin not in ORIGINS:
        raise AffrayError(f"a table has the unknown origin {stored.origin}.")
    same_columns = stored.columns == [column.name for column in built_in.shape.columns]
    if not (same_columns and stored.rows == {label: list(row) for label, row in built_in.rows.items()}):
        rows = {label: dict(zip(stored.columns, row, strict=True)) for label, row in stored.rows.items()}
        built_in = built_in.amended({"replace": True, **rows})
    return Table(built_in.shape, stored.origin, built_in.rows)


def _rules(game: Game, header: _Header) -> Rulebook:
    tables = {name: _table(game.tables[name], stored) for name, stored in header.tables.items()}
    return Rulebook(game, read_all(game.options, header.options, "option"), tables)


def _start(header: _Header) -> State:
    rules = _rules(game_named(header.ruleset), header)
    sheets: dict[str, Any] = {}  # a group shares one, so its numbers are worked out once
    roster = {}
    for number, one in enumerate(header.start.combatants, 1):
        if (key := repr(one.sheet)) not in sheets:
            sheets[key] = read_all(rules.game.fields, one.sheet, "field")
        roster[number] = replace(one, sheet=sheets[key])
        rules.profile(roster[number])
        if one.id != number or one.status not in STATUSES or not 0 <= one.hp <= one.max_hp > 0:
            raise AffrayError(f"combatant {number} makes no sense.")
        if printable(one.name) != one.name or not one.name:
            entries.NAME.read(one.name)
    return State(rules, roster, order=tuple(roster))


def _parts(data: bytes) -> tuple[dict[str, Any], list[bytes]]:
    """The header and each step's text, straight from the bytes if they are as Affray wrote them."""
    head, *blocks = data.split(steps.MARKER)
    try:
        header = parse_toml(head.decode())
        if header.get("steps") == len(blocks) and "start" in header:
            return header, blocks
    except (AffrayError, UnicodeDecodeError):
        pass
    return _salvaged_parts(data)


def _rewritten(number: int, values: dict[str, Any]) -> bytes:
    """A step's values in Affray's own layout. Its checksum then tells whether they are intact."""
    try:
        return steps.block_of(number, {"check": 0, **values})
    except (KeyError, TypeError, ValueError):
        return b""


def _mended(blocks: list[bytes]) -> list[bytes]:
    """The steps as far as the first that is beyond repair, and then the rest as they are."""
    for number, block in enumerate(blocks, 1):
        mended = steps.without_debris(block)
        if not steps.is_whole(number, mended):
            with suppress(AffrayError):
                mended = _rewritten(number, parse_toml(decode(block)))
            if not steps.is_whole(number, mended):
                break
        blocks[number - 1] = mended
    return blocks


def _salvaged_parts(data: bytes) -> tuple[dict[str, Any], list[bytes]]:
    """The same for a file that is damaged, or that another program has saved again."""
    head, *blocks = data.replace(b"\r\n", b"\n").split(steps.MARKER)
    if not (blocks and steps.is_whole(1, blocks[0])):  # another layout takes a slow reading of it all
        with suppress(AffrayError):
            document = parse_toml(decode(data))
            if isinstance(stored := document.pop("step", []), list):
                return document, [_rewritten(number, values) for number, values in enumerate(stored, 1)]
    header, end, _ = head.partition(_HEADER_END)
    return parse_toml(decode(header + end)), _mended(blocks)


def _history(parts: tuple[dict[str, Any], list[bytes]]) -> tuple[_Header, History]:
    header = msgspec.convert(parts[0], _Header)
    if header.format != FORMAT or not 0 <= header.position <= header.steps:
        raise AffrayError("its format, steps or position makes no sense.")
    history = History(_start(header), header.start.drawn)
    history.load(parts[1])
    return header, history


def parse_session(path: Path, data: bytes) -> Saved:
    if (version := _format_of(data)) and version > FORMAT:
        raise AffrayError(
            f"{path}: it is in format {version}, from a newer Affray; this one reads up to format {FORMAT}. "
            "Upgrade Affray. The file is untouched."
        )
    if data.count(steps.MARKER) > limits.STEPS:
        raise AffrayError(f"{path}: it is over the limit of {limits.STEPS:,} steps.")
    try:
        header, history = _history(parts := _parts(data))
        if len(history) < len(parts[1]) == header.steps:
            header, history = _history(parts := _salvaged_parts(data))
    except (AffrayError, KeyError, ValueError, msgspec.DecodeError) as error:
        raise AffrayError(
            f"{path}: it is damaged before its first step, so nothing can be recovered "
            f"({str(error).splitlines()[0][:200]}). It is untouched; "
            "--fresh on its encounter keeps it and starts again."
        ) from None
    expected, damage = max(header.steps, len(parts[1])), ""
    if len(history) < expected:
        first = len(history) + 1
        dropped = f"step {first:,} was" if first == expected else f"steps {first:,} to {expected:,} were"
        damage = f"{path} is damaged: {plural(len(history), 'whole step')} recovered; {dropped} dropped."
    history.seek(min(header.position, len(history)))
    return Saved(path, Heading(printable(header.title), header.seed, header.sources), history, damage)


def read_session(path: Path) -> Saved:
    return parse_session(path, read_bytes(path, limits.SESSION_BYTES))
