"""Going into a campaign's fight, settling it, and making a campaign of a lone fight."""

from pathlib import Path

from affray.rules.errors import AffrayError
from affray.rules.history.chapters import settled_fights
from affray.rules.model.command import Prepared
from affray.rules.party.spoils import lying_here
from affray.rules.text import listed
from affray.saves.content.document import TITLE
from affray.saves.content.encounter import encounter_text
from affray.saves.disk.paths import fights_folder_of
from affray.saves.sessions.campaigns import campaign_in_a_fight, side_of, unused_campaign_path
from affray.saves.sessions.listing import Listed, fights_in
from affray.saves.sessions.opening import new_encounter, open_campaign, open_session
from affray.tui.reports.campaign import party_lines
from affray.tui.screen.drawing.rows import Span
from affray.tui.screen.play.controller import Controller
from affray.tui.screen.play.files.sessions import once_saved, switch
from affray.tui.screen.play.flows.gear import share_out
from affray.tui.screen.prompts.fights import fight_picker
from affray.tui.screen.prompts.lines import file_line
from affray.tui.screen.prompts.pages import Reader
from affray.tui.screen.prompts.question import Question
from affray.tui.screen.prompts.settling import SettlingPage, Then


def _encounters(view: Controller) -> list[Listed]:
    """Those beside the campaign. One with the title of a settled fight is marked as fought."""
    path, fought = view.session.path, {fight.title for fight in settled_fights(view.session.history)}
    found = fights_in((path.parent, fights_folder_of(path), path.parent / "fights"), view.state.rules.game)
    return [one._replace(progress="fought") if one.title in fought else one for one in found]


def next_fight(view: Controller) -> None:
    """Ask which fight to go into, or to prepare."""

    def go_into(path: Path) -> None:
        view.submit(f"fight {path}")

    def go_into_a_new_one(title: str) -> None:
        title = TITLE.read(title or "A new fight")
        view.submit(f"fight {title}", encounter=Prepared(title))

    others = {
        "A new fight": lambda: view.ask(Question("Its title", go_into_a_new_one)),
        "One from another folder": lambda: view.ask(file_line("Encounter", go_into, (".toml",))),
        "Prepare one for later": lambda: _prepare(view),
    }
    view.ask(fight_picker("Next fight", _encounters(view), go_into, others))


def _prepare(view: Controller) -> None:
    def open_it(path: Path) -> None:
        switch(view, open_session(path))

    def open_a_new_one(title: str) -> None:
        title, rules = TITLE.read(title or "A new fight"), view.state.rules
        text = encounter_text(title, rules.game, (), rules=rules)
        open_it(new_encounter(title, rules.game, text, fights_folder_of(view.session.path)))

    waiting = (one for one in _encounters(view) if one.progress == "prepared")
    others = {"A new fight": lambda: view.ask(Question("Its title", open_a_new_one))}
    view.ask(fight_picker("Prepare", waiting, open_it, others))


def settle(view: Controller) -> None:
    """Show the settlement of a campaign's fight, and then offer what was found."""
    if not view.state.campaign:
        raise AffrayError(f"This fight is in no campaign. {view.keys['campaign'] or 'The help'} begins one.")

    def accept(line: str, then: Then) -> None:
        def go_on() -> None:
            if then == "rest":
                view.submit("rest 1")
            elif then == "next":
                next_fight(view)
            elif lying_here(view.state.rules, view.session.campaign):
                share_out(view)

        view.submit(line, then=go_on)

    view.ask(SettlingPage(view.session, accept))


def settle_if_over(view: Controller) -> None:
    """A stray Enter in the middle of a fight opens no prompt."""
    if view.state.is_fight_over():
        return settle(view)
    anyway = f" {view.keys['campaign']} s settles it as it stands." if view.state.campaign else ""
    if not view.state.round:
        raise AffrayError(f"The fight has not started. {view.keys['next']} starts it.{anyway}")
    raise AffrayError(f"The fight is not over. {view.keys['next']} goes on.{anyway}")


def _begin_a_campaign(view: Controller) -> None:
    side = view.state.rules.options["players_side"]
    party = side_of(view.state, side)

    def begin(title: str) -> None:
        title = TITLE.read(title or "Our campaign")
        path = unused_campaign_path(view.session.path.parent, title)
        campaign_in_a_fight(path, title, view.session, side)
        news = f"This is now a fight of {title}. At its end, {view.keys['settle']} settles it."
        switch(view, open_campaign(path), lambda campaign: campaign.say(news, "good"))

    hint = f"With {listed(one.name for one in party)}."
    once_saved(view, lambda: view.ask(Question("Call the campaign", begin, hint=hint)))


def to_campaign(view: Controller) -> None:
    """Show the party of this fight's campaign, go back to the one that it is prepared for, or begin one."""
    state, latest = view.state, view.host.memory.campaign
    if state.campaign:
        lines = party_lines(view.session.heading.title, state)
        as_it_stands = ("Settle the fight as it stands", lambda: settle(view))
        view.ask(Reader("The party", lambda _: [[Span(line)] for line in lines], extra={"s": as_it_stands}))
    elif latest and not (state.round or any(map(state.rules.is_players, state.sides()))):
        once_saved(view, lambda: switch(view, open_campaign(Path(latest.path))))
    else:
        _begin_a_campaign(view)
