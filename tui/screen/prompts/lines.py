"""Lines that Tab completes: the `:` line, and a file's name."""

import os
import re
from collections.abc import Callable, Sequence
from pathlib import Path

from affray.rules.errors import AffrayError
from affray.saves.disk import atomic
from affray.saves.disk.paths import SESSION_SUFFIX, is_copy, session_beside, with_home
from affray.tui.screen.drawing.rows import Row, Span, row_width, sliding
from affray.tui.screen.prompts.editor import Editor
from affray.tui.screen.prompts.prompt import Prompt

Completer = Callable[[str], tuple[int, list[str]]]
"""From the text before the cursor, where its last word starts and what that could be."""


class CompletingLine(Prompt):
    """A prompt for one line, which Tab completes and the arrow keys recall."""

    def __init__(
        self,
        label: str,
        accept: Callable[[str], object],
        complete: Completer,
        *,
        hint: Callable[[str], str] = lambda _: "",
        history: Sequence[str] = (),
        text: str = "",
        after_word: str = "",
    ) -> None:
        self.label = label
        self.accept = accept
        self.complete = complete
        self.hint = hint
        self.after_word = after_word
        self.editor = Editor(text)
        self.lines = [*history, text]
        self.recalled = len(history)
        self.cycle: tuple[int, list[str], int] | None = None  # start, candidates, and which is in place

    def _offered(self) -> tuple[int, list[str], int]:
        return self.cycle or (*self.complete(self.editor.text[: self.editor.cursor]), -1)

    def _tab(self, step: int) -> None:
        editor = self.editor
        start, found, index = self._offered()
        if not found:
            return
        if self.cycle:
            index = (index + step) % len(found)
        else:
            index = min(0, step) % len(found)
        settled = len(found) == 1
        head = (
            editor.text[:start] + found[index] + (self.after_word if settled and found[0][-1] != "=" else "")
        )
        editor.text = head + editor.text[editor.cursor :]
        editor.cursor = len(head)
        self.cycle = None if settled else (start, found, index)

    def key(self, key: str) -> bool:
        if key in ("tab", "shift+tab"):
            self._tab(1 if key == "tab" else -1)
            return False
        self.cycle = None
        if key == "enter":
            self.accept(self.editor.text.strip())
        elif key in ("up", "down"):
            self.lines[self.recalled] = self.editor.text
            self.recalled = max(0, min(len(self.lines) - 1, self.recalled + (1 if key == "down" else -1)))
            self.editor.put(self.lines[self.recalled])
        else:
            self.editor.key(key)
        return key == "enter"

    def paste(self, text: str) -> None:
        self.cycle = None
        self.editor.insert(text.strip("\r\n"))

    def rows(self, width: int) -> list[Row]:
        line = [Span(self.label, "heading"), Span(" ")]
        _, found, index = self._offered()
        first = max(0, index - 20)
        items = [
            [Span(one, "chosen" if n == index else "quiet")]
            for n, one in enumerate(found[first : first + 40], first)
        ]
        return [
            line + self.editor.spans(width - row_width(line)),
            sliding(items, max(0, index - first), width) if items else [],
            [Span(self.hint(self.editor.text), "notice")],
        ]

    def keys(self) -> list[tuple[str, str]]:
        return [
            ("enter", "Accept"),
            ("tab", "Complete"),
            *([("↑↓", "History")] if len(self.lines) > 1 else []),
        ]


def _undragged(typed: str) -> str:
    """Remove the quotes or backslashes that a terminal adds to a file that is dragged in."""
    if typed[0] == typed[-1] and typed[0] in "\"'" and len(typed) > 1:
        return typed[1:-1].replace("'\\''", "'")
    if typed.startswith("file://"):
        from urllib.request import url2pathname

        return url2pathname(typed.removeprefix("file://"))
    if os.name == "nt" or atomic.exists(with_home(typed)):
        return typed
    return re.sub(r"\\(\W)", r"\1", typed)


def file_line(
    label: str,
    accept: Callable[[Path], object],
    suffixes: tuple[str, ...],
    text: str = "",
    usual_name: str = "",
) -> Prompt:
    """Make a prompt for a path. A file to write has a `usual_name`, which a folder alone is given.

    For a file to read, the start of a name is enough if only one file fits it.
    """

    def complete(typed: str) -> tuple[int, list[str]]:
        start = max(typed.rfind("/"), typed.rfind(os.sep)) + 1
        try:
            with os.scandir(with_home(typed[:start])) as folder:
                names = [
                    one.name + ("/" if one.is_dir() else "") for one in folder if not one.name.startswith(".")
                ]
        except (OSError, ValueError):
            names = []
        # An encounter stands for its session, and a kept copy is offered only once its name is nearly typed.
        twins = {session_beside(Path(name)).name for name in names if not name.endswith(SESSION_SUFFIX)}
        spare = [name for name in names if name in twins or is_copy(Path(name))]
        begun = [name for name in names if name.lower().startswith(typed[start:].lower())]
        begun = [name for name in begun if name not in spare] or begun
        return start, sorted(
            (n for n in begun if n.lower().endswith(("/", *suffixes))), key=lambda n: (n[-1] == "/", n)
        )

    def accept_path(typed: str) -> None:
        if not typed:
            raise AffrayError("Type a file's name. Tab completes it.")
        path = with_home(_undragged(typed))
        start, fitting = complete(typed)
        if not (usual_name or atomic.exists(path)) and len(fitting) == 1 and not fitting[0].endswith("/"):
            path = with_home(typed[:start] + fitting[0])
        accept(path / usual_name if typed.endswith(("/", os.sep)) or path.is_dir() else path)

    return CompletingLine(f"{label} ›", accept_path, complete, text=text)
