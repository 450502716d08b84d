"""Writing a recap, an encounter or a library entry from the fight."""

import os
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from affray.rules.combat.entries import NAME, entry_of, template_of
from affray.rules.combat.power_points import power_entry
from affray.rules.combat.traits import powers_of
from affray.rules.errors import AffrayError
from affray.rules.history.playback import playback_for
from affray.rules.model.combatant import changed
from affray.rules.model.powers import Power
from affray.rules.text import printable
from affray.saves.content.encounter import encounter_text
from affray.saves.disk import atomic, folders
from affray.saves.disk.paths import is_campaign, stem_of
from affray.saves.journal.header import is_session
from affray.tui.reports.recap import recap_lines
from affray.tui.screen.play.controller import Controller
from affray.tui.screen.play.files.sessions import save_elsewhere
from affray.tui.screen.prompts.lines import file_line
from affray.tui.screen.prompts.question import Option, Question, narrowing

_EXPORT_FORMS = [
    Option(("Markdown" if markdown else "text") + (" for players" if players else ""), (markdown, players))
    for players in (False, True)
    for markdown in (True, False)
]


def path_beside_session(view: Controller, name: str = "") -> str:
    """Write a path in the session's folder as briefly as possible."""
    folder = view.session.path.parent
    with suppress(OSError):  # the working folder may have been deleted
        if folder == Path.cwd():
            return name
    return f"{folder}{os.sep}{name}"


def write_file(view: Controller, path: Path, text: str) -> None:
    """Write a file, asking before it replaces one. A session or a campaign is never replaced."""

    def write(overwrite: bool) -> None:
        atomic.write_new(path, text, overwrite)
        view.library.reload()
        view.say(f"Wrote {path}", "good")

    if is_session(path) or is_campaign(path):
        raise AffrayError(
            f"{path.name} is a {'session' if is_session(path) else 'campaign'}'s name. Choose another."
        )
    if atomic.exists(path):
        view.choose(f"{path.name} exists", "", {"keep it": lambda: None, "replace it": lambda: write(True)})
    else:
        write(False)


def shelve_power(view: Controller, power: Power) -> None:
    """Save a power to the GM's library, in a file of its own."""
    game = view.state.rules.game
    name = f"{game.id}-power-{folders.file_stem(power.name)}.toml"
    write_file(
        view, folders.library_folder() / name, encounter_text("your library", game, (), powers=[power])
    )


def ask_to_export(view: Controller, label: str, stem: str, lines: Callable[[bool, bool], list[str]]) -> None:
    """Ask for a form and a file, and write `lines(markdown, for_players)` there."""

    def ask_where(form: tuple[bool, bool]) -> None:
        markdown, players = form
        name = f"{stem}{'-players' if players else ''}.{'md' if markdown else 'txt'}"
        text = "".join(printable(line) + "\n" for line in lines(markdown, players))
        view.ask(
            file_line(
                "Export to",
                lambda path: write_file(view, path, text),
                (".md", ".txt"),
                path_beside_session(view, name),
                name,
            )
        )

    view.ask(Question(label, ask_where, narrowing(_EXPORT_FORMS)))


def export(view: Controller) -> None:
    """Ask how and where to write the recap."""

    def lines(markdown: bool, players: bool) -> list[str]:
        return recap_lines(view.session.heading.title, playback_for(view.session.history, players), markdown)

    if view.state.campaign:
        stem = folders.file_stem(view.state.fight_title(""))
    else:
        stem = stem_of(view.session.path)
    ask_to_export(view, "Recap as", stem, lines)


def _save_encounter(view: Controller) -> None:
    """Ask where to save the present roster as an encounter file."""
    state = view.state
    title = view.state.fight_title(view.session.heading.title)
    text = encounter_text(
        title,
        state.rules.game,
        (entry_of(one) | power_entry(state.rules, one) for one in state.combatants.values()),
        rules=state.rules,
    )

    def accept(path: Path) -> None:
        write_file(view, path if path.suffix == ".toml" else path.parent / f"{path.name}.toml", text)

    view.ask(
        file_line(
            "Save the roster as it stands to",
            accept,
            (".toml",),
            path_beside_session(view),
            folders.file_stem(title),
        )
    )


def _shelve(view: Controller) -> None:
    """Ask what to save to the GM's library, and save it."""
    state = view.state
    chosen = view.chosen()
    side = [one for one in state.combatants.values() if one.side == chosen.side and one.status != "dead"]

    def write(title: str, party: bool) -> None:
        title = NAME.read(title)
        if party:
            members = [(one, one.name) for one in (view.subjects() if view.marked else side)]
        else:
            members = [(chosen, title)]
        entries = [template_of(one if party else changed(one, kind=title), name) for one, name in members]
        powers = {power: None for entry in entries for power in powers_of(state.rules, entry)}
        text = encounter_text(
            title if party else "your library", state.rules.game, entries, party, powers=powers
        )
        write_file(
            view, folders.library_folder() / f"{state.rules.game.id}-{folders.file_stem(title)}.toml", text
        )

    def ask_name(party: bool) -> None:
        view.ask(Question("Call it", lambda title: write(title, party), text="" if party else chosen.kind))

    options = [
        Option(chosen.name, partial(ask_name, False)),
        Option(f"{'the marked' if view.marked else chosen.side}, as a party", partial(ask_name, True)),
    ]
    own = (
        one
        for one in state.rules.powers.values()
        if one.origin == "house" and one not in view.library.powers()
    )
    options += [Option(power.name, partial(shelve_power, view, power)) for power in own]
    view.ask(Question("Save to the library", lambda save: save(), narrowing(options)))


def save_a_copy(view: Controller) -> None:
    """Ask what to save, and where."""
    choices: dict[str, Callable[[], object]] = {
        "as an encounter": lambda: _save_encounter(view),
        "to the library": lambda: _shelve(view),
        "elsewhere from now on": lambda: save_elsewhere(view),
    }
    if view.save_failure:
        choices = dict(reversed(choices.items()))
    view.choose("Save", "" if view.save_failure else "The game itself is saved after every step.", choices)
