"""How often something happens, as a book gives it: `25%`, `7+ on 2d6` or `1-4 on d6`."""

from msgspec import Struct

from affray.rules.dice.notation import D100, DIE, Pool, notation, parse_dice, span
from affray.rules.errors import AffrayError
from affray.rules.text import in_quotes, late_pattern

_PERCENTAGE = late_pattern(r"([0-9]{1,3}) ?%")
_TOTALS = late_pattern(
    r"(?P<low>[0-9]{1,4})"
    r"(?:(?P<more> ?\+| or more)|(?P<less> or less)|(?: ?[-–] ?| to )(?P<high>[0-9]{1,4}))?"
    rf" (?:on|with) (?:an? )?(?P<dice>{DIE})"
)
_CHANCES_IN = late_pattern(r"([0-9]{1,4})[ -]in[ -]([0-9]{1,4})")


class Often(Struct, frozen=True):
    """A chance: something happens when the dice total from `low` to `high`."""

    pool: Pool
    low: int
    high: int

    @property
    def totals(self) -> str:
        """The totals that succeed, in words such as `7 or more`."""
        least, most = span(self.pool)
        if self.low == self.high:
            return str(self.low)
        if self.low == least:
            return f"{self.high} or less"
        if self.high == most:
            return f"{self.low} or more"
        return f"{self.low} to {self.high}"

    def __str__(self) -> str:
        if self.pool == D100 and self.low == 1:
            return f"{self.high}%"
        return f"{self.totals} on {notation(self.pool)}"


def _read_often(text: str) -> Often:
    source = " ".join(text.lower().split())
    found = _PERCENTAGE.fullmatch(source)
    if found:
        return Often(D100, 1, int(found[1]))
    found = _CHANCES_IN.fullmatch(source)
    if found:
        return Often(parse_dice(f"d{found[2]}").pool, 1, int(found[1]))
    found = _TOTALS.fullmatch(source)
    if not found:
        raise AffrayError(f'{in_quotes(text)} is unclear. Write it like "25%", "2 in 6" or "7+ on 2d6".')
    pool = parse_dice(found["dice"]).pool
    low = int(found["low"])
    least, most = span(pool)
    high = most if found["more"] else int(found["high"] or low)
    return Often(pool, least if found["less"] else low, high)


def parse_often(text: str) -> Often:
    """Read `25%`, `2 in 6` or `7+ on 2d6`. Raises AffrayError for totals that the dice can't show."""
    often = _read_often(text)
    least, most = span(often.pool)
    if not least <= often.low <= often.high <= most:
        raise AffrayError(
            f"{in_quotes(text)} can't be rolled: {notation(often.pool)} totals {least} to {most}."
        )
    return often
