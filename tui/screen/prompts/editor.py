"""One line of text being typed, and a declared field being filled in."""

import re
from collections.abc import Collection, Iterable, Sequence

from rich.cells import cell_len

from affray.rules import limits
from affray.rules.model.fields import Field
from affray.rules.syntax.builder import Value, Verbatim
from affray.rules.text import UNSAFE, fold, in_words
from affray.tui.screen.drawing.rows import Row, Span


class Editor:
    """One line of text, and a cursor in it."""

    def __init__(self, text: str = "") -> None:
        self.text = text
        self.cursor = len(text)

    def put(self, text: str) -> None:
        """Replace the text, and put the cursor at its end."""
        self.text = text
        self.cursor = len(text)

    def insert(self, text: str) -> None:
        """Insert text at the cursor, with control characters made spaces."""
        text = UNSAFE.sub(" ", text)[: max(0, limits.COMMAND_LENGTH - len(self.text))]
        self.text = self.text[: self.cursor] + text + self.text[self.cursor :]
        self.cursor += len(text)

    def _cut(self, start: int, end: int) -> None:
        self.text = self.text[:start] + self.text[end:]
        self.cursor = start

    def key(self, key: str) -> None:
        """Type a character, delete, or move the cursor."""
        cursor = self.cursor
        word = self.text.rfind(" ", 0, len(self.text[:cursor].rstrip())) + 1
        moves = {"left": cursor - 1, "right": cursor + 1, "home": 0, "ctrl+a": 0, "ctrl+left": word}
        moves["ctrl+right"] = cursor + len(re.split(r"(?<=\S) ", self.text[cursor:], maxsplit=1)[0])
        cuts = {"backspace": (max(0, cursor - 1), cursor), "delete": (cursor, cursor + 1)}
        cuts |= {"ctrl+u": (0, cursor), "ctrl+w": (word, cursor), "ctrl+k": (cursor, len(self.text))}
        if len(key) == 1:
            self.insert(key)
        elif key in cuts:
            self._cut(*cuts[key])
        elif key in moves or key in ("end", "ctrl+e"):
            self.cursor = max(0, min(len(self.text), moves.get(key, len(self.text))))

    def spans(self, width: int, focused: bool = True) -> Row:
        """Draw the text, scrolled if need be to keep the cursor in view."""
        if not focused:
            return [Span(self.text[: width + 1], "bold")]
        before = self.text[max(0, self.cursor - width) : self.cursor]
        while before and cell_len(before) > width - 2:
            before = before[1:]
        under = self.text[self.cursor : self.cursor + 1]
        after = self.text[self.cursor + 1 : self.cursor + width]
        return [Span(before, "bold"), Span(under or " ", "cursor"), Span(after, "bold")]


class Input(Editor):
    """An editor for one field. The first letter typed replaces what was there, as in a spreadsheet."""

    def __init__(self, field: Field, value: object = None, suggestions: Sequence[str] = ()) -> None:
        self.field = field
        super().__init__(self._spelt(value))
        self.initial = self.text
        self.fixed = field.kind in ("flag", "choice")
        if field.kind == "flag":
            self.suggestions: tuple[str, ...] = ("yes", "no")
        else:
            self.suggestions = tuple(map(self._spelt, suggestions or field.choices))
        self.placeholder = self._spelt(bool(field.default) if field.kind == "flag" else field.default)
        self.untouched = True

    def _spelt(self, value: object) -> str:
        return in_words(value).replace("_" if self.field.kind == "choice" else "\n", " ")

    def matches(self) -> list[str]:
        """Return the suggestions that begin with what has been typed."""
        typed = "" if self.untouched else fold(self.text)
        return [one for one in self.suggestions if fold(one).startswith(typed)]

    @property
    def value(self) -> str:
        """The text, completed if it begins exactly one fixed choice."""
        if self.fixed and self.text and not self.untouched:
            found = self.matches()
        else:
            found = []
        return found[0] if len(found) == 1 else self.text.strip()

    def argument(self) -> Value:
        """Return the value as it goes in a command's NAME=VALUE."""
        names = self.field.kind == "combatants" and self.value
        if names:
            return Verbatim(self.value.replace(" ", ""))
        return self.value

    def _cycle(self, step: int) -> None:
        found = self.matches() or list(self.suggestions)
        now = self.text or self.placeholder
        if now in found and self.untouched:
            index = found.index(now) + step
        else:
            index = min(0, step)
        self.put(found[index % len(found)])
        self.untouched = True

    def insert(self, text: str) -> None:
        if self.untouched:
            self.put("")
        self.untouched = False
        super().insert(text)

    def key(self, key: str) -> None:
        at_end = self.cursor == len(self.text)
        if self.suggestions and (
            (key == "right" and at_end) or (key == " " and self.fixed and self.untouched)
        ):
            self._cycle(1)
        elif key == "left" and self.fixed:
            self._cycle(-1)
        else:
            super().key(key)
            self.untouched = False

    def spans(self, width: int, focused: bool = True) -> Row:
        if not self.text:
            return [
                *(super().spans(width) if focused else []),
                Span(self.placeholder or ("" if focused else "–"), "quiet"),
            ]
        if focused and self.untouched:
            return [Span(self.text[: width + 1], "cursor")]
        return super().spans(width, focused)

    def hint(self) -> str:
        """Return the field's help, and the suggestions that match."""
        if self.matches():
            offered = f"  → {', '.join(self.matches()[:20])}"
        else:
            offered = ""
        return f"{self.field.title}: {self.field.help}{offered}"

    def as_choice(self, focused: bool) -> Row:
        """Draw it in a row of choices. An empty one shows only its name until it has the focus."""
        if not (focused or self.text or (self.placeholder and self.field.kind != "flag")):
            return [Span(self.field.title, "quiet")]
        return [Span(f"{self.field.title} ", "key" if focused else ""), *self.spans(24, focused)]


