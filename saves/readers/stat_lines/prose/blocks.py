"""Where each stat line begins and ends: wrapped by a PDF, several at once, or inside a description."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from affray.saves.readers.stat_lines.markup import plain
from affray.saves.readers.stat_lines.pieces import Piece, brackets
from affray.saves.readers.stat_lines.prose.labels import CORE, Label, labels_in, make_a_stat_line
from affray.saves.readers.stat_lines.translation import Labelled

SENTENCE_END = r"(?<!\bvs)(?<!\bft)(?<!\bp)(?<!\bSt)(?<!\bM[rs])[.!?](?=\s++[^a-z(]|\s*+\Z|;| *+\n)"
# A line that stops at a joining mark or word is only wrapped, and so is one that goes on in small letters.
_LINE_END = r"(?<![,/+(&x-])(?<! or)(?<! and)\n(?= *+(?:[A-Z]|[0-9]{1,3}(?:[.)] | [A-Z][a-z])))|;\n"
_BREAK = re.compile(rf"{SENTENCE_END}|\n *+\n|{_LINE_END}")
_ANY_BREAK = re.compile(rf"{SENTENCE_END}|\n")
_FULL_STOP = re.compile(rf"{SENTENCE_END}|\n *+\n")
_NAME_AND_RANK = re.compile(r"[^:;]{1,60}: [A-Za-z -]{1,20}[0-9]{1,2}[;,]")  # "Odo: Thief 4;"
_CLAUSE_END = re.compile("[,;]")
_LAST_CLAUSE = re.compile(r"[;,|](?=[^;,|]*+\Z)")


class Block(NamedTuple):
    start: int  # of its first label, or of the bracket round it
    end: int
    fields: list[Labelled]
    loose: list[Piece]  # what stands between its fields with no label


def _by_bracket(text: str, labels: list[Label]) -> Iterator[tuple[list[Label], tuple[int, int] | None]]:
    """Group the labels by the bracket round them. Those in a mere aside are dropped."""
    pairs = sorted(brackets(text), reverse=True)
    owners = []
    opened: list[tuple[int, int]] = []
    held: dict[tuple[int, int] | None, list[Label]] = {}
    for label in labels:
        while pairs and pairs[-1][0] < label.start:
            opened.append(pairs.pop())
        while opened and opened[-1][1] <= label.start:
            opened.pop()
        owners.append(opened[-1] if opened else None)
        held.setdefault(owners[-1], []).append(label)
    kept = {owner for owner, own in held.items() if owner is None or make_a_stat_line(own)}
    stretch: list[Label] = []
    around = None
    for label, owner in zip(labels, owners, strict=True):
        if owner in kept:
            if stretch and owner != around:
                yield stretch, around
                stretch = []
            stretch.append(label)
            around = owner
    if stretch:
        yield stretch, around


def _words_after_a_break(gap: str, kind: re.Pattern[str]) -> str:
    """Return the words between a gap's last break and the next label."""
    breaks = [found.end() for found in kind.finditer(gap)]
    if breaks and Piece(gap[breaks[-1] :]).is_wordy:
        return gap[breaks[-1] :].strip()
    return ""


def _goes_on(gap: str, run: list[Label], label: Label) -> bool:
    """Whether the label after this gap is of the same creature, as far as the gap can show."""
    stop = _FULL_STOP.search(gap)
    if stop and Piece(gap[stop.end() :]).is_wordy:
        return False
    has_figures = any(one.meaning in CORE for one in run[:20])
    words = _words_after_a_break(gap, _BREAK)
    if words:
        if label.meaning in CORE and _NAME_AND_RANK.fullmatch(words):
            return False
        opens_a_line = gap.rstrip(" ").endswith("\n") and not words.endswith(":")
        return words.endswith((",", ";", "|")) or (opens_a_line and (has_figures or ":" in words))
    # Before any real figure, what looked like a label was part of a heading: "Level 2 guard: AC 5".
    return has_figures or not gap.rstrip().endswith((":", "—"))


def _start_of_the_next(text: str, run: list[Label]) -> int:
    """Count the labels of the first creature, in a run whose last label repeats one."""
    for count in range(len(run) - 1, max(0, len(run) - 10), -1):
        gap = text[run[count - 1].end : run[count].start].rstrip(" \n.")
        if _words_after_a_break(gap, _ANY_BREAK) and make_a_stat_line(run[:count]):
            return count
    return len(run) - 1


def _runs(text: str, labels: list[Label]) -> Iterator[list[Label]]:
    run: list[Label] = []
    met: set[str] = set()
    for label in labels:
        if run and not _goes_on(text[run[-1].end : label.start], run, label):
            yield run
            run = []
            met = set()
        run.append(label)
        if label.meaning in CORE and label.meaning in met:
            count = _start_of_the_next(text, run)
            yield run[:count]
            run = run[count:]
            met = {one.meaning for one in run}
        met.add(label.meaning)
    yield run


def _end_before(text: str, start: int, following: int) -> int:
    """Find where a last field must stop, to leave the next creature its name."""
    gap = text[start:following].rstrip(" \n(:,.[|")
    breaks = [found.start() for found in _ANY_BREAK.finditer(gap)]
    if breaks:
        return start + breaks[-1]
    clause = _LAST_CLAUSE.search(gap, max(0, len(gap) - 200))
    return start + clause.start() if clause else following


def _block(whole: Piece, run: list[Label], start: int, limit: int, bracketed: bool) -> Block:
    fields = []
    loose = []
    end = whole.start + limit
    for label, stop in zip(run, [*(one.start for one in run[1:]), limit], strict=True):
        rest = whole.cut(label.end, stop)
        value, *more = rest.split(_BREAK) or [rest]
        if label.figure:
            loose += value.stripped(" \n,;").split(_CLAUSE_END)
            value = whole.cut(*label.figure)
        name = whole.cut(label.figure[1] if label.figure else label.start, label.end).stripped(" \n:=|")
        fields.append(Labelled(label.meaning, name, value.stripped(" \n,;.|")))
        if label is not run[-1] or bracketed:
            loose += more
        else:
            end = more[0].start if more else end
    return Block(whole.start + start, end, fields, loose)


def blocks_in(whole: Piece) -> list[Block]:
    """Find each stat line in a text whose markup has been removed."""
    text = whole.text
    found = []
    for labels, around in _by_bracket(text, list(labels_in(text))):
        found += [(run, around) for run in _runs(text, labels) if make_a_stat_line(run)]
    starts = [run[0].start for run, _ in found]
    for index, (_, around) in enumerate(found):
        if around and (index == 0 or found[index - 1][0][-1].end <= around[0]):
            starts[index] = around[0]
    blocks = []
    for (run, around), start, following in zip(found, starts, [*starts[1:], None], strict=False):
        closed = around is not None and (following is None or around[1] <= following)
        if around and closed:
            limit = around[1] - 1
        else:
            if following is None:
                limit = len(text)
            else:
                limit = _end_before(text, run[-1].end, following)
        blocks.append(_block(whole, run, start, limit, closed))
    return blocks


def holds_stat_lines(text: str) -> bool:
    return bool(blocks_in(Piece(plain(text[:20_000]))))
