"""Leaving a session for another, or moving it."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from affray.rules.combat.entries import NAME
from affray.rules.errors import AffrayError
from affray.saves.disk import folders
from affray.saves.disk.atomic import real_path
from affray.saves.encounters.encounter import encounter_text
from affray.saves.sessions.opening import new_encounter, open_session, session_path
from affray.saves.sessions.session import Session
from affray.tui.screen.play.controller import Controller
from affray.tui.screen.play.files.exports import beside
from affray.tui.screen.prompts.lines import file_line
from affray.tui.screen.prompts.question import Question, words


def switch(view: Controller, session: Session, then: Callable[[Controller], object] | None = None) -> None:
    view.close()
    view.host.play(session, then)


def once_saved(view: Controller, then: Callable[[], object]) -> None:
    """Leave the fight, but not by accident while it is only in memory."""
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
    if changed := view.session.stale:
        choices = {"resume": lambda: None, "start afresh": lambda: _start_afresh(view)}
        view.choose("Go on", f"{changed} Starting afresh keeps a copy.", choices)


def restart(view: Controller) -> None:
    choices = {"go on": lambda: None, "start afresh": lambda: _start_afresh(view)}
    once_saved(view, lambda: view.choose("This fight", "Starting afresh keeps a copy.", choices))


def save_elsewhere(view: Controller) -> None:
    def accept(path: Path) -> None:
        campaign = view.campaign
        view.session.save_as(path)
        if campaign:
            from affray.saves.campaign.opening import open_campaign

            with open_campaign(campaign) as its_campaign:
                its_campaign.adopt(view.session)
        view.save()
        view.say(f"Now saving to {view.session.path}", "good")

    view.ask(file_line("Save the session as", accept, (".toml",), usual_name=view.session.path.name))


def carry_on(view: Controller) -> None:
    from affray.saves.campaign.carry import carry, is_under_way
    from affray.saves.campaign.listing import fights_in
    from affray.tui.screen.prompts.fights import fight_picker

    state = view.state
    sides = sorted(state.sides(), key=lambda side: not state.rules.is_players(side))

    def into(side: str, path: Path) -> None:
        if real_path(session_path(path)) == real_path(view.session.path):
            raise AffrayError("That is this fight's own encounter. Choose another.")
        if is_under_way(path):
            choices = {
                "leave it": lambda: None,
                "start it again": lambda: switch(view, carry(state, side, path)),
            }
            view.choose("That fight is under way", "Starting it again keeps a copy.", choices)
        else:
            switch(view, carry(state, side, path))

    def into_new(side: str, title: str) -> None:
        title = NAME.read(title)
        into(
            side,
            new_encounter(
                title, state.rules.game, encounter_text(title, state.rules.game, (), rules=state.rules)
            ),
        )

    def pick(side: str) -> None:
        fights = fights_in((view.session.path.parent, folders.fights_folder()), state.rules.game)
        others = (one for one in fights if session_path(one.path) != view.session.path)
        view.ask(fight_picker("Into", others, partial(into, side)))

    def ask_where(side: str) -> None:
        by_file = file_line("Encounter", lambda path: into(side, path), (".toml",), beside(view))
        by_title = Question("Its title", lambda title: into_new(side, title))
        choices = {
            "a new fight": lambda: view.ask(by_title),
            "an encounter file": lambda: view.ask(by_file),
            "a prepared fight": lambda: pick(side),
        }
        view.choose(f"Carry {side} into", "Wounds, deaths and open-ended effects go with them.", choices)

    once_saved(view, lambda: view.ask(Question("Carry which side", ask_where, words(sides))))


def start_screen(view: Controller) -> None:
    def leave() -> None:
        view.close()
        view.host.show_start()

    once_saved(view, leave)
