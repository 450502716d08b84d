"""The recap and the log, as plain text or Markdown."""

import re
from collections.abc import Iterator

import msgspec

from affray.rules.history.playback import Playback
from affray.rules.log.narration import STAND_IN_LEGEND, STAND_IN_MARK, plain
from affray.rules.log.recap import Recap
from affray.rules.text import as_typed
from affray.tui.reports.layout import aligned

# Whatever CommonMark, its table extension or a wiki might read as markup, a link or an emoji code.
_MARKUP = re.compile(r"[\\`*_\[\]<>|~&#$^{}@!]|:(?=\S)|(?<=www)\.|=(?==)|%(?=%)|^[-+=]", re.I)
_LIST_NUMBER = re.compile(r"^(\d+)([.)])")


def literal(text: str) -> str:
    """Escape text so that Markdown shows it as it is."""
    return _LIST_NUMBER.sub(r"\1\\\2", _MARKUP.sub(r"\\\g<0>", text))


def _score_rows(playback: Playback, recap: Recap) -> list[tuple[str, ...]]:
    head = ("Name", "Side", "Status", playback.game.hp_word, "Dealt", "Taken", "Kills", "Experience")
    rows = [tuple(map(as_typed, msgspec.structs.astuple(score))) for score in recap.scores]
    used = [index for index in range(len(head)) if not index or any(row[index] for row in rows)]
    return [tuple(row[index] for index in used) for row in (head, *rows)]


def _log(playback: Playback) -> Iterator[tuple[str, bool]]:
    """Yield each line of the log, and whether it heads a round."""
    for number in range(playback.began + 1, playback.end + 1):
        for line in playback.lines(number):
            yield plain(line), line[0].tone == "heading"


def _when(playback: Playback, number: int) -> str:
    if not number:
        return "Before the start"
    return f"{playback.game.round_word} {number}"


def _as_text(title: str, playback: Playback, recap: Recap) -> Iterator[str]:
    game = playback.game
    yield from (f"{title} ({game.title})", recap.outcome, "")
    for number, points in recap.turning_points.items():
        yield f"{_when(playback, number)}: {' '.join(points)}"
    if recap.turning_points:
        yield ""
    yield from aligned(_score_rows(playback, recap), left=(0, 1, 2))
    for index, (text, heading) in enumerate(_log(playback)):
        if heading or not index:
            yield ""
        yield text if heading else f"  {text}"


def _as_markdown(title: str, playback: Playback, recap: Recap) -> Iterator[str]:
    game = playback.game
    yield from (f"# {literal(title)}", "", f"*{literal(game.title)}.* {literal(recap.outcome)}")
    yield from ("", "## Turning points", "") if recap.turning_points else ()
    for number, points in recap.turning_points.items():
        yield f"- **{_when(playback, number)}.** {literal(' '.join(points))}"
    head, *rows = _score_rows(playback, recap)
    yield from ("", "## Combatants", "", f"| {' | '.join(head)} |")
    yield "|" + "".join("---|" if index < 3 else "--:|" for index in range(len(head)))
    yield from (f"| {' | '.join(map(literal, row))} |" for row in rows)
    listing = False
    for index, (text, heading) in enumerate(_log(playback)):
        yield from ("", "## Log") if not index else ()
        if heading or not listing:
            yield ""
        yield f"### {text}" if heading else f"- {literal(text)}"
        listing = not heading


def numbered_log(playback: Playback, markdown: bool, numbers: bool) -> list[str]:
    """Write a line for each step. The players get no numbers, as gaps would betray secret steps."""
    steps = ((number, " ".join(map(plain, playback.lines(number)))) for number in range(1, playback.end + 1))
    lines = [f"{number}: {text}" if numbers else text for number, text in steps if text]
    if not markdown:
        return lines
    return [f"- {literal(line)}" for line in lines]


def recap_lines(title: str, playback: Playback, markdown: bool) -> list[str]:
    """Write a fight's recap as plain text or Markdown."""
    lines = list(
        (_as_markdown if markdown else _as_text)(playback.fight_title(title), playback, playback.recap())
    )
    return lines + (["", STAND_IN_LEGEND] if any(STAND_IN_MARK in line for line in lines) else [])
