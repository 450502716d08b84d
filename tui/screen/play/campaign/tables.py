"""Finding a table and rolling on it, by prompts."""

from functools import partial

from affray.rules.errors import AffrayError
from affray.rules.model.dungeon.roll_tables import RollTable
from affray.rules.model.fields import Field
from affray.rules.rolling.finding import Tables
from affray.rules.syntax.builder import line_of
from affray.rules.text import plural
from affray.rules.verbs.table import COLUMN, MOD
from affray.saves.content.library import name_note_folder
from affray.saves.disk.paths import with_home
from affray.saves.readers.note_folder import NoteFolder
from affray.tui.screen.play.controller import Controller
from affray.tui.screen.play.flows.gear import offering_new_finds
from affray.tui.screen.prompts.editor import Input, filled
from affray.tui.screen.prompts.question import Option, Question, narrowing

_ROLL = Field("roll", "text", "leave it empty for Affray to roll", label="your roll")
_NEXT = Field("next", "text", "one for each table that it leads to, such as 3,15", label="next rolls")


def roll_on_a_table(view: Controller) -> None:
    """Ask for a table by a part of its name, and for its column if it has several."""
    state, dungeon, problems = view.state, view.session.dungeon, list[str]()
    inputs = [Input(_ROLL), Input(_NEXT), Input(MOD)]

    def roll(table: RollTable) -> None:
        column = {COLUMN.name: table.column} if table.column else {}
        view.submit(line_of("table", table.name, args=column | filled(inputs)), then=offering_new_finds(view))

    def picked(name: str) -> None:
        table = Tables(state.rules, dungeon.tables(state, [], [name])).typed(name)
        if table.columns:
            options = [Option("the whole row", table)] if table.rows else []
            options += [Option(column.column, column) for column in table.columns]
            view.ask(Question("Column", roll, narrowing(options), choices=inputs, page_title=table.name))
        else:
            roll(table)

    def wander() -> None:
        typed = {"row" if name == _ROLL.name else name: value for name, value in filled(inputs).items()}
        if MOD.name in typed:
            raise AffrayError("A roll for wanderers takes no modifier. Pick their table by its name.")
        view.submit(line_of("wander", args=typed))

    places = dungeon.table_names(state, problems)
    options = [
        Option("Wanderers, as after a check", wander),
        *(Option(name, partial(picked, name), place) for name, place in places.items()),
        Option("Add a folder of notes", partial(_name_a_folder, view), "such as an Obsidian vault"),
    ]
    offer, hint = narrowing(options, details_too=True), " ".join(problems[:2])
    view.ask(Question("Roll on", lambda act: act(), offer, choices=inputs, hint=hint, page_title="Tables"))


def _name_a_folder(view: Controller) -> None:
    """Ask for a folder of notes, and name it in the library."""

    def accept(text: str) -> None:
        if not text:
            raise AffrayError("Type the folder's path, or drag the folder in.")
        folder = NoteFolder(with_home(text.strip("'\"")).absolute())
        count = sum(map(len, folder.table_names([]).values()))
        name_note_folder(folder.path)
        view.library.reload()
        view.say(f"Your library now names that folder, which has {plural(count, 'table')}.")

    hint = "Its notes are read where they are, and never changed. An Obsidian vault will do."
    view.ask(Question("Folder of notes", accept, hint=hint))
