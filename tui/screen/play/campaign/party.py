"""Time, rest, experience, treasure and the chronicle."""

from functools import cache

from affray.rules.campaign.rest import days_to_heal
from affray.rules.errors import AffrayError
from affray.rules.history.chapters import evening_began
from affray.rules.history.chronicle import chronicle_of
from affray.rules.syntax.builder import line_of
from affray.rules.text import plural
from affray.rules.verbs.campaign import AWARD
from affray.saves.disk import folders
from affray.tui.reports.campaign import chronicle_lines
from affray.tui.screen.drawing.rows import Row, Span, wrapped
from affray.tui.screen.play.controller import Controller
from affray.tui.screen.play.files.exports import ask_to_export
from affray.tui.screen.play.flows.targets import names_label
from affray.tui.screen.prompts.pages import Reader
from affray.tui.screen.prompts.question import Option, Question


def wait_longer(view: Controller) -> None:
    hint = "A number of turns, or such as 2 hours, dawn or until 14:00. Enter alone waits an hour."
    view.ask(Question("Wait", lambda text: view.submit(line_of("wait", text or "1 hour")), hint=hint))


def rest(view: Controller) -> None:
    """Ask how long the party rests: a day, until all are whole, or as long as is typed."""
    whole = days_to_heal(view.state)
    usual = [Option("1 day", 1)]
    if whole > 1:
        usual.append(Option(f"{plural(whole, 'day')}, until all are whole", whole))

    def offer(typed: str) -> list[Option]:
        return [Option(typed, typed)] if typed.strip() else usual

    hint = "Or type a number of days."
    view.ask(Question("Rest", lambda length: view.submit(line_of("rest", length)), offer, hint=hint))


def award(view: Controller) -> None:
    """Ask for experience to share out, or to give to each of the marked."""
    marked = view.subjects() if view.marked else []

    def accept(text: str) -> None:
        view.submit(line_of("award", AWARD.read(text), *([marked] if marked else [])), then=view.unmark)

    label = f"Experience for each of {names_label(marked)}" if marked else "Experience to share out"
    view.ask(Question(label, accept, hint="" if marked else "Those who are here divide it by their shares."))


def last_time(view: Controller) -> None:
    """The chronicle since the start of the evening on which the campaign was last played."""
    if not view.state.campaign:
        raise AffrayError("This fight is in no campaign.")
    history = view.session.history
    began = evening_began(history, min(view.opened_at, history.position))
    entries = chronicle_of(history, False, began)

    def rows(width: int) -> list[Row]:
        lines: list[Row] = []
        for entry in entries:
            lines += [[], [Span(entry.heading, "bold")]]
            lines += [row for line in entry.lines for row in wrapped([Span(line)], width, 2)]
        return lines[1:] or [[Span("Nothing has happened that the chronicle tells of.")]]

    view.ask(Reader("Last time", cache(rows), extra={"enter": ("Replay it", lambda: _replay(view, began))}))


def _replay(view: Controller, position: int) -> None:
    view.ask(None)
    view.host.show_replay(position)


def export_chronicle(view: Controller) -> None:
    """Ask how and where to write the chronicle."""
    title = view.session.heading.title

    def lines(markdown: bool, players: bool) -> list[str]:
        return chronicle_lines(title, view.session.history, markdown, players)

    ask_to_export(view, "Chronicle as", folders.file_stem(title), lines)
