"""What a spreadsheet can hold that would pass for a combatant's figures, and isn't."""

import re
from collections.abc import Sequence
from itertools import islice

from affray.rules.combat.entries import SIDE
from affray.rules.model.command import Entry
from affray.rules.model.rulebook import Rulebook
from affray.rules.text import fold, in_quotes, keyword

_DATE = re.compile(
    r"\d{1,2}[-. /]+[^\W\d_]{3,9}\.?([-. /]+\d{2,4})?|[^\W\d_]{3,9}\.?[-. /]+\d{1,4}(, ?\d{4})?"
    r"|\d{1,4}[-./]\d{1,2}[-./]\d{1,4}([ T].*)?|(?!1/[2-8]$)\d{1,2}/\d{1,2}|[34]\d{4}"
)
_THREE_SIZES = re.compile(r"[1-9][0-9]?/[1-9][0-9]?/[1-9][0-9]?")
_LARGEST_SIZE = 20  # a larger last figure is likelier to be a year
_MONTHS = "jan|feb|m[aä]r|apr|ma[iy]|jun|jul|aug|sep|o[ck]t|nov|de[cz]"
_SPELT_DATE = re.compile(
    rf"\d{{1,2}}[-. ]+({_MONTHS})[a-z]*\.?([-. ]+\d{{2,4}})?|({_MONTHS})[a-z]*[-. ]+\d{{1,4}}"
    r"|\d{4}-\d\d-\d\d.*|\d{1,2}[./]\d{1,2}[./]\d{4}",
    re.I,
)
_SUMMARY = re.compile(r"(grand |sub[- ]?)?totals?|sum|summe|average|mean", re.I)


def could_be_a_date(cell: str) -> bool:
    """Whether a spreadsheet may have turned the cell's figures into a date."""
    if _THREE_SIZES.fullmatch(cell):
        small, middling, large = map(int, cell.split("/"))
        return not small < middling < large <= _LARGEST_SIZE
    return bool(_DATE.fullmatch(cell[:100]))


def is_a_date_for_damage(cell: str) -> bool:
    """`1/6/26` is what a spreadsheet makes of 1-6. Three flat blows, such as `1/1/2`, are small."""
    found = re.fullmatch(r"([0-9]{1,2})[./]([0-9]{1,2})[./]([0-9]{2})", cell)
    return found is not None and (int(found[3]) > _LARGEST_SIZE or "." in cell or found[3][0] == "0")


def is_plainly_a_date(cell: str) -> bool:
    return bool(_SPELT_DATE.fullmatch(cell[:100]))


def is_summary(name: str) -> bool:
    """Whether the name is that of a row that sums up the others."""
    return bool(_SUMMARY.fullmatch(name[:30].strip(" :*")))


def numbers_the_rows(heading: str, cells: Sequence[str]) -> bool:
    """Whether a column that might mean "how many" only counts up by ones."""
    numbers = [int(cell.rstrip(".")) for cell in cells if re.fullmatch(r"[0-9]{1,6}\.?", cell)]
    in_a_run = len(numbers) == len(cells) > 1 and numbers == list(
        range(numbers[0], numbers[0] + len(numbers))
    )
    return in_a_run and keyword(heading) in ("#", "no", "number", "nr")


def side_doubts(rules: Rulebook, entries: Sequence[Entry]) -> list[str]:
    """Warn of sides whose names differ by a slip, since they would fight each other."""
    from difflib import get_close_matches

    sides = {fold(entry["side"]): entry["side"] for entry in entries if "side" in entry}
    known = {fold(side): side for side in (rules.options["players_side"], *SIDE.choices)}
    found = []
    for folded_side, side in islice(sides.items(), 100):
        if folded_side not in known:
            near = get_close_matches(folded_side, known, n=1, cutoff=0.8)
            if near:
                found.append(
                    f"The side {in_quotes(side)} is not {in_quotes(known[near[0]])}, and will fight it."
                )
        known.setdefault(folded_side, side)
    return found
