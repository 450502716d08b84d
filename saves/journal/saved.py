"""A fight or a campaign as it was read from its file."""

from pathlib import Path

from msgspec import Struct

from affray.rules.errors import AffrayError
from affray.rules.history.history import History
from affray.rules.model.state import State
from affray.saves.journal.header import HeaderText, Heading, NotInstalled
from affray.saves.journal.step_text import StepText


class Saved(Struct):
    path: Path
    heading: Heading
    history: History
    damage: str = ""  # what was dropped or altered, if anything
    header: HeaderText | None = None  # if the file is just as Affray writes it, so that steps can be appended
    warnings: list[str] = []  # for the GM alone
    converted: bool = False  # it has been read from a file of another format, which must be kept
    campaign: Path | None = None  # that holds this fight too
    is_present_fight: bool = False  # of that campaign


def new_history(start: State, drawn: int = 0) -> History:
    """A history of no steps. `drawn` is how many dice the start took from the seed."""
    return History(start, drawn, StepText())


def text_of(history: History) -> StepText:
    """The history's steps, as the text that is saved."""
    assert isinstance(history.steps, StepText)
    return history.steps


def beyond_recovery(path: Path, error: Exception) -> AffrayError:
    """What to say of a file whose header can't be read."""
    if isinstance(error, NotInstalled):
        return NotInstalled(error.at(str(path)))
    cause = str(error).splitlines()[0][:200]
    return AffrayError(
        f"{path}: it is damaged before its first step, so nothing can be recovered ({cause}). "
        "It is untouched."
    )


def lost_steps(first: int, last: int) -> str:
    """The start of a sentence about those steps, such as "steps 3 to 7 were"."""
    return f"step {first:,} was" if first == last else f"steps {first:,} to {last:,} were"
