"""Where faces come from: typed by the GM, asked of a player, drawn from the seed, or on record."""

import re
from collections import defaultdict, deque
from collections.abc import Iterable, Sequence
from itertools import product
from typing import Literal, Protocol

from msgspec import Struct

from affray.rules.dice.notation import Pool, notation, span
from affray.rules.errors import AffrayError
from affray.rules.text import in_quotes, plural

_MASK = 2**64 - 1
RollSource = Literal["rolled", "typed", "asked"]  # by Affray, in the command, or at a prompt


class Request(Struct, frozen=True, gc=False):
    """One named roll, or with no dice a yes-or-no choice whose `need` is the question."""

    name: str
    pool: Pool
    roller: str = ""
    real_dice: bool = False
    need: str = ""
    cuts: tuple[int, ...] = ()  # if given, all that matters is which of these the total reaches
    usual: bool = False
    target: int = 0  # at whom it is rolled
    aside: tuple[int, ...] = ()  # for a roll that only advises: numbers that tell it from others like it
    who: int = 0  # the roller's id, if the roll is their own and not their side's

    @property
    def owner(self) -> int | str:
        """The name of whoever the roll belongs to."""
        return self.who or self.roller or "the GM"


class Roll(Struct, frozen=True, array_like=True, gc=False):
    """What a request got. `faces` is empty when only the total was given."""

    name: str
    dice: str
    total: int
    faces: tuple[int, ...]
    source: RollSource
    owner: int | str = ""  # the id of whoever rolled it, or the name of a side
    target: int = 0


class Dice(Protocol):
    """Anything that can answer a request for a roll."""

    def roll(self, request: Request) -> Roll: ...


def split_faces(name: str, text: str) -> tuple[str, ...]:
    """Split a typed roll into its numbers. Raises AffrayError for anything else."""
    values = tuple(re.split(r"[,\s]+", text.strip()))
    if not all(re.fullmatch(r"-?[0-9]{1,7}", value) for value in values):
        raise AffrayError(
            f"{name}: {in_quotes(text)} is not a roll. Give a face, every face (3,4) or one total."
        )
    return values


def read_face(name: str, text: str, sides: int) -> int:
    """Read one face of a die. `00` on a d100 and `0` on a d10 are the highest."""
    # Real dice print 100 as 00, and 10 as 0.
    if (text, sides) in (("00", 100), ("0", 10)):
        face = sides
    else:
        face = int(text)
    if not 1 <= face <= sides:
        raise AffrayError(f"{name}: a d{sides} has no {text}.")
    return face


def _signed_total(pool: Pool, faces: Sequence[int]) -> int:
    return sum(face if sides > 0 else -face for sides, face in zip(pool, faces, strict=True))


def read_roll(request: Request, values: Sequence[str], source: RollSource) -> Roll:
    """Check typed values against the dice: every face, or one total."""
    name = request.name
    pool = request.pool
    dice = notation(request.pool)
    if len(values) == len(pool):
        faces = tuple(read_face(name, value, abs(sides)) for value, sides in zip(values, pool, strict=True))
        return Roll(name, dice, _signed_total(pool, faces), faces, source)
    if len(values) != 1:
        or_total = " or one total" if len(pool) > 1 else ""
        raise AffrayError(f"{name} is {dice}: give {plural(len(pool), 'face')}{or_total}, not {len(values)}.")
    low, high = span(pool)
    if not low <= int(values[0]) <= high:
        raise AffrayError(f"{name}: {dice} totals {low} to {high}, not {values[0]}.")
    return Roll(name, dice, int(values[0]), (), source)


class SeededDice:
    """The nth die of a seed is a pure function of both (SplitMix64), so rewinding is setting `drawn`."""

    def __init__(self, seed: int, drawn: int = 0) -> None:
        self.seed = seed
        self.drawn = drawn

    def _face(self, sides: int) -> int:
        self.drawn += 1
        bits = (self.seed + self.drawn * 0x9E3779B97F4A7C15) & _MASK
        bits = ((bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9) & _MASK
        bits = ((bits ^ (bits >> 27)) * 0x94D049BB133111EB) & _MASK
        return (bits ^ (bits >> 31)) % sides + 1

    def _aside(self, numbers: tuple[int, ...]) -> "SeededDice":
        """Derive separate dice, so that advice leaves the seed's other rolls as they would have been."""
        seed = self.seed
        for number in (self.drawn, *numbers):
            seed = SeededDice(~seed, number)._face(_MASK)
        return SeededDice(seed)

    def roll(self, request: Request) -> Roll:
        dice = self._aside(request.aside) if request.aside else self
        faces = tuple(dice._face(abs(sides)) for sides in request.pool)
        if faces:
            total = _signed_total(request.pool, faces)
        else:
            total = int(request.usual)
        return Roll(request.name, notation(request.pool), total, faces, "rolled")


class Unanswered(Exception):
    """The dice have no answer yet for this request."""

    def __init__(self, request: Request) -> None:
        self.request = request


class PromptedDice:
    """Gives the answers so far to those who roll real dice. An answer of None is rolled for them."""

    def __init__(self, answers: Iterable[Roll | None], otherwise: Dice) -> None:
        self._answers = deque(answers)
        self._otherwise = otherwise

    def roll(self, request: Request) -> Roll:
        if not request.real_dice:
            return self._otherwise.roll(request)
        if not self._answers:
            raise Unanswered(request)
        return self._answers.popleft() or self._otherwise.roll(request)


class RecordedDice:
    """Gives each roll back to the one who made it, at the same target. The rest come from `otherwise`.

    A roll with no owner or no target goes to whoever asks for it first.
    """

    def __init__(self, rolls: Iterable[Roll], otherwise: Dice | None = None) -> None:
        self._otherwise = otherwise
        self._rolls: defaultdict[tuple[object, ...], deque[Roll]] = defaultdict(deque)
        for roll in rolls:
            self._rolls[roll.name, roll.dice, roll.owner, roll.target].append(roll)

    def take(self, request: Request) -> Roll | None:
        """Remove and return the recorded roll that answers the request, if there is one."""
        for owner, target in product((request.owner, ""), (request.target, 0)):
            waiting = self._rolls.get((request.name, notation(request.pool), owner, target))
            if waiting:
                return waiting.popleft()
        return None

    def roll(self, request: Request) -> Roll:
        roll = self.take(request)
        if roll:
            return roll
        if self._otherwise is None:
            raise AffrayError(
                f"it needs a roll ({request.name}, {notation(request.pool)}) that was not recorded."
            )
        return self._otherwise.roll(request)