class AddingInput(Input):
    """An input for a list or a note. What is typed is added to what was there, after the `joiner`."""

    def __init__(
        self, field: Field, value: object = None, suggestions: Sequence[str] = (), joiner: str = ", "
    ) -> None:
        super().__init__(field, value, suggestions)
        self._joiner = joiner
        self._filled_in = self.text  # unlike what the GM has typed, which they may go on with

    def insert(self, text: str) -> None:
        has_its_own_joiner = text.startswith((" ", ",", ";", "+"))
        if self.untouched and self.text and self.text == self._filled_in and not has_its_own_joiner:
            self.put(self.text + self._joiner)
        self.untouched = False
        super().insert(text)

    def _cycle(self, step: int) -> None:
        """Complete the last item or change it for the next suggestion. If it is none of them, add one."""
        earlier, joiner, last = self.text.rpartition(self._joiner)
        begun = [one for one in self.suggestions if fold(one).startswith(fold(last))]
        if last in self.suggestions and last != self.initial:
            after = self.suggestions.index(last) + step
            self.put(earlier + joiner + self.suggestions[after % len(self.suggestions)])
        elif begun:
            self.put(earlier + joiner + begun[0])
        else:
            self.put(self.text + self._joiner + self.suggestions[0])
        self._filled_in = self.text
        self.untouched = True

    def spans(self, width: int, focused: bool = True) -> Row:
        if self.text:  # with a cursor, and not as a selection that typing would replace
            return Editor.spans(self, width, focused)
        return super().spans(width, focused)

    def hint(self) -> str:
        if self.untouched and self.text:
            return f"{super().hint()}  (typing adds to it, and ctrl+u clears it)"
        return super().hint()


class ListInput(AddingInput):
    """An input for several names, each perhaps after a number. The start of a name is completed."""

    def _split(self, item: str) -> tuple[str, list[str]]:
        """Return the item's leading number, and the suggestions that begin with its name."""
        name = item.lstrip(" 0123456789")
        found = [one for one in self.suggestions if fold(name) and fold(one).startswith(fold(name))]
        return item[: len(item) - len(name)], [one for one in found if fold(one) == fold(name)] or found

    def matches(self) -> list[str]:
        return self._split(self.text.rpartition(",")[2])[1]

    @property
    def value(self) -> str:
        if self.text == self.initial:
            return self.text
        items = ((item, *self._split(item)) for item in self.text.split(","))
        return ",".join(count + found[0] if len(found) == 1 else item for item, count, found in items).strip()

    def _cycle(self, step: int) -> None:
        earlier, comma, last = self.text.rpartition(",")
        count, found = self._split(last)
        if found:
            self.put(earlier + comma + count + found[0])


def input_for(field: Field, value: object, suggestions: Sequence[str] = ()) -> Input:
    """Make the input for a field of a sheet or a power. Typing adds to a list or a note."""
    if field.kind == "text":
        return AddingInput(field, value, suggestions, joiner=" ")
    if isinstance(value, list | tuple) and field.kind != "numbers":
        return AddingInput(field, value, suggestions)
    return Input(field, value, suggestions)


def common_first(inputs: Sequence[Input], common: Collection[str]) -> tuple[list[Input], list[Input]]:
    """Divide the inputs into those whose fields have these names, and the rest."""
    first = [one for one in inputs if one.field.name in common]
    return first, [one for one in inputs if one.field.name not in common]


def filled(inputs: Iterable[Input]) -> dict[str, Value]:
    """Return the arguments of the inputs that have a value."""
    return {one.field.name: one.argument() for one in inputs if one.value}


def edited(inputs: Iterable[Input]) -> dict[str, Value]:
    """Return the arguments of the inputs that were changed."""
    return {one.field.name: one.argument() for one in inputs if one.value != one.initial}
