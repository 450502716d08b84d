"""The steps and the undo position. Any state is a few recorded changes past one that is known.

Steps are only ever appended. A correction is a step that holds new versions of earlier ones, and while it is
in force those are the ones that are told. So each position has a state as it stood at the time, and a state
as it is now told.
"""

from collections.abc import Callable, Iterator, Mapping

from affray.rules.history.changes import Change, Replayer, after_changes, changes_between, newcomers_in
from affray.rules.history.steps import Counts, Step, StepList
from affray.rules.model.events import Event, EventKind
from affray.rules.model.state import State

_STEPS_BETWEEN_CHECKPOINTS = 16
_COMBATANTS_A_STEP = 8  # a checkpoint copies the roster, so a crowd has fewer of them


def _is_checkpoint(number: int, roster_size: int) -> bool:
    return number % max(_STEPS_BETWEEN_CHECKPOINTS, roster_size // _COMBATANTS_A_STEP) == 0


def _highest_id(start: State) -> int:
    """A campaign that was made of a lone fight has kept ids for the members who join in its steps."""
    ids = [0, *start.combatants, *start.aside]
    if start.campaign and start.campaign.present:
        ids += start.campaign.present.members
    return max(ids)


class History:
    """A starting state, the steps after it, and how many of those are in force."""

    def __init__(self, start: State, drawn: int, steps: StepList, position: int = 0) -> None:
        """`drawn` is how many dice the start has taken from the seed."""
        self.start = start
        self.start_drawn = drawn
        self.steps = steps
        self._reserved_id = _highest_id(start)
        self._stood = {0: start}  # checkpoints, as they stood
        self._told: dict[int, State] = {}  # and as they are told
        self._told_edition = 0
        self.state, self.position = start, 0
        self.seek(position)

    def __len__(self) -> int:
        return len(self.steps)

    def counts(self, position: int) -> Counts:
        """The dice drawn, the highest id and the real time at that position."""
        counts = self.steps.counts(position) if position else Counts(self.start_drawn)
        if counts.last_id < self._reserved_id:
            return counts._replace(last_id=self._reserved_id)
        return counts

    def corrections_after(self, position: int) -> list[int]:
        """The numbers of the later corrections that are in force. The latest is first."""
        return [number for number in self.steps.corrections_after(position) if number <= self.position]

    def corrected_by(self, number: int, upto: int | None = None) -> int:
        """The latest correction that has a version of the step, or 0."""
        last = self.position if upto is None else upto
        return max((one for one in self.steps.corrections_of(number) if one <= last), default=0)

    def step(self, number: int, upto: int | None = None) -> Step:
        """The step as the corrections among the first `upto` steps tell it, or else those in force."""
        return self.steps.step(number, self.corrected_by(number, upto))

    def events(self, number: int) -> tuple[Event, ...]:
        """The step's events, as the corrections in force tell it."""
        return self.steps.events(number, self.corrected_by(number))

    def changes(self, number: int, upto: int | None = None) -> list[Change]:
        """The step's changes, as `step` tells them. A correction's are in the steps that it revised."""
        if self.steps.revised_by(number):
            return []
        return self.steps.changes(number, self.corrected_by(number, upto))

    def versions(self, number: int) -> list[Step]:
        """The step as it was played, and then as each correction in force has left it."""
        corrections = sorted(one for one in self.steps.corrections_of(number) if one <= self.position)
        return [self.steps.step(number, correction) for correction in (0, *corrections)]

    def steps_with(self, kind: EventKind) -> dict[int, tuple[Event, ...]]:
        """The events of each step in force that has one of this kind, by its number. Few others are read."""
        numbers = sorted(number for number in self.steps.numbers_with(kind) if number <= self.position)
        candidates = {number: self.events(number) for number in numbers}
        return {number: told for number, told in candidates.items() if any(one.is_a(kind) for one in told)}

    def _replayed(
        self, known: dict[int, State], base: int, position: int, changes: Callable[[int], list[Change]]
    ) -> State:
        """Replay from the checkpoint `base` to the position, leaving checkpoints in `known` on the way."""
        if base == position:
            return known[base]
        replayer = Replayer(known[base])
        for number in range(base + 1, position + 1):
            replayer.play(changes(number))
            if _is_checkpoint(number, len(replayer.roster)):
                known[number] = replayer.state()
        return replayer.state()

    def as_it_stood(self, position: int) -> State:
        """The state at that position at the time, before any later correction."""
        if position == self.position:
            return self.state
        if position == self.position + 1 and self.steps.snapshot_before(position) != position:
            return after_changes(self.state, self.steps.changes(position))
        snapshot = self.steps.snapshot_before(position)
        base = next((number for number in range(position, snapshot, -1) if number in self._stood), snapshot)
        if base not in self._stood:
            self._stood[base] = after_changes(self.start, self.steps.snapshot(base))
        return self._replayed(self._stood, base, position, self.steps.changes)

    def states_as_played(self, after: int) -> Iterator[State]:
        """The state as it stood at that position, and at each later one."""
        state = self.as_it_stood(after)
        yield state
        replayer = Replayer(state)
        for number in range(after + 1, self.position + 1):
            replayer.play(self.steps.changes(number))
            yield replayer.state()

    def _unrevised(self, position: int) -> int:
        """The latest place, up to this one, that no correction in force reaches back past."""
        while True:
            revised = (next(iter(self.steps.revised_by(one))) - 1 for one in self.corrections_after(position))
            earliest = min(revised, default=position)
            if earliest >= position:
                return position
            position = earliest

    def edition(self, after: int = 0) -> int:
        """A number that changes whenever a correction after that position comes into force, or is undone."""
        return self.steps.checksum_at(next(iter(self.corrections_after(after)), 0))

    def state_at(self, position: int) -> State:
        """The state at that position, as it is now told."""
        unrevised = self._unrevised(position)
        if unrevised == position:
            return self.as_it_stood(position)
        if self._told_edition != self.edition(position):
            self._told, self._told_edition = {}, self.edition(position)
        base = next((number for number in range(position, unrevised, -1) if number in self._told), unrevised)
        if base not in self._told:
            self._told[base] = self.as_it_stood(base)
        return self._replayed(self._told, base, position, self.changes)

    def seek(self, position: int) -> None:
        """Undo or redo until that many steps are in force."""
        self.state, self.position = self.as_it_stood(position), position

    def forget_after(self, position: int) -> None:
        """Forget the checkpoints after that position, whose steps have been dropped or replaced."""
        self._stood = {number: state for number, state in self._stood.items() if number <= position}

    def record(
        self, after: int, step: Step, state: State, counts: Counts, revised: Mapping[int, Step] = {}
    ) -> None:
        """Drop whatever follows the first `after` steps, and add one that has led to the state."""
        ids = (one.id for version in (step, *revised.values()) for one in newcomers_in(version.changes))
        counts = counts._replace(last_id=max([counts.last_id, *ids]))
        had_more = len(self) > after
        self.steps.add(after, step, counts, revised, lambda: changes_between(self.start, state))
        if had_more:
            self.forget_after(after)
        self.state, self.position = state, after + 1
        if _is_checkpoint(self.position, len(state.combatants)):
            self._stood[self.position] = state
