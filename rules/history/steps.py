"""One step, and what a history asks of the place where its steps are kept."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import NamedTuple, Protocol

from msgspec import Struct

from affray.rules.dice.sources import Roll
from affray.rules.history.changes import Change
from affray.rules.model import kinds
from affray.rules.model.command import Command, Entry, Key, Named, Prepared
from affray.rules.model.dungeon.meetings import Move
from affray.rules.model.dungeon.places import Group, Room
from affray.rules.model.events import Event, EventKind


class Given(Struct, frozen=True, omit_defaults=True):
    """What a command had besides its line, so that it can be run again. The fields are those of `Command`."""

    named: Named = {}
    entries: tuple[Entry, ...] = ()
    room: Room | None = None
    figures: tuple[tuple[str, Group], ...] = ()
    encounter: Prepared | None = None
    key: Key | None = None
    moves: tuple[Move, ...] = ()


def given_to(command: Command) -> Given:
    """What a step must record of the command besides its line."""
    return Given(*(getattr(command, name) for name in Given.__struct_fields__))


class Counts(NamedTuple):
    """How far things had got once a step was taken."""

    drawn: int = 0  # dice, from the seed
    last_id: int = 0  # the highest that anyone has had
    time: int = 0  # in the real world, in seconds since 1970, or 0 if it is not known


class Step(Struct, frozen=True):
    """One command, with its dice, what it told and what it changed."""

    command: str  # empty if only its result is known
    rolls: tuple[Roll, ...]
    events: tuple[Event, ...]
    changes: list[Change]
    given: Given = Given()
    rebuilt: bool = False  # from other records, so it is not audited, and any later version's dice come first

    def opens_with(self, *wanted: EventKind) -> bool:
        """Whether its first event is of one of these kinds."""
        return bool(self.events) and self.events[0].is_a(*wanted)

    def is_set_aside(self) -> bool:
        """Whether it is no deed of its own: it is struck out, no longer happens, or is a correction."""
        return self.opens_with(kinds.STRUCK_OUT, kinds.LEFT_OUT, kinds.CORRECTION)


class StepList(Protocol):
    """Steps count from 1. A correction holds new versions of earlier steps, which are read by its number."""

    def __len__(self) -> int: ...

    def step(self, number: int, correction: int = 0) -> Step: ...

    def events(self, number: int, correction: int = 0) -> tuple[Event, ...]: ...

    def changes(self, number: int, correction: int = 0) -> list[Change]: ...

    def counts(self, number: int) -> Counts: ...

    def checksum_at(self, position: int) -> int:
        """The checksum of the steps up to that position."""

    def corrections_after(self, position: int) -> Sequence[int]:
        """The numbers of the corrections after that position, the latest first."""

    def corrections_of(self, number: int) -> Collection[int]:
        """The numbers of the corrections that have a version of that step."""

    def revised_by(self, correction: int) -> Collection[int]:
        """The numbers of the steps that it has versions of, in order. Any other step has none."""

    def numbers_with(self, kind: EventKind) -> set[int]:
        """At least those of the steps that have such an event in any of their versions."""

    def snapshot_before(self, position: int) -> int:
        """The number of the latest step up to there that holds a snapshot, or 0."""

    def snapshot(self, number: int) -> list[Change]:
        """The changes from the history's start to the state after that step."""

    def add(
        self,
        after: int,
        step: Step,
        counts: Counts,
        revised: Mapping[int, Step],
        snapshot: Callable[[], list[Change]],
    ) -> None:
        """Drop what follows the first `after` steps and add this one, or raise AffrayError and do neither."""
