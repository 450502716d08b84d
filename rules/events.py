"""What happened, as data. Sessions store these by position: add fields only at the end, with defaults."""

from msgspec import Struct


class Term(Struct, frozen=True, array_like=True):
    """One part of a sum: a labelled number, or a throw of `dice` counted `times` over."""

    value: int
    label: str = ""
    dice: str = ""
    faces: tuple[int, ...] = ()
    times: int = 1


Sum = tuple[Term, ...]


def total(terms: Sum) -> int:
    result = 0
    for term in terms:
        result += term.value
    return result


class Event(Struct, frozen=True, array_like=True):
    """`who` and `target` are combatant ids or 0. The kind's Wording says what the other fields mean."""

    kind: str
    who: int = 0
    target: int = 0
    numbers: tuple[int, ...] = ()
    sums: tuple[Sum, ...] = ()
    words: tuple[str, ...] = ()
    stand_in: bool = False
    unseen: tuple[int, ...] = ()  # those of the two who were hidden at the time
    audience: str = "gm"  # secrecy.py makes the "public" and "party" copies


class Wording(Struct, frozen=True):
    """How a kind of event reads.

    Templates take {who}, {target}, {n[0]} (numbers), {w[0]} (words), {terms[0]} (a sum) and {sum[0]}
    (the same with its total). Players get `public`, or `party` when the target is one of their own,
    and nothing when there is no such template.
    """

    gm: str
    public: str = ""
    party: str = ""
    tone: str = "plain"  # plain, quiet, hit, grave, good, notice or heading
    joins: str = ""  # carries on the line before, after this punctuation
    turning_point: bool = False
