"""Choosing whom the next key is about."""

from collections.abc import Callable

from affray.tui.screen.play.controller import Controller
from affray.tui.screen.play.flows.targets import option_for
from affray.tui.screen.prompts.question import Question, narrowing


def _pick_anyone(view: Controller, label: str, accept: Callable[[int], None]) -> None:
    order = view.state.order
    start = order.index(view.chosen().id)
    options = [option_for(view.state.combatants[who], who) for who in order[start:] + order[:start]]
    view.ask(Question(label, accept, narrowing(options)))


def find(view: Controller) -> None:
    """Ask for a name, and select that combatant."""

    def select(who: int) -> None:
        view.selected = who

    _pick_anyone(view, "Find", select)


def act_out_of_turn(view: Controller) -> None:
    """Ask who acts, without passing the turn."""

    def hand_over(who: int) -> None:
        view.selected = who
        view.out_of_turn = 0 if who == view.state.turn else who

    _pick_anyone(view, "Who acts", hand_over)


def _count_marks(view: Controller) -> None:
    if view.marked:
        view.say(
            f"{len(view.marked)} marked. Damage, heal, effect and the rest now apply to them; esc clears."
        )
    else:
        view.say("")


def mark(view: Controller) -> None:
    """Mark or unmark the selected combatant, and move down."""
    view.marked ^= {view.chosen().id}
    view.move(1)
    _count_marks(view)


def mark_group(view: Controller) -> None:
    """Mark the selected combatant's kind. A second press marks their side, and a third nobody."""
    chosen = view.chosen()
    side = [one for one in view.state.combatants.values() if one.side == chosen.side and one.status != "dead"]
    kind = {one.id for one in side if one.kind == chosen.kind}
    wider = (
        ids for ids in (kind if len(kind) > 1 else set(), {one.id for one in side}) if not ids <= view.marked
    )
    more = next(wider, None)
    view.marked = view.marked | more if more else set()
    _count_marks(view)
