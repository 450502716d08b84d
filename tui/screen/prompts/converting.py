"""Picking a dungeon key's file, and waiting while a PDF is converted."""

from collections.abc import Callable
from pathlib import Path
from typing import Protocol

from affray.rules.errors import AffrayError
from affray.tui.reports.layout import bar
from affray.tui.screen.drawing.rows import Row, Span
from affray.tui.screen.prompts.lines import file_line
from affray.tui.screen.prompts.prompt import Prompt

_BAR = 20
_POLLING_SECONDS = 0.05


class _Cancelled(BaseException):
    """Stops the conversion. It is no Exception, which would be taken for a damaged file."""


class _Timer(Protocol):
    def stop(self) -> None: ...


class _Host(Protocol):
    def every(self, seconds: float, tick: Callable[[], bool]) -> _Timer: ...

    def in_background(self, work: Callable[[], None]) -> None: ...


class _View(Protocol):
    @property
    def host(self) -> _Host: ...

    def ask(self, prompt: Prompt | None) -> None: ...

    def attempt(self, act: Callable[[], object]) -> None: ...


class _Converting(Prompt):
    """Converts on another thread, and `then` goes on. Escape stops it."""

    def __init__(self, view: _View, path: Path, then: Callable[[Path], object]) -> None:
        self._view, self._path, self._then = view, path, then
        self._done = self._pages = 0
        self._is_over = self._is_closed = False
        self._failure: AffrayError | None = None
        self._timer = view.host.every(_POLLING_SECONDS, self._tick)
        view.host.in_background(self._convert)

    def _progress(self, done: int, pages: int) -> None:
        if self._is_closed:
            raise _Cancelled
        self._done, self._pages = done, pages

    def _convert(self) -> None:
        from affray.saves.readers.documents.opening import read_document

        try:
            read_document(self._path, progress=self._progress)
        except AffrayError as error:
            self._failure = error
        except _Cancelled:
            pass
        finally:
            self._is_over = True

    def _go_on(self) -> None:
        if self._failure:
            raise self._failure
        self._then(self._path)

    def _tick(self) -> bool:
        if self._is_over and not self._is_closed:
            self._view.ask(None)
            self._view.attempt(self._go_on)
        return True

    def key(self, key: str) -> bool:
        return False

    def rows(self, width: int) -> list[Row]:
        row = [Span("Reading the PDF", "heading")]
        if self._pages:
            drawn = bar(self._done / self._pages, _BAR).ljust(_BAR, "·")
            row.append(Span(f"  {drawn} page {self._done + 1:,} of {self._pages:,}"))
        return [row]

    def close(self) -> None:
        self._is_closed = True
        self._timer.stop()


def ask_for_a_keys_file(view: _View, then: Callable[[Path], object], typed: str = "") -> None:
    """Ask for a key's file or folder, and give it to `then` once it is quick to read."""
    from affray.saves.readers.documents.opening import KEY_SUFFIXES  # not needed at launch

    def accept(path: Path) -> None:
        if path.suffix.lower() == ".pdf" and path.is_file():
            view.ask(_Converting(view, path, then))
        else:
            then(path)

    view.ask(file_line("Dungeon key", accept, KEY_SUFFIXES, typed))
