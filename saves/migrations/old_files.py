"""Reading a session of formats 1 to 3, or a campaign of format 2, as much of it as is whole."""

import zlib
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from affray.rules import limits
from affray.rules.errors import AffrayError
from affray.rules.model.aliases import introduced
from affray.rules.model.combatant import Combatant
from affray.rules.model.state import State
from affray.rules.text import plural, printable
from affray.saves.disk.read import decode, parse_toml
from affray.saves.journal.header import (
    HEADER_END,
    Heading,
    RulesAtTheStart,
    check_of,
    checked_roster,
    checksum_of,
    format_of,
)
from affray.saves.journal.saved import beyond_recovery, lost_steps
from affray.saves.journal.step_format import MARKER
from affray.saves.migrations import old_steps
from affray.saves.migrations.old_states import OldCampaign, OldState
from affray.saves.migrations.old_steps import OldStep

NEWEST_OLD_FORMAT = 3
_FORMAT_1_HEADER_END = b"\n]\n"


class _Start(Struct, forbid_unknown_fields=True):
    drawn: int
    combatants: list[Combatant]
    campaign: OldCampaign | None = None


class _Header(RulesAtTheStart, kw_only=True, forbid_unknown_fields=True):
    format: int
    steps: int
    position: int
    title: str
    seed: int
    sources: dict[str, int]
    start: _Start
    step: tuple[dict[str, Any], ...] = ()
    check: str | None = None
    carried: tuple[str, ...] = ()
    campaign: str | bool = ""  # true in a campaign's own file
    end: dict[str, Any] | None = None
    steps_check: str = ""
    id: str = ""
    fixed: int = 0


class OldFile(Struct):
    """An old session or campaign, read but not yet converted."""

    heading: Heading
    start: OldState
    drawn: int
    steps: list[OldStep]
    position: int
    checksum: int = 0  # of the steps in force, by which a campaign noticed that a settled fight had changed
    damage: str = ""
    campaign: str = ""  # that a fight belongs to, by its path from the fight's folder
    carried: tuple[str, ...] = ()  # the members who came into the fight


def _mended(number: int, block: bytes) -> bytes:
    whole = old_steps.whole_part(number, block)
    if not whole:
        with suppress(AffrayError, UnicodeDecodeError):
            return old_steps.whole_part(number, old_steps.block_of(parse_toml(block.decode())))
    return whole


def _parts(data: bytes) -> tuple[dict[str, Any], list[bytes]]:
    """The header, and the text of each step, which is empty if it fails its checksum."""
    head, *blocks = data.replace(b"\r\n", b"\n").split(MARKER)
    if not (blocks and old_steps.whole_part(1, blocks[0])):  # another layout takes a slow reading of it all
        with suppress(AffrayError):
            document = parse_toml(decode(data).text)
            steps = document.pop("step", [])
            if isinstance(steps, list):
                laid_out = enumerate(map(old_steps.block_of, steps), 1)
                return document, [old_steps.whole_part(number, block) for number, block in laid_out]
    header, end, _ = head.partition(_FORMAT_1_HEADER_END if format_of(data) == 1 else HEADER_END)
    return parse_toml(decode(header + end).text), [_mended(*pair) for pair in enumerate(blocks, 1)]


def _start(header: _Header) -> OldState:
    rules = header.rulebook()
    if not (1 <= header.format <= NEWEST_OLD_FORMAT and 0 <= header.position <= header.steps):
        raise AffrayError("its format, steps or position makes no sense.")
    if header.format > 1 and header.end is None:
        raise AffrayError("its header is cut short.")
    if header.campaign is True and not header.start.campaign:
        raise AffrayError("its clock is missing.")
    roster = checked_roster(rules, header.start.combatants)
    if header.format == 1:  # which had no names for the players
        roster = introduced(rules, roster)
    return OldState(State(rules, roster, order=tuple(roster)), header.start.campaign)


def read_old_file(path: Path, data: bytes) -> OldFile:
    """The header and the whole steps. Raises AffrayError if the header can't be read."""
    if data.count(MARKER) > limits.STEPS:
        raise AffrayError(f"{path}: it is over the limit of {limits.STEPS:,} steps.")
    try:
        document, blocks = _parts(data)
        header = msgspec.convert(document, _Header)
        start = _start(header)
    except (AffrayError, KeyError, ValueError) as error:
        raise beyond_recovery(path, error) from None
    steps: list[OldStep] = []
    with suppress(ValueError, TypeError):
        for block in blocks[: (*blocks, b"").index(b"")]:
            steps.append(old_steps.decode_step(block))
    told, expected = [], max(header.steps, len(blocks))
    check = check_of(header.format, header.steps, header.position, checksum_of(document))
    if (header.format > 1 or header.check is not None) and header.check != check:
        told.append(f"{path} is damaged: its header fails its checksum, so check the roster and the rules.")
    if len(steps) < expected:
        dropped = lost_steps(len(steps) + 1, expected)
        told.append(f"{path} is damaged: {plural(len(steps), 'whole step')} recovered; {dropped} dropped.")
    position = min(header.position, len(steps))
    return OldFile(
        Heading(printable(header.title), header.seed, header.sources, min(header.fixed, len(steps))),
        start,
        header.start.drawn,
        steps,
        position,
        zlib.crc32(MARKER.join([b"", *blocks[:position]])),
        " ".join(told),
        header.campaign if isinstance(header.campaign, str) else "",
        header.carried,
    )
