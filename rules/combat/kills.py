"""Who has felled whom in a fight."""

from collections.abc import Iterable
from typing import NamedTuple

from affray.rules.model.combatant import FELLED, Combatant


class Kill(NamedTuple):
    victim: Combatant
    victor: int  # or 0
    by_item: bool = False


def kills_among(everyone: Iterable[Combatant]) -> list[Kill]:
    """Those who were felled in the fight, and have not got up again."""
    return [
        Kill(one, one.felled_by, one.felled_by_item)
        for one in everyone
        if one.felled_by is not None and (one.status in FELLED or one.felled_by)
    ]
