"""A reaction roll, in a fight or at a meeting."""

from affray.rules.combat.action import MOD
from affray.rules.delve.meetings import charisma_bonus, speakers
from affray.rules.model.fields import Field
from affray.rules.syntax.builder import line_of
from affray.tui.screen.play.controller import Controller
from affray.tui.screen.prompts.editor import Input, filled
from affray.tui.screen.prompts.question import Question


def react(view: Controller) -> None:
    """Ask for a reaction roll and its modifier."""
    table = view.state.rules.tables["reaction"]
    modifier = Input(MOD)
    rules = view.state.rules
    able = speakers(rules, view.state.combatants.values())
    best = able[0].name if able else ""
    speaker = Input(Field("speaker", "name", "whose Charisma counts"), best, [one.name for one in able])
    inputs = [modifier, speaker] if any(charisma_bonus(rules, one) for one in able) else [modifier]

    def accept(roll: str) -> None:
        named = [speaker.value] if speaker.value not in ("", best) else []
        view.submit(
            line_of("react", *named, args=filled([modifier]) | ({"roll": roll} if roll else {})), [None]
        )

    results = ", ".join(f"{label} {word}" for label, (word,) in table.rows.items())
    hint = f"{results}. Type the roll, or Enter alone rolls it."
    view.ask(Question(f"Reaction, on {table.dice}", accept, choices=inputs, hint=hint))
