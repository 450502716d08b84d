"""The combat log. Only the steps in view are ever turned into text."""

from collections.abc import Sequence

from affray.rules.history.playback import Playback
from affray.rules.log.narration import Line
from affray.rules.model import kinds
from affray.tui.screen.drawing.rows import Row, Span, wrapped

_QUIET_ROWS = 5  # a crowd's initiative rolls would otherwise fill the pane


class Log:
    """The log pane's scroll position, and the steps that it has drawn."""

    def __init__(self) -> None:
        self.labels = False  # name each term of each sum
        self.scrolled = 0
        self.height = 1
        self._drawn: dict[int, list[Row]] = {}
        self._drawn_for: tuple[object, ...] = ()

    def forget(self, number: int) -> None:
        """Drop the drawn rows of a step that has been rewritten."""
        self._drawn.pop(number, None)

    def scroll(self, rows: int) -> None:
        self.scrolled = max(0, self.scrolled + rows)

    def turn_page(self, pages_back: int) -> None:
        self.scroll(pages_back * max(1, self.height - 1))

    def _rows_of(self, lines: Sequence[Line], width: int) -> list[Row]:
        rows: list[Row] = []
        for line in lines:
            if line[0].tone == "heading":
                rows.append(
                    [Span(line[0].text + " ", "heading"), Span("┄" * (width - len(line[0].text) - 1), "rule")]
                )
                continue
            own = wrapped([Span(phrase.text, phrase.tone) for phrase in line], width, 2)
            if line[0].tone == "quiet" and len(own) > _QUIET_ROWS and not self.labels:
                own[_QUIET_ROWS - 1 :] = [[Span("  … the rest shows when the log names its terms", "quiet")]]
            rows += own
        return rows

    def _step(self, playback: Playback, number: int, width: int) -> list[Row]:
        if number not in self._drawn:
            lines = playback.lines(number, self.labels)
            self._drawn[number] = self._rows_of(lines, width) if lines else []
        return self._drawn[number]

    def _cache_key(self, playback: Playback, width: int) -> tuple[object, ...]:
        """Return all that the drawn steps depend on. When it changes, they are drawn again."""
        earliest = min(min(self._drawn, default=playback.end), playback.end)
        return playback.history, playback.history.edition(earliest), width, self.labels, playback.names()

    def rows(
        self, playback: Playback, upto: int, width: int, height: int, pending: Sequence[Line] = ()
    ) -> list[Row]:
        """Draw the log as far as step `upto`, and then any step that is still being rolled."""
        if self._drawn_for != self._cache_key(playback, width):
            self._drawn = {}
        self.height = height
        backwards = self._rows_of([line for line in pending if line[0].kind != kinds.TURN.name], width)[::-1]
        for number in range(upto, 0, -1):
            if len(backwards) >= height + self.scrolled:
                break
            backwards += self._step(playback, number, width)[::-1]
        self._drawn_for = self._cache_key(playback, width)
        self.scrolled = max(0, min(self.scrolled, len(backwards) - height))
        rows = backwards[self.scrolled : self.scrolled + height][::-1]
        if self.scrolled:
            rows[-1] = [Span(f"↓ {self.scrolled + 1} more", "notice")]
        return rows or [[Span("Nothing has happened yet.", "quiet")]]
