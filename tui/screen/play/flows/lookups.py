"""Pages that only show things: details, the signs and the rules."""

from collections.abc import Callable

from affray.rules.log.narration import STAND_IN_LEGEND
from affray.tui.reports.rules import rules_lines
from affray.tui.screen.drawing.rows import Row, Span, wrapped
from affray.tui.screen.panes.card import card_rows
from affray.tui.screen.play.controller import Controller
from affray.tui.screen.play.flows import gear, overrules
from affray.tui.screen.prompts.pages import Reader
from affray.tui.screen.prompts.sharing_out import IDENTIFY_KEY


def details(view: Controller) -> None:
    """Show the selected combatant's card as a page."""
    one = view.chosen()
    extra: dict[str, tuple[str, Callable[[], object]]] = {
        view.keys["set"]: ("Edit", lambda: overrules.edit(view))
    }
    names = gear.unidentified_names(view, one)
    if names:
        label = f"Identify {names[0]}" if len(names) == 1 else "Identify"
        extra[IDENTIFY_KEY] = (label, lambda: gear.identify_held(view, one, lambda: details(view)))
    view.ask(Reader(one.name, lambda width: card_rows(view.state, one, width), extra=extra))


def signs(view: Controller) -> None:
    """Show what the roster's signs mean."""
    meanings = {
        "▸": "has the turn, and is the one who attacks or uses a power",
        "▹": "acts out of turn",
        "▌": "is selected, and is the one who takes damage, healing, effects and edits",
        "+": "is marked; the marked take those in place of the selected",
        "×": "is out of the fight",
        "●": "is a coming turn with a check for wanderers, or a rest",
        "■": "is a coming turn that a light or a spell lasts through",
        "*": "marks a chance that leaves out something that could change it, which the odds name",
    }
    rows = [[Span(sign, "key"), Span(f" {meaning}.")] for sign, meaning in meanings.items()]
    rows.append([Span(STAND_IN_LEGEND)])
    label = "Show only the figures in the log" if view.log.labels else "Name each term in the log"

    def content(width: int) -> list[Row]:
        return [line for row in rows for line in wrapped(row, width, 2)]

    def switch_terms() -> None:
        view.log.labels = not view.log.labels

    view.ask(Reader("Signs", content, extra={"w": (label, switch_terms)}))


def rules(view: Controller) -> None:
    """Show the options and tables in force."""
    book = view.state.rules

    def content(width: int) -> list[Row]:
        return [[Span(text, style)] for text, style in rules_lines(book, width, for_files=False)]

    note = "Enter changes an option. To change a table, see House rules in the manual."
    change = ("Change options", lambda: overrules.options(view))
    view.ask(Reader(f"Rules in force: {book.game.title}", content, note, {"enter": change}))
