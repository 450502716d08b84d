"""A simulation's dice: totals alone, from the standard generator."""

from collections.abc import Callable
from math import trunc

from affray.rules.dice.notation import Pool
from affray.rules.dice.sources import Request, Roll


class QuickDice:
    """Dice that give only totals. Any in `fallen` are given first."""

    def __init__(self, random: Callable[[], float]) -> None:
        self.random = random
        self.fallen: list[int] = []  # totals that were drawn ahead, the next last

    def total(self, pool: Pool) -> int:
        result = 0
        random = self.random
        for sides in pool:
            result += trunc(random() * sides) + (1 if sides > 0 else -1)
        return result

    def roll(self, request: Request) -> Roll:
        pool = request.pool
        if self.fallen:
            result = self.fallen.pop()
        elif len(pool) == 1 and pool[0] > 0:
            result = trunc(self.random() * pool[0]) + 1
        else:
            result = request.usual + self.total(pool)
        return Roll(request.name, "", result, (), "rolled")
