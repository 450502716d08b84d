"""The everyday prompt: type something, or pick from a list that narrows as you type."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from rich.cells import cell_len

from affray.rules.errors import AffrayError
from affray.rules.model.names import search_rank
from affray.rules.text import fold, in_quotes
from affray.tui.screen.drawing.rows import (
    Row,
    Span,
    clipped,
    fit,
    highlighted,
    row_width,
    sliding,
    window,
    wrapped,
)
from affray.tui.screen.prompts.editor import Editor, Input
from affray.tui.screen.prompts.prompt import Prompt

COMMON_CHOICES = 5  # an action declares these first, and any others are kept under "more"
_HINT_ROWS = 6
_NEARBY = 40  # more options than one row could show


class Option(NamedTuple):
    """One answer that a question offers."""

    label: str
    value: Any
    detail: str = ""
    who: int = 0


Offer = Callable[[str], Sequence[Option]]


def _has_each_word(label: str, typed: str) -> bool:
    """Whether each typed word begins a word of the label, as "giant hill" does for Hill Giant."""
    words = [fold(word) for word in label.split()]
    return all(any(word.startswith(fold(start)) for word in words) for start in typed.split())


def narrowing(options: Sequence[Option], details_too: bool = False) -> Offer:
    """Make an offer of the options that match what is typed, the best matches first."""

    def offer(typed: str) -> Sequence[Option]:
        if not fold(typed):
            return options
        ranked = [(search_rank(option.label, typed), option) for option in options]
        found = [option for rank in range(3) for its_rank, option in ranked if its_rank == rank]
        rest = [one for rank, one in ranked if rank is None]
        by_detail = [one for one in rest if details_too and fold(typed) in fold(one.detail)]
        return [*found, *by_detail] or [one for one in rest if _has_each_word(one.label, typed)]

    return offer


def words(labels: Sequence[str], free: bool = False) -> Offer:
    """Make an offer of plain labels. With `free`, whatever is typed is on offer too."""
    fixed = narrowing([Option(label, label) for label in labels])

    def offer(typed: str) -> Sequence[Option]:
        begun = [option for option in fixed(typed) if fold(option.label).startswith(fold(typed))]
        known = not fold(typed) or any(fold(option.label) == fold(typed) for option in begun)
        return begun if known else [*begun, Option(typed, typed)]

    return offer if free else fixed


class Question(Prompt):
    """`accept` gets the chosen option's value, or with no `offer` the text. `choices` sit a Tab away."""

    def __init__(
        self,
        label: str,
        accept: Callable[[Any], object],
        offer: Offer | None = None,
        *,
        choices: Sequence[Input] = (),
        hint: Callable[[Option | None], str] | str = "",
        text: str = "",
        page_title: str = "",
        pasted: Callable[[str], bool] = lambda _: False,  # may take a paste for itself
        detail_of: Callable[[Option], str] = lambda option: option.detail,
    ) -> None:
        self.label = label
        self.accept = accept
        self.offer = offer
        self.choices = choices
        self.hint = hint
        self._detail_of = detail_of  # on a page, it is asked only of the options in view
        self.page_title = page_title
        self.pasted = pasted
        self.editor = Editor(text)
        self.focus = 0  # 0 is the editor, then each choice
        self.index = 0
        self.options = offer(text) if offer else ()

    @property
    def option(self) -> Option | None:
        """The option that is picked now, if any."""
        return self.options[self.index] if self.options else None

    def aimed(self) -> int:
        return self.option.who if self.option else 0

    def _edit(self, change: Callable[[Editor], None]) -> None:
        before = self.editor.text
        change(self.choices[self.focus - 1] if self.focus else self.editor)
        if self.offer and self.editor.text != before:
            offered = self.offer(self.editor.text)
            if offered is not self.options:
                self.options = offered
                self.index = 0

    def paste(self, text: str) -> None:
        if self.focus or not self.pasted(text):
            self._edit(lambda editor: editor.insert(text))

    def pick(self, index: int) -> bool:
        if index >= len(self.options):  # the click was on a list that has since narrowed
            return False
        self.index = index
        return self.key("enter")

    def key(self, key: str) -> bool:
        moves = {"up": -1, "down": 1, "pageup": -10, "pagedown": 10}
        moves |= {"left": -1, "right": 1} if not (self.focus or self.page_title) else {}
        if key == "enter":
            if self.offer and not self.option:
                typed = self.editor.text
                raise AffrayError(
                    f"Nothing here matches {in_quotes(typed)}." if typed else "Type something first."
                )
            self.accept(self.option.value if self.option else self.editor.text.strip())
            return True
        if key in ("tab", "shift+tab"):
            self.focus = (self.focus + (1 if key == "tab" else -1)) % (len(self.choices) + 1)
        elif key in moves and len(self.options) > 1:
            self.index = (self.index + moves[key]) % len(self.options)
        else:
            self._edit(lambda editor: editor.key(key))
        return False

    def _option_row(self, width: int) -> Row:
        shown_now = window(len(self.options), self.index, _NEARBY)
        items = []
        for index in shown_now:
            label = self.options[index].label
            if index == self.index:
                items.append([Span(f"[{label}]", "chosen", f"pick {index}")])
            else:
                items.append([Span(label, "", f"pick {index}")])
        return sliding(items, self.index - shown_now.start, width)

    def _choice_row(self, width: int) -> Row:
        items = [one.as_choice(number == self.focus) for number, one in enumerate(self.choices, 1)]
        rest = self.choices[COMMON_CHOICES:]
        if len(rest) > 1 and self.focus <= COMMON_CHOICES and not any(one.text for one in rest):
            items[COMMON_CHOICES:] = [[Span(f"{len(rest)} more", "quiet")]]
        items = [[Span("·  " if number else "", "quiet"), *item] for number, item in enumerate(items)]
        return sliding(items, max(0, self.focus - 1), width)

    def rows(self, width: int) -> list[Row]:
        line = clipped([Span(self.label, "heading")], width * 3 // 4 if self.options else width - 9)
        line += [Span(" › ", "quiet"), *self.editor.spans(width - row_width(line) - 3, not self.focus)]
        if self.options and not self.page_title:
            line += [Span("  "), *self._option_row(width - row_width(line) - 2)]
        if isinstance(self.hint, str):
            hint = self.hint
        else:
            hint = self.hint(self.option)
        if not hint and self.option and not self.page_title:
            hint = self.option.detail
        rows = [line, self._choice_row(width)] if self.choices else [line]
        if hint:
            most_rows = 1 if self.focus else _HINT_ROWS
            rows += wrapped([Span(hint, "notice")], width)[:most_rows]
        if self.focus:
            rows.append([Span(self.choices[self.focus - 1].hint(), "quiet")])
        return rows

    def page(self, width: int, height: int) -> list[Row]:
        visible = window(len(self.options), self.index, height)
        details = {index: self._detail_of(self.options[index]) for index in visible}
        longest_detail = max(map(len, (*details.values(), *(one.detail for one in self.options))), default=0)
        room = max(width // 2, width - 4 - longest_detail)
        label_width = min(room, max((cell_len(option.label) for option in self.options), default=0))
        rows = []
        for index in visible:
            option = self.options[index]
            click = f"pick {index}"
            row = [Span("▸ " if index == self.index else "  ", "key", click)]
            row += [
                Span(fit(option.label, label_width), "", click),
                Span(f"  {details[index]}", "quiet", click),
            ]
            rows.append(highlighted(row, width) if index == self.index else row)
        return rows or [[Span("Nothing matches.", "quiet")]]

    def keys(self) -> list[tuple[str, str]]:
        keys = [("enter", "Accept"), *([("↑↓", "Pick, or type to narrow")] if self.offer else [])]
        return keys + ([("tab", "Modifiers and choices")] if self.choices else [])
