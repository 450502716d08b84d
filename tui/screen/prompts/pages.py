"""Prompts that fill the page: text to read, a form, and a checklist."""

from collections.abc import Callable, Sequence

from rich.cells import cell_len

from affray.rules.errors import AffrayError
from affray.tui.screen.drawing.rows import Row, Span, clipped, fit, highlighted, row_width, window, wrapped
from affray.tui.screen.prompts.editor import Input
from affray.tui.screen.prompts.prompt import Prompt
from affray.tui.screen.prompts.question import Option


class Reader(Prompt):
    """A page of text to scroll. `extra` maps more keys to a label and an action that closes it."""

    def __init__(
        self,
        title: str,
        content: Callable[[int], list[Row]],
        note: str = "",
        extra: dict[str, tuple[str, Callable[[], object]]] | None = None,
    ) -> None:
        self.page_title = title
        self.content = content
        self.note = note
        self.extra = extra or {}
        self.top = self.height = self.length = 0

    def key(self, key: str) -> bool:
        if key in self.extra:
            self.extra[key][1]()
            return True
        page = max(1, self.height - 1)
        moves = {
            "up": -1,
            "down": 1,
            "pageup": -page,
            "pagedown": page,
            " ": page,
            "home": -self.top,
            "end": 10**9,
        }
        self.top = max(0, self.top + moves.get(key, 0))
        return key in ("enter", "q", "?")

    def page(self, width: int, height: int) -> list[Row]:
        rows = self.content(width)
        self.height = height
        self.length = len(rows)
        self.top = max(0, min(self.top, len(rows) - height))
        return rows[self.top : self.top + height]

    def rows(self, width: int) -> list[Row]:
        last = min(self.length, self.top + self.height)
        if self.length > self.height:
            place = [[Span(f"Lines {self.top + 1} to {last} of {self.length}", "quiet")]]
        else:
            place = []
        return [*(wrapped([Span(self.note)], width) if self.note else []), *place]

    def keys(self) -> list[tuple[str, str]]:
        return [
            *((key, label) for key, (label, _) in self.extra.items()),
            ("↑↓", "Scroll"),
            ("space", "Page"),
        ]


class Form(Prompt):
    """A page of fields to fill in. Those in `more` appear when the focus reaches them."""

    def __init__(
        self, title: str, inputs: Sequence[Input], accept: Callable[[], object], more: Sequence[Input] = ()
    ) -> None:
        self.page_title = title
        self.inputs = list(inputs)
        self.more = list(more)  # kept out of sight until the GM goes on past the last input
        self.accept = accept
        self.focus = 0

    def _show_more(self) -> None:
        self.inputs = self.inputs + self.more
        self.more = []

    def pick(self, index: int) -> bool:
        if index >= len(self.inputs):
            self._show_more()
        self.focus = index = min(index, len(self.inputs) - 1)
        self.inputs[index].untouched = True
        return False

    def key(self, key: str) -> bool:
        moves = {"up": -1, "shift+tab": -1, "down": 1, "tab": 1, "pageup": -8, "pagedown": 8}
        if key == "enter":
            self.accept()
            return True
        if key in moves:
            return self.pick((self.focus + moves[key]) % (len(self.inputs) + len(self.more)))
        self.inputs[self.focus].key(key)
        return False

    def paste(self, text: str) -> None:
        self.inputs[self.focus].insert(text)

    def refused(self, error: AffrayError) -> bool:
        """Move the focus to the field that the first problem names."""
        names = [one.field.name for one in (*self.inputs, *self.more)]
        name, _, problem = error.problems[0].partition(":")
        if name in names:
            self.pick(names.index(name))
            error.problems = (f"{self.inputs[self.focus].field.title}:{problem}", *error.problems[1:])
        return True

    def _cell(self, index: int, width: int) -> Row:
        one = self.inputs[index]
        focused = index == self.focus
        click = f"pick {index}"
        label_width = max(len(other.field.title) for other in self.inputs) + 1
        label = Span(
            ("▸ " if focused else "  ") + fit(one.field.title, label_width), "key" if focused else "", click
        )
        row = clipped([label, *one.spans(width - label_width - 3, focused)], width - 1)
        row = highlighted(row, width - 1) if focused else row
        return [*row, Span(" " * (width - row_width(row)))]

    def _more_row(self, width: int) -> Row:
        click = f"pick {len(self.inputs)}"
        titles = ", ".join(one.field.title.lower() for one in self.more)
        row = [Span(f"  ↓ {len(self.more)} more", "key", click), Span(f": {titles}", "quiet", click)]
        return clipped(row, width)

    def page(self, width: int, height: int) -> list[Row]:
        count = len(self.inputs)
        more = [self._more_row(width)] if self.more else []
        height -= len(more)
        if count <= height:
            cell = min(width, max(44, width // 2))
            rows = [
                [*self._cell(i, cell), Span(one.field.help, "quiet")] for i, one in enumerate(self.inputs)
            ]
            return rows + more
        half = -(-count // 2)
        return [
            [span for index in range(row, count, half) for span in self._cell(index, width // 2)]
            for row in window(half, self.focus % half, height)
        ] + more

    def rows(self, width: int) -> list[Row]:
        return wrapped([Span(self.inputs[self.focus].hint(), "notice")], width)[:3]

    def keys(self) -> list[tuple[str, str]]:
        return [("enter", "Done"), ("↑↓", "Field"), ("→", "Next suggestion")]


class Checklist(Prompt):
    """A page of options to tick."""

    def __init__(
        self, title: str, options: Sequence[Option], ticked: set[int], accept: Callable[[set[int]], object]
    ) -> None:
        self.page_title = title
        self.options = options
        self.ticked = ticked  # of the options' values
        self.accept = accept
        self.index = 0

    def pick(self, index: int) -> bool:
        self.index = index = min(index, len(self.options) - 1)
        self.ticked ^= {self.options[index].value}
        return False

    def key(self, key: str) -> bool:
        if key == "enter":
            self.accept(self.ticked)
        elif key in (" ", "x"):
            self.pick(self.index)
        self.index = (self.index + {"up": -1, "down": 1}.get(key, 0)) % len(self.options)
        return key == "enter"

    def page(self, width: int, height: int) -> list[Row]:
        label_width = max(cell_len(option.label) for option in self.options)
        rows = []
        for index in window(len(self.options), self.index, height):
            option = self.options[index]
            here = index == self.index
            text = f"{'▸' if here else ' '} [{'x' if option.value in self.ticked else ' '}] "
            row = [
                Span(text + fit(option.label, label_width), "", f"pick {index}"),
                Span(f"  {option.detail}", "quiet"),
            ]
            rows.append(highlighted(row, width) if here else row)
        return rows

    def rows(self, width: int) -> list[Row]:
        return [[Span(f"{len(self.ticked)} of {len(self.options)} ticked", "notice")]]

    def keys(self) -> list[tuple[str, str]]:
        return [("enter", "Done"), ("space", "Tick"), ("↑↓", "Move")]
