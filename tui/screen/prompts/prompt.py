"""What every prompt can do."""

from affray.rules.errors import AffrayError
from affray.tui.screen.drawing.rows import Row


class Prompt:
    """Something that takes the keys until it is answered or cancelled."""

    page_title = ""  # a prompt with a page covers the roster and the log

    def key(self, key: str) -> bool:
        """Take a key: one character, or a name such as `enter`. True when finished.

        An AffrayError leaves the prompt as it is, with whatever was typed.
        """
        raise NotImplementedError

    def paste(self, text: str) -> None:
        """Take pasted text, which is never treated as keys."""

    def pick(self, index: int) -> bool:
        """Take a click on one of its items. True when finished."""
        return False

    def refused(self, error: AffrayError) -> bool:
        """Take a refusal of its answer. True if the prompt points to the problems itself."""
        return False

    def aimed(self) -> int:
        """Return the id of the combatant to light up in the roster, or 0."""
        return 0

    def rows(self, width: int) -> list[Row]:
        """Draw its rows of the controller, the most important first."""
        return []

    def page(self, width: int, height: int) -> list[Row]:
        """Draw its page, if it has a `page_title`."""
        return []

    def keys(self) -> list[tuple[str, str]]:
        """Return the keys and labels for the footer."""
        return []

    def close(self) -> None:
        """Stop whatever it has running."""
