"""Leaving a session for another, or moving it."""

from collections.abc import Callable
from pathlib import Path

from affray.rules.history.chapters import fight_began
from affray.saves.sessions.opening import open_session
from affray.saves.sessions.session import Session
from affray.tui.screen.play.controller import Controller
from affray.tui.screen.prompts.lines import file_line


def switch(view: Controller, session: Session, then: Callable[[Controller], object] | None = None) -> None:
    """Close this session's view, and play another session."""
    view.close()
    view.host.play(session, then)


def once_saved(view: Controller, then: Callable[[], object]) -> None:
    """Save and then call `then`. If the save fails, ask the GM first."""
    view.save()
    if view.save_failure:
        choices = {"save elsewhere": lambda: save_elsewhere(view), "leave anyway": then}
        view.choose(
            f"This {'campaign' if view.state.campaign else 'fight'} is not saved",
            "Leaving tries a rescue copy in Affray's own folder.",
            choices,
        )
    else:
        then()


def _start_afresh(view: Controller) -> None:
    view.session.close()  # its next save takes the lock again, should the encounter not load
    switch(view, open_session(view.session.path, fresh=True))


def offer_fresh_start(view: Controller) -> None:
    """If the encounter's files have changed, ask whether to resume or start afresh."""
    changed = view.session.stale
    if changed:
        choices = {"resume": lambda: None, "start afresh": lambda: _start_afresh(view)}
        view.choose("Go on", f"{changed} Starting afresh keeps a copy.", choices)


def restart(view: Controller) -> None:
    """Ask whether to start the fight afresh."""

    def undo_the_fight() -> None:
        before = view.state
        view.session.undo_to(fight_began(before))
        view.follow(before, ())
        view.save()

    if view.state.campaign:
        return view.choose(
            "This fight",
            "Starting afresh undoes its steps.",
            {"go on": lambda: None, "start afresh": undo_the_fight},
        )
    choices = {"go on": lambda: None, "start afresh": lambda: _start_afresh(view)}
    return once_saved(view, lambda: view.choose("This fight", "Starting afresh keeps a copy.", choices))


def save_elsewhere(view: Controller) -> None:
    """Ask for a new path, and save the session there from now on."""

    def accept(path: Path) -> None:
        view.session.save_as(path)
        view.save()
        view.say(f"Now saving to {view.session.path}", "good")

    view.ask(file_line("Save the session as", accept, (".toml",), usual_name=view.session.path.name))


def start_screen(view: Controller) -> None:
    """Save the session, and go to the start screen."""

    def leave() -> None:
        view.close()
        view.host.show_start()

    once_saved(view, leave)
