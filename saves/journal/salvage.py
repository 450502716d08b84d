"""Reading as much as is whole of a file that is damaged, or that another program has saved again."""

from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from affray.rules import limits
from affray.rules.errors import AffrayError
from affray.rules.history.changes import after_changes, changes_between
from affray.rules.history.history import History
from affray.rules.history.steps import Step
from affray.rules.model import kinds
from affray.rules.model.events import Event
from affray.rules.text import listed, plural
from affray.saves.disk.read import decode, parse_toml
from affray.saves.journal import step_format
from affray.saves.journal.header import FORMAT, HEADER_END, Header, check_of, checksum_of
from affray.saves.journal.saved import Saved, beyond_recovery, lost_steps, new_history, text_of
from affray.saves.journal.step_format import MARKER, SNAPSHOT

_LOST = Step("", (), (Event(kinds.LOST.name),), [])


def _mended(block: bytes) -> bytes:
    """The step in Affray's own layout, or nothing if it is beyond repair."""
    whole = step_format.whole_part(MARKER + block)
    if not whole:
        with suppress(AffrayError, UnicodeDecodeError):
            return step_format.whole_part(step_format.laid_out(parse_toml(block.decode())))
    return whole


def _parts(data: bytes) -> tuple[dict[str, Any], list[bytes]]:
    """The header, and the steps that pass their checksums."""
    head, *blocks = data.replace(b"\r\n", b"\n").split(MARKER)
    if not (blocks and step_format.whole_part(MARKER + blocks[0])):  # another layout takes a slow reading
        with suppress(AffrayError):
            document = parse_toml(decode(data).text)
            steps = document.pop("step", [])
            if isinstance(steps, list):
                return document, [step_format.whole_part(step_format.laid_out(values)) for values in steps]
    header, end, _ = head.partition(HEADER_END.rstrip())
    return parse_toml(decode(header + end).text), list(map(_mended, blocks))


def _take_unbroken(history: History, blocks: dict[int, bytes]) -> None:
    """Add the steps from the first on, as long as each follows the one before it."""
    steps = text_of(history)
    while len(steps) + 1 in blocks:
        block = blocks[len(steps) + 1]
        if step_format.place_in(block).checksum_before != steps.checksum_at(len(steps)):
            break
        steps.replace_after(len(steps), [block])
    history.seek(len(steps))


def _take_the_rest(history: History, blocks: dict[int, bytes]) -> list[tuple[int, int]]:
    """Go on from each whole snapshot after a gap. Returns the first and the last step of each gap."""
    gaps: list[tuple[int, int]] = []
    last_result = 0  # the latest step of which only the result is kept
    for number in sorted(number for number in blocks if number > len(history)):
        block = blocks[number]
        counts = step_format.place_in(block).counts
        revised = {}
        if gaps and number == len(history) + 1:
            step = step_format.decode_step(block)
            state = after_changes(history.state, step.changes)
            revised = {n: step_format.decode_step(one) for n, one in step_format.revised_in(block).items()}
            if revised and min(revised) <= last_result:  # its versions follow from steps that are lost
                step, revised = replace(step, command="", events=_LOST.events), {}
                last_result = number
        elif SNAPSHOT in block:
            gaps.append((len(history) + 1, number))
            last_result = number
            while len(history) < number - 1:
                history.record(len(history), _LOST, history.state, history.counts(len(history)))
            state = after_changes(history.start, step_format.snapshot_in(block))
            step = replace(_LOST, changes=changes_between(history.state, state))
        else:
            continue
        history.record(len(history), step, state, counts, revised)
    return gaps


def salvage(path: Path, data: bytes) -> Saved:
    """All that is whole of the file, with what was lost. Raises AffrayError if the header can't be read."""
    if data.count(MARKER) > limits.STEPS:
        raise AffrayError(f"{path}: it is over the limit of {limits.STEPS:,} steps.")
    try:
        document, found = _parts(data)
        header = msgspec.convert(document, Header)
        if not (header.format == FORMAT and 0 <= header.position <= header.steps):
            raise AffrayError("its format, steps or position makes no sense.")
        history = new_history(header.state(), header.start.drawn)
    except (AffrayError, KeyError, ValueError) as error:
        raise beyond_recovery(path, error) from None
    is_sound = header.check == check_of(FORMAT, header.steps, header.position, checksum_of(document))
    blocks = {step_format.place_in(block).number: block for block in found if block}
    # A save that was killed may have left a step after those that the opening counts. Nobody has seen it.
    expected = header.steps if is_sound else max([header.steps, *blocks])
    blocks = {number: block for number, block in blocks.items() if number <= expected}
    try:
        _take_unbroken(history, blocks)
        gaps = _take_the_rest(history, blocks)
    except KeyError as error:  # the steps are of someone whom the header lacks
        raise beyond_recovery(path, AffrayError(f"its steps name {error}, and its header doesn't")) from None
    told = []
    if not is_sound:
        told.append(f"{path} is damaged: its header fails its checksum, so check the roster and the rules.")
    losses = [f"{lost_steps(*gap)} lost, but their result is kept" for gap in gaps]
    if len(history) < expected:
        losses.append(f"{lost_steps(len(history) + 1, expected)} dropped")
    if losses:
        recovered = len(history) - sum(last - first + 1 for first, last in gaps)
        told.append(f"{path} is damaged: {plural(recovered, 'whole step')} recovered; {listed(losses)}.")
    history.seek(min(header.position, len(history)))
    heading = replace(header.heading(), fixed=min(header.fixed, len(history)))
    return Saved(path, heading, history, " ".join(told))
