"""What happened, as data. Sessions store these by position: add fields only at the end, with defaults."""

from collections.abc import Iterable, Mapping
from typing import Literal

from msgspec import Struct

Tone = Literal["plain", "quiet", "hit", "grave", "good", "notice", "heading"]


class Term(Struct, frozen=True, array_like=True, gc=False):
    """One part of a sum: a labelled number, or a throw of `dice` counted `times` over."""

    value: int
    label: str = ""
    dice: str = ""
    faces: tuple[int, ...] = ()
    times: int = 1


Sum = tuple[Term, ...]


def total(terms: Sum) -> int:
    """Add up the terms of a sum."""
    result = 0
    for term in terms:
        result += term.value
    return result


class EventKind(Struct, frozen=True):
    """One kind of event, and how it reads. Saved fights hold the name, so never drop or change one.

    Templates take {who}, {target}, {n[0]} (numbers), {w[0]} (words), {terms[0]} (a sum) and {sum[0]}
    (the same with its total) or {need[0]} (its total first). {money[0]} is a word if there is one, or else a
    number. Players get `public`, or `party` when the target is one of their own, and nothing when there is
    no such template.
    """

    name: str
    gm: str
    public: str = ""
    party: str = ""
    tone: Tone = "plain"
    joins: str = ""  # carries on the line before, after this punctuation
    turning_point: bool = False
    befalls: bool = False  # it happens to the target, in plain sight even if its cause is hidden


def declared_in(namespace: Mapping[str, object]) -> dict[str, EventKind]:
    """Collect the kinds of event in a namespace, by name."""
    return {kind.name: kind for kind in namespace.values() if isinstance(kind, EventKind)}


class Event(Struct, frozen=True, array_like=True):
    """One thing that happened. `who` and `target` are ids or 0, and its kind explains the rest."""

    kind: str
    who: int = 0
    target: int = 0
    numbers: tuple[int, ...] = ()
    sums: tuple[Sum, ...] = ()
    words: tuple[str, ...] = ()
    stand_in: bool = False
    unseen: tuple[int, ...] = ()  # those involved in it who were hidden at the time
    secret: bool = False  # part of a power that the players mustn't learn of

    def is_a(self, *kinds: EventKind) -> bool:
        """Whether it is of one of these kinds."""
        return any(self.kind == kind.name for kind in kinds)


class Check(Struct, frozen=True):
    """What a saving throw or a morale roll has to reach."""

    needed: Sum
    under: bool = False  # made at or under the number, instead of at or over
    stand_in: bool = False
    label: str = ""  # how the log names what it is against
    reminder: EventKind | None = None  # told when a save called by the GM is made
    shifts: tuple[int, ...] = ()  # what other likely rules would add, where only its number is a stand-in


def could_differ(margin: int, shifts: Iterable[int]) -> bool:
    """Whether a roll that beat its number by `margin` would go the other way with one of these added."""
    return any((margin >= shift) != (margin >= 0) for shift in shifts)
