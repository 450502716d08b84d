"""Who is in the game and who is out of it: fled, captured, dead, away or back."""

from collections.abc import Callable
from functools import partial

from affray.rules.combat.traits import is_absent
from affray.rules.model.combatant import STATUSES, Combatant
from affray.tui.screen.play.controller import Controller
from affray.tui.screen.play.flows.overrules import set_fields
from affray.tui.screen.play.flows.targets import names_label
from affray.tui.screen.prompts.question import Option, Question, narrowing


def _bring_back(view: Controller, subjects: list[Combatant]) -> None:
    """Those who have no hit points need some."""
    if all(one.hp for one in subjects):
        return set_fields(view, subjects, status="active")
    fallen = [one for one in subjects if not one.hp]
    others = [one for one in subjects if one.hp and one.status != "active"]

    def accept(text: str) -> None:
        set_fields(view, fallen, hp=text or 1, status="active")
        if others:
            set_fields(view, others, status="active")

    label = f"{names_label(fallen)} back, with {view.state.rules.game.hp_word}"
    return view.ask(Question(label, accept, hint="Enter alone gives them 1."))


def _flight_of_the_party(view: Controller) -> list[Option]:
    party = [one for one in view.state.combatants.values() if view.state.rules.is_players(one.side)]
    able = [one for one in party if one.status == "active" and not one.helpless()]
    if not able or view.state.between_fights:
        return []
    left = [one for one in party if one not in able and one.status in ("active", "down")]
    detail = f"That leaves {names_label(left)} behind." if left else ""
    return [Option("the party flees", partial(set_fields, view, able, status="fled"), detail)]


def status(view: Controller) -> None:
    """Ask what has become of the selected or marked combatants. The likeliest answer comes first."""
    subjects = view.subjects()
    bring_back = partial(_bring_back, view, subjects)
    answers: dict[str, Callable[[], object]] = {}
    if is_absent(subjects[0]):
        answers["back at the table"] = partial(set_fields, view, subjects, absent=False)
    if subjects[0].status != "active":
        answers["active"] = bring_back
    if view.state.between_fights and not is_absent(subjects[0]):
        answers["away"] = partial(set_fields, view, subjects, absent=True)
    for word in ("fled", "surrendered", "captured", *STATUSES):
        answers[word] = bring_back if word == "active" else partial(set_fields, view, subjects, status=word)
    options = [Option(word, answer) for word, answer in answers.items()]
    options[1:1] = _flight_of_the_party(view)
    view.ask(Question(f"Mark {names_label(subjects)} as", lambda answer: answer(), narrowing(options)))
