"""The opening and the header of a fight's or a campaign's file. docs/files.md describes them."""

import re
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
from msgspec import Struct

from affray.rules.combat.entries import NAME
from affray.rules.combat.traits import check_sheet
from affray.rules.errors import AffrayError
from affray.rules.model.aliases import introduced
from affray.rules.model.campaign import Campaign
from affray.rules.model.combatant import Combatant, changed
from affray.rules.model.fields import Origin, read_all
from affray.rules.model.powers import power_table, read_power
from affray.rules.model.rulebook import Rulebook
from affray.rules.model.state import State
from affray.rules.model.tables import Table
from affray.rules.text import printable
from affray.saves.disk.paths import SESSION_SUFFIX, is_campaign, opening_in, opening_of
from affray.saves.disk.write import toml_text
from affray.saves.games.finding import game_of_session
from affray.saves.sessions.history import History

FORMAT = 3
CAMPAIGN_FORMAT = 2  # laid out as a session is; its format 1 was not
HEADER_END = b"\n[end]\n"
_OPENING_KEYS = ("format", "steps", "position", "check", "steps_check")
_FORMAT_LINE = re.compile(r"(?:[^\[\n][^\n]*+\n|\n)*?format[ \t]*=[ \t]*([0-9]{1,9})")


class Heading(Struct, frozen=True):
    title: str
    seed: int
    sources: dict[str, int] = {}  # as Encounter.sources, the encounter first
    carried: tuple[str, ...] = ()  # those of its starting roster who came from another fight
    campaign: str = ""  # the one that they came from, by its path from the session
    id: str = ""  # by which that campaign knows it
    fixed: int = 0  # how many of the first steps came with it, and can't be undone


class HeaderText(NamedTuple):
    data: bytes
    checksum: int  # of its values, so that it survives another program's layout
    of_campaign: bool


class _StoredTable(Struct, forbid_unknown_fields=True):
    origin: Origin
    columns: list[str]
    rows: dict[str, list[Any]]


class _Start(Struct, forbid_unknown_fields=True, omit_defaults=True):
    drawn: int
    combatants: list[Combatant]
    campaign: Campaign | None = None


class Header(Struct, forbid_unknown_fields=True):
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
    check: str | None = None  # this and the rest came with format 2
    carried: tuple[str, ...] = ()
    campaign: str | bool = ""  # true in a campaign's own file
    power: list[dict[str, Any]] = []
    end: dict[str, Any] | None = None
    steps_check: str = ""  # this and the rest came with format 3
    id: str = ""
    fixed: int = 0
    game: dict[str, str] = {}  # the files of a GM's own game


def format_of(data: bytes) -> int | None:
    found = _FORMAT_LINE.match(opening_in(data))
    return int(found[1]) if found else None


def is_session(path: Path) -> bool:
    named = path.name.endswith(SESSION_SUFFIX)
    return named or (bool(_FORMAT_LINE.match(opening_of(path))) and not is_campaign(path))


def checksum_of(document: Mapping[str, Any]) -> int:
    values = {key: value for key, value in document.items() if key not in (*_OPENING_KEYS, "step")}
    return zlib.crc32(msgspec.json.encode(values, order="sorted"))


def check_of(version: int, steps: int, position: int, header_checksum: int) -> str:
    return f"{zlib.crc32(f'{version} {steps} {position}'.encode(), header_checksum):08x}"


def opening_text(history: History, position: int, header: HeaderText) -> bytes:
    """The few lines that change with every step."""
    version, steps = CAMPAIGN_FORMAT if header.of_campaign else FORMAT, len(history)
    checks = (check_of(version, steps, position, header.checksum), f"{history.checksum_at(position):08x}")
    text = toml_text(dict(zip(_OPENING_KEYS, (version, steps, position, *checks), strict=True)))
    if header.of_campaign:
        return f"# An Affray campaign. Change it in Affray, not in this file.\n{text}".encode()
    return f"# An Affray session. Edit the encounter, not this file.\n{text}".encode()


def header_text(heading: Heading, history: History) -> HeaderText:
    rules = history.start.rules
    values = {
        **({"campaign": True} if history.start.campaign else {}),
        "title": heading.title,
        "ruleset": rules.game.id,
        "seed": heading.seed,
        "sources": heading.sources,
        **{key: value for key in ("id", "fixed", "campaign", "carried") if (value := getattr(heading, key))},
        "options": rules.options,
        "tables": {
            name: _StoredTable(
                table.origin,
                [column.name for column in table.shape.columns],
                {label: list(row) for label, row in table.rows.items()},
            )
            for name, table in rules.tables.items()
        },
        **({"power": list(map(power_table, rules.powers.values()))} if rules.powers else {}),
        **({"game": dict(rules.game.own_files)} if rules.game.own_files else {}),
        "start": _Start(history.start_drawn, list(history.start.combatants.values()), history.start.campaign),
        "end": {},  # so that a header that was cut short never passes for a whole one
    }
    plain = msgspec.to_builtins(values)
    return HeaderText(toml_text(plain).encode(), checksum_of(plain), bool(history.start.campaign))


def _table(built_in: Table, stored: _StoredTable) -> Table:
    same_columns = stored.columns == [column.name for column in built_in.shape.columns]
    if not (same_columns and stored.rows == {label: list(row) for label, row in built_in.rows.items()}):
        rows = {label: dict(zip(stored.columns, row, strict=True)) for label, row in stored.rows.items()}
        # Rows that the game has gained since, such as a new profession's, keep their own figures.
        whole = built_in.shape.covers or built_in.shape.open
        built_in = built_in.amended({"replace": bool(whole), **rows})
    return Table(built_in.shape, stored.origin, built_in.rows)


def start_of(header: Header) -> State:
    game = game_of_session(header.ruleset, header.game)
    tables = {name: _table(game.tables[name], stored) for name, stored in header.tables.items()}
    rules = Rulebook(game, read_all(game.options, header.options, "option"), tables)
    rules = rules.with_powers(read_power(game.saves, table) for table in header.power)
    sheets: dict[str, Any] = {}  # a group shares one, so its numbers are worked out once
    roster = {}
    for number, one in enumerate(header.start.combatants, 1):
        if (key := repr(one.sheet)) not in sheets:
            sheets[key] = read_all(game.fields, one.sheet, "field")
            check_sheet(rules, sheets[key])
        roster[number] = changed(one, sheet=sheets[key])
        if one.id != number or not 0 <= one.hp <= one.max_hp > 0:
            raise AffrayError(f"combatant {number} makes no sense.")
        if printable(one.name) != one.name or not one.name:
            NAME.read(one.name)
    return State(
        rules,
        introduced(rules, roster) if header.format == 1 else roster,
        order=tuple(roster),
        campaign=header.start.campaign,
    )
