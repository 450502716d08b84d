"""A reaction roll, in a fight or at a meeting."""

from affray.rules.combat.action import MOD
from affray.rules.syntax.builder import line_of
from affray.tui.screen.play.controller import Controller
from affray.tui.screen.prompts.editor import Input, filled
from affray.tui.screen.prompts.question import Question


def react(view: Controller) -> None:
    """Ask for a reaction roll and its modifier."""
    table = view.state.rules.tables["reaction"]
    modifier = Input(MOD)

    def accept(roll: str) -> None:
        view.submit(line_of("react", args=filled([modifier]) | ({"roll": roll} if roll else {})), [None])

    results = ", ".join(f"{label} {word}" for label, (word,) in table.rows.items())
    hint = f"{results}. Type the roll, or Enter alone rolls it."
    view.ask(Question(f"Reaction, on {table.dice}", accept, choices=[modifier], hint=hint))
