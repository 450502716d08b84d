"""Bringing in a list, or stat lines that were pasted."""

from collections.abc import Callable, Mapping
from functools import cache, partial
from pathlib import Path

from msgspec.structs import replace

from affray.rules.errors import AffrayError
from affray.rules.game import game_of
from affray.rules.syntax.builder import line_of
from affray.saves.readers.importer import SUFFIXES, read_import, read_text
from affray.saves.readers.stat_lines.creature import Creature
from affray.saves.readers.stat_lines.imported import Choices, Roster
from affray.saves.readers.stat_lines.prose.blocks import holds_stat_lines
from affray.tui.screen.play.controller import Controller
from affray.tui.screen.play.files.exports import path_beside_session, write_file
from affray.tui.screen.prompts.import_preview import correction_form, understood_rows
from affray.tui.screen.prompts.importing import Reading, ask_for_a_column, ask_until_read
from affray.tui.screen.prompts.lines import file_line
from affray.tui.screen.prompts.pages import Reader
from affray.tui.screen.prompts.question import Option, Question, narrowing


def _correct(view: Controller, read: Reading, roster: Roster, choices: Choices) -> None:
    def ask_for(creature: Creature) -> None:
        def accept(changed: Mapping[str, str]) -> None:
            own = {**choices.corrections.get(creature.number, {}), **changed}
            corrected = replace(choices, corrections={**choices.corrections, creature.number: own})
            again = read(corrected)
            if len(again.creatures) < len(roster.creatures):  # it would be skipped with the other bad rows
                raise AffrayError(warning for warning in again.warnings if warning not in roster.warnings)
            _preview(view, read, again, corrected)

        view.ask(correction_form(view.state.rules, creature, not roster.is_a_list, accept))

    if len(roster.creatures) == 1:
        ask_for(roster.creatures[0])
    else:
        view.ask(Question("Correct", ask_for, narrowing([Option(one.name, one) for one in roster.creatures])))


def _preview(view: Controller, read: Reading, roster: Roster, choices: Choices) -> None:
    game = game_of(view.state.rules)

    def add() -> None:
        view.submit(line_of("add", roster.title), entries=roster.entries)
        view.say(" ".join(roster.warnings[:3]))

    def read_again(changed: Choices) -> None:
        ask_until_read(view, read, partial(_preview, view, read), changed)

    def name_column(heading: str, field: str) -> None:
        read_again(replace(choices, columns={**choices.columns, heading: field}))

    extra: dict[str, tuple[str, Callable[[], object]]] = {
        "enter": ("Add", add),
        "e": ("Correct", lambda: _correct(view, read, roster, choices)),
    }
    if any(creature.known_as for creature in roster.creatures):
        label = "Build on it" if choices.as_printed else "As printed"
        extra["b"] = (label, lambda: read_again(replace(choices, as_printed=not choices.as_printed)))
    if roster.unused_columns:
        extra["c"] = ("Use a column", lambda: ask_for_a_column(view, game, roster, name_column))
    extra["l"] = (
        "To library",
        lambda: write_file(view, roster.library_file(), roster.as_encounter(game)),
    )
    view.ask(Reader("What was understood", cache(partial(understood_rows, game, roster)), extra=extra))


def _bring_in(view: Controller, read: Reading) -> None:
    ask_until_read(view, read, partial(_preview, view, read))


def from_file(view: Controller) -> None:
    """Ask for a file, and import its combatants."""

    def accept(path: Path) -> None:
        _bring_in(view, partial(read_import, path, view.state.rules))

    view.ask(file_line("Import", accept, SUFFIXES, path_beside_session(view)))


def is_more_than_a_name(text: str) -> bool:
    """Whether the text has several lines, or holds a stat line."""
    return "\n" in text.strip().replace("\r", "\n") or holds_stat_lines(text)


def from_text(view: Controller, text: str) -> None:
    """Import the combatants in pasted text."""

    def read(choices: Choices) -> Roster:
        roster = read_text(text, view.state.rules, "Pasted", choices)
        return replace(roster, title=roster.creatures[0].name)

    _bring_in(view, read)
