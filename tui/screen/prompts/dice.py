"""Asking a player for a real roll."""

from collections.abc import Callable, Sequence

from affray.rules.dice.notation import notation
from affray.rules.dice.sources import Request, Roll, read_roll, split_faces
from affray.rules.log.narration import Line
from affray.rules.log.player_view import RollCall
from affray.rules.log.wording import ROLL_PURPOSES
from affray.rules.model.fields import Field
from affray.tui.screen.prompts.question import Question, words

_TOLD_BY_THEIR_NEED = ("how ", "for ")


def _question(request: Request) -> str:
    """Word a request, as in: Ana rolls d20 to hit, needs 12 or more."""
    rolls = f"{request.roller or 'The GM'} rolls {notation(request.pool)}"
    if request.need.startswith(_TOLD_BY_THEIR_NEED):
        return f"{rolls} for {request.need.removeprefix('for ')}"
    purpose = ROLL_PURPOSES.get(request.name, f"for {Field(request.name, 'text').title.lower()}")
    return ", ".join(filter(None, [f"{rolls} {purpose}".strip(), request.need]))


class DiceQuestion(Question):
    """Asks for a real roll. `pending` is the step so far, and `answer` gets None if Affray is to roll."""

    def __init__(
        self,
        request: Request,
        pending: Sequence[Line],
        answer: Callable[[Roll | None], None],
        call: RollCall | None,
    ) -> None:
        self.call = call  # what the players are told of it
        self.pending = pending
        name = request.name

        def rolled(text: str) -> None:
            answer(read_roll(request, split_faces(name, text), "asked") if text else None)

        if request.pool:
            if len(request.pool) > 1:
                what = "every face or the total"
            else:
                what = "the face"
            super().__init__(_question(request), rolled, hint=f"Type {what}. Enter alone rolls it for them.")
        else:
            super().__init__(
                f"{request.roller} chooses",
                lambda word: answer(Roll(name, "", int(word == "yes"), (), "asked")),
                words(("yes", "no") if request.usual else ("no", "yes")),
                hint=request.need,
            )
