"""Whatever the fight view does with files, and leaving it."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from affray.rules.entries import NAME, entry_of, template_of
from affray.rules.errors import AffrayError
from affray.rules.rulebook import Rulebook
from affray.rules.text import quote
from affray.saves import home, storage
from affray.saves.encounter import encounter_text
from affray.saves.opening import new_encounter, open_session, stale_warning
from affray.saves.session import Session
from affray.saves.session_file import is_session
from affray.tui.reports.recap import recap_lines
from affray.tui.screen.prompts.lines import file_line
from affray.tui.screen.prompts.question import Option, Question, narrowing, words

if TYPE_CHECKING:
    from affray.tui.screen.views.fight import FightView


def _beside(view: "FightView", name: str = "") -> str:
    """A path in the session's folder, as short as it can be written."""
    folder = view.session.path.parent.absolute()
    return name if folder == Path.cwd() else f"{folder}{os.sep}{name}"


def _choose(view: "FightView", label: str, hint: str, choices: dict[str, Callable[[], object]]) -> None:
    view.ask(Question(label, lambda word: choices[word](), words(list(choices)), hint=hint))


def _write(view: "FightView", path: Path, text: str) -> None:
    def write(overwrite: bool) -> None:
        storage.write_new(path, text, overwrite)
        view.session.library.reload()
        view.say(f"Wrote {path}", "good")

    if is_session(path):
        raise AffrayError(f"{path.name} is a session's name. Choose another.")
    if storage.exists(path):
        _choose(view, f"{path.name} exists", "", {"keep it": lambda: None, "replace it": lambda: write(True)})
    else:
        write(False)


def _switch(view: "FightView", session: Session) -> None:
    view.close()
    view.host.show(type(view)(view.host, session))


def once_saved(view: "FightView", then: Callable[[], object]) -> None:
    """Leave the fight, but not by accident while it is only in memory."""
    view.save()
    if view.save_failure:
        choices = {"save elsewhere": lambda: save_elsewhere(view), "leave anyway": then}
        _choose(
            view, "This fight is not saved", "Leaving tries a rescue copy in Affray's own folder.", choices
        )
    else:
        then()


def offer_fresh_start(view: "FightView") -> None:
    session = view.session
    if not (changed := stale_warning(session.path, session.heading)):
        return

    def afresh() -> None:
        session.close()  # its next save takes the lock again, should the encounter not load
        _switch(view, open_session(session.path, fresh=True))

    session.notices[:] = [notice for notice in session.notices if changed not in notice]
    _choose(
        view,
        "Resume",
        f"{changed} Starting afresh keeps a copy.",
        {"resume": lambda: None, "start afresh": afresh},
    )


def save_elsewhere(view: "FightView") -> None:
    def accept(path: Path) -> None:
        view.session.save_as(path / view.session.path.name if path.is_dir() else path)
        view.save()
        view.say(f"Now saving to {view.session.path}", "good")

    view.ask(file_line("Save the session as", accept, (".toml",)))


def export(view: "FightView") -> None:
    def ask_where(kind: tuple[bool, bool]) -> None:
        markdown, players = kind
        name = f"{storage.stem_of(view.session.path)}{'-players' * players}.{'md' if markdown else 'txt'}"
        story = type(view.story)(view.session.history, players)
        text = "\n".join(recap_lines(view.session.heading.title, story, markdown)) + "\n"
        view.ask(
            file_line(
                "Export to", lambda path: _write(view, path, text), (".md", ".txt"), _beside(view, name)
            )
        )

    options = [
        Option(("Markdown" if markdown else "text") + " for players" * players, (markdown, players))
        for players in (False, True)
        for markdown in (True, False)
    ]
    view.ask(Question("Recap as", ask_where, narrowing(options)))


def save_encounter(view: "FightView") -> None:
    state, title = view.state, view.session.heading.title
    text = encounter_text(title, state.rules, map(entry_of, state.combatants.values()))

    def accept(path: Path) -> None:
        _write(view, path if path.suffix == ".toml" else path.parent / f"{path.name}.toml", text)

    view.ask(file_line("Save the roster as it stands to", accept, (".toml",), _beside(view)))


def shelve(view: "FightView") -> None:
    state, chosen = view.state, view.chosen()
    side = [one for one in state.combatants.values() if one.side == chosen.side and one.status != "dead"]

    def write(title: str, party: bool) -> None:
        title = NAME.read(title)
        members = (
            [(one, one.name) for one in (view.subjects() if view.marked else side)]
            if party
            else [(chosen, title)]
        )
        entries = [template_of(one if party else replace(one, kind=title), name) for one, name in members]
        text = encounter_text(title if party else "your library", Rulebook(state.rules.game), entries, party)
        _write(view, home.library_folder() / f"{state.rules.game.id}-{home.file_stem(title)}.toml", text)

    def ask_name(party: bool) -> None:
        view.ask(Question("Call it", lambda title: write(title, party), text="" if party else chosen.kind))

    options = [
        Option(chosen.name, False),
        Option(f"{'the marked' if view.marked else chosen.side}, as a party", True),
    ]
    view.ask(Question("Save to the library", ask_name, narrowing(options)))


def import_roster(view: "FightView") -> None:
    from affray.saves.spreadsheet import SUFFIXES, Roster, read_spreadsheet

    def bring_in(roster: Roster) -> None:
        view.submit(f"add {quote(roster.title)}", entries=roster.entries)
        view.say(" ".join(roster.notes))

    def accept(path: Path) -> None:
        roster = read_spreadsheet(path, view.state.rules)
        shelf = home.library_folder() / f"{home.file_stem(roster.title)}.toml"
        text = encounter_text(roster.title, Rulebook(view.state.rules.game), roster.entries)
        choices = {"this fight": lambda: bring_in(roster), "the library": lambda: _write(view, shelf, text)}
        _choose(view, f"Add {len(roster.entries)} rows to", " ".join(roster.notes), dict(choices))

    view.ask(file_line("Import", accept, SUFFIXES, _beside(view)))


def carry_on(view: "FightView") -> None:
    from affray.saves.carry import carry

    state = view.state
    own = state.rules.options["players_side"]
    sides = sorted(dict.fromkeys(one.side for one in state.combatants.values()), key=lambda side: side != own)

    def into(side: str, path: Path) -> None:
        if storage.session_beside(path).absolute() == view.session.path.absolute():
            raise AffrayError("That is this fight's own encounter. Choose another.")
        _switch(view, carry(state, side, path))

    def into_new(side: str, title: str) -> None:
        title = NAME.read(title)
        into(side, new_encounter(title, state.rules.game, encounter_text(title, state.rules, ())))

    def ask_where(side: str) -> None:
        by_file = file_line("Encounter", lambda path: into(side, path), (".toml",), _beside(view))
        by_title = Question("Its title", lambda title: into_new(side, title))
        choices = {"a new fight": lambda: view.ask(by_title), "an encounter file": lambda: view.ask(by_file)}
        _choose(
            view, f"Carry {side} into", "Wounds, deaths and open-ended effects go with them.", dict(choices)
        )

    once_saved(view, lambda: view.ask(Question("Carry which side", ask_where, words(sides))))


def start_screen(view: "FightView") -> None:
    from affray.tui.screen.views.start import StartView

    def leave() -> None:
        view.close()
        view.host.show(StartView(view.host))

    once_saved(view, leave)
