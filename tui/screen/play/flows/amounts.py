"""Damage and healing in one prompt: the amount, and then a name if it isn't for the one selected."""

import re

from affray.rules.combat.action import Action
from affray.rules.model.combatant import Combatant
from affray.rules.syntax.builder import line_of
from affray.tui.screen.play.controller import Controller
from affray.tui.screen.play.flows.commands import begin, choice_inputs
from affray.tui.screen.play.flows.targets import option_for
from affray.tui.screen.prompts.editor import filled
from affray.tui.screen.prompts.question import Option, Question, narrowing


def _split(typed: str) -> tuple[str, str]:
    found = re.fullmatch(r"(.*?[0-9%]) +(?![dx×] ?[0-9%]|to [0-9])([^\W\d].*)", typed.strip(), re.I)
    return (found[1], found[2]) if found else (typed.strip(), "")


def ask_amount(view: Controller, action: Action) -> None:
    """Ask for an amount of damage or healing, and perhaps whom it is for."""
    state = view.state
    selected = view.chosen()
    inputs = choice_inputs(action)
    healing = action.verb == "heal"
    likeliest = sorted(
        state.combatants.values(),
        key=lambda one: (
            one is not selected,
            one.status == "dead",
            state.rules.is_players(one.side) != healing,
            healing and one.hp == one.max_hp,
        ),
    )
    named = narrowing([option_for(one) for one in likeliest])

    def accept(one: Combatant) -> None:
        amount = _split(question.editor.text)[0]
        action.slots[-1].field.read(amount)
        view.submit(line_of(action.verb, one, amount, args=filled(inputs)))

    def hint(option: Option | None) -> str:
        if option:
            whose = f"{option.label} has {option.value.hp} of {option.value.max_hp}. "
        else:
            whose = ""
        return f"{whose}Type points or dice, then a name for someone else."

    question = Question(
        action.title, accept, lambda typed: named(_split(typed)[1]), choices=inputs, hint=hint
    )
    view.ask(question)


def begin_amount(view: Controller, action: Action) -> None:
    """Ask for damage or healing: for the marked if there are any, or else for one combatant."""
    if view.marked:
        return begin(view, action)
    return ask_amount(view, action)
