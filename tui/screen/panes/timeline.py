"""The replay's place in the fight, and each side's hit points over time."""

from collections.abc import Callable

from rich.cells import cell_len

from affray.rules.history.playback import Timeline
from affray.tui.reports.layout import area_chart
from affray.tui.screen.drawing.rows import Row, Span, fit

_FIGURE = 8
_TALLEST = 8


def _margin(timeline: Timeline) -> int:
    return min(12, max([5, *map(cell_len, timeline.strength)])) + 1


def _column(timeline: Timeline, index: int, width: int) -> int:
    return -(-index * (width - 1) // max(1, len(timeline.stops) - 1))


def track_row(timeline: Timeline, index: int, width: int) -> Row:
    """Draw the replay's track, with its rounds, its deaths and the present place."""
    margin = _margin(timeline)
    span = max(2, width - margin - _FIGURE)
    track = ["─"] * span
    for places, glyph in ((timeline.rounds, "┼"), (timeline.deaths, "×")):
        for place in places:
            track[_column(timeline, place, span)] = glyph
    here = _column(timeline, index, span)
    before = "".join(track[:here])
    after = "".join(track[here + 1 :])
    return [Span(" " * margin), Span(before, "hit"), Span("●", "key"), Span(after, "quiet")]


def chart_rows(
    timeline: Timeline, index: int, width: int, is_own: Callable[[str], bool], figures: bool, height: int = 0
) -> list[Row]:
    """Chart each side's hit points, in one row each or as many as fit in `height`."""
    margin = _margin(timeline)
    span = max(2, width - margin - _FIGURE)
    here = _column(timeline, index, span) + 1
    tall = max(1, min(_TALLEST, height // max(1, len(timeline.strength)) - 1))
    rows: list[Row] = []
    for side, values in timeline.strength.items():
        colour = "party" if is_own(side) else "foes"
        figure = str(values[index]) if figures or is_own(side) else ""
        *upper, base = (
            [Span(line[:here], colour), Span(line[here:], "rule")]
            for line in area_chart(values, span, tall, timeline.peaks[side])
        )
        rows += ([[]] if tall > 1 else []) + [[Span(" " * margin), *line] for line in upper]
        rows.append([Span(fit(side, margin), colour), *base, Span(fit(figure, _FIGURE, right=True))])
    return rows
