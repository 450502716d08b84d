"""An import on screen: the questions that it asks."""

from collections.abc import Callable
from functools import partial
from typing import Protocol

from msgspec.structs import replace

from affray.rules.model.rulebook import GameData
from affray.saves.readers.lists.spreadsheet import import_fields
from affray.saves.readers.stat_lines.imported import NO_CHOICES, BadRows, Choices, Roster, Unclear
from affray.tui.screen.drawing.rows import Span, wrapped
from affray.tui.screen.prompts.pages import Reader
from affray.tui.screen.prompts.prompt import Prompt
from affray.tui.screen.prompts.question import Option, Question, narrowing, words

Reading = Callable[[Choices], Roster]


class Asker(Protocol):
    def ask(self, prompt: Prompt | None) -> None: ...


def ask_until_read(
    view: Asker, read: Reading, then: Callable[[Roster, Choices], object], choices: Choices = NO_CHOICES
) -> None:
    """Read an import, asking the GM whatever is unclear. Raises if no answer would help."""
    try:
        roster = read(choices)
    except Unclear as unclear:
        answers = unclear.answers
        view.ask(
            Question(
                unclear.question,
                lambda word: ask_until_read(view, read, then, answers[word](choices)),
                words(list(answers)),
            )
        )
    except BadRows as error:
        if not error.good:
            raise
        problems = error.problems
        skip = (
            f"Take the other {error.good:,}",
            lambda: ask_until_read(view, read, then, replace(choices, skip_bad=True)),
        )
        view.ask(
            Reader(
                "Some rows can't be read",
                lambda width: [row for one in problems for row in wrapped([Span(one)], width, 2)],
                extra={"enter": skip},
            )
        )
    else:
        then(roster, choices)


def ask_for_a_column(
    view: Asker, game: GameData, roster: Roster, named: Callable[[str, str], object]
) -> None:
    """Ask which unused column to read, and which field it holds."""
    fields = {field.name: field for field in import_fields(game).values()}.values()

    def ask_what(heading: str) -> None:
        options = [Option(field.title, field.name, field.help) for field in fields]
        view.ask(
            Question(
                f"{heading} holds",
                partial(named, heading),
                narrowing(options),
                page_title="What is in that column?",
            )
        )

    view.ask(Question("Which column", ask_what, words(roster.unused_columns)))
