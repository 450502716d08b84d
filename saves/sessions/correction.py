"""Correcting the past: one step is replaced or struck out, and those after it happen again.

Each later step is worked out afresh from how it was first played, whatever other corrections have made of it
since. That is why amending a step back restores the state that there was.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress

from msgspec import Struct
from msgspec.structs import replace

from affray.rules.dice.sources import Dice, RecordedDice, Roll
from affray.rules.engine import RollNeeded, resolve
from affray.rules.errors import AffrayError
from affray.rules.log.narration import gist
from affray.rules.model import kinds
from affray.rules.model.command import Command
from affray.rules.model.events import Event, EventKind
from affray.rules.model.recording.changes import Replayer, changes_between, stored_supplies
from affray.rules.model.state import State
from affray.rules.syntax.parser import CORRECTIONS, parse_command
from affray.rules.text import plural
from affray.saves.sessions import rerun
from affray.saves.sessions.history import History
from affray.saves.sessions.step_format import Step

_PASSING = ("next", "skip")
_AMENDED = Event(kinds.AMENDED.name)
Supply = Callable[[Command, State], Command]


class Correction(Struct, frozen=True):
    number: int
    state: State
    events: tuple[Event, ...]
    revised: dict[int, Step]


def _opens_with(events: Sequence[Event], *wanted: EventKind) -> bool:
    return bool(events) and events[0].is_a(*wanted)


def is_set_aside(step: Step) -> bool:
    return _opens_with(step.events, kinds.STRUCK_OUT, kinds.LEFT_OUT, kinds.CORRECTION)


def _read(line: str, history: History) -> tuple[int, str]:
    verb, number, command = (*line.split(maxsplit=2), "", "")[:3]
    is_number = number.isascii() and number.isdigit() and len(number) < 9
    if not is_number or bool(command) != (verb.lower() == "amend"):
        raise AffrayError(f"Write: {CORRECTIONS[verb.lower()]}")
    if not 1 <= int(number) <= history.position:
        raise AffrayError(f"There is no step {number}: this has {plural(history.position, 'step')}.")
    if _opens_with(history.events(int(number)), kinds.CORRECTION):
        raise AffrayError(f"Step {number} is itself a correction. Correct the step that it names.")
    if not history.step(int(number)).command:
        raise AffrayError(f"Step {number} is from an older Affray, and can only be undone.")
    return int(number), command


def _set_aside(step: Step, state: State, kind: EventKind, *why: str) -> Step:
    told = step.events[0].words[0] if is_set_aside(step) else gist(step.events, state)
    return replace(step, events=(Event(kind.name, words=(told, *why)),), changes=[])


def _who_is_up(state: State) -> str:
    return state.combatants[state.turn].name if state.turn else ""


def _gets_a_turn(state: State, name: str) -> bool:
    return any(
        one.name == name and one.status == "active" and not one.helpless()
        for one in state.combatants.values()
    )


def _names(state: State, ids: Sequence[int]) -> set[str]:
    return {state.combatants[who].name for who in ids}


def _for_new_line(rolls: list[Roll], old: Command, new: Command, state: State) -> list[Roll]:
    """The old line's rolls, less those typed anew. If it named the wrong person, the right one has them."""
    retyped = {
        name
        for key, typed in new.typed.items()
        if key not in old.typed or typed.values != old.typed[key].values
        for name in rerun.rolls_typed_under(key)
    }
    unnamed = _names(state, old.who + old.targets) - _names(state, new.who + new.targets)
    kept = []
    for roll in rolls:
        still_typed = roll.source == "typed" and roll.name in new.typed
        if roll.source == "typed" and roll.name in retyped:
            continue
        # A victim's own saving throw is never handed on, unless the new line still gives it.
        if roll.owner in unnamed and (still_typed or (roll.owner in _names(state, old.who) and old.targets)):
            roll = replace(roll, owner="")
        kept.append(replace(roll, target="") if roll.target in unnamed else roll)
    return kept


class _Rerun:
    """Walks three lines of steps side by side: as first played, as told until now, and as they now go."""

    def __init__(self, history: History, number: int, fresh: Dice) -> None:
        self._history, self._fresh = history, fresh
        self.now = self.told = history.state_at(number - 1)
        self._replayer = Replayer(self.told)
        self._played_states = history.states_as_played(number - 1)
        self._played = next(self._played_states)
        self._corrections = history.corrections()

    def move_to(self, number: int) -> Step:
        """The next step, as it is told until now."""
        self._number, self._versions = number, self._history.versions(number)
        self._played_before, self._played = self._played, next(self._played_states)
        self._replayer.play(self._versions[-1].changes)
        self._told_before, self.told = self.told, self._replayer.state()
        return self._versions[-1]

    def _earlier(self, line: str) -> list[Step]:
        """The versions whose dice count: those of the same line, oldest first, and then the newest others."""
        versions = list(self._versions)
        versions[0] = rerun.with_owners(versions[0], self._played_before)
        if len(versions) > 1 and versions[1].rolls and not rerun.has_owners(versions[1]):
            # An older Affray corrected it, and dealt its dice out anew. Those are what the table has seen.
            versions = [*versions[1:-1], rerun.with_owners(versions[-1], self._told_before)]
        if any(map(rerun.has_owners, versions)):
            versions = list(filter(rerun.has_owners, versions))
        same = [one for one in versions if one.command == line]
        return same + [one for one in reversed(versions) if one.command != line]

    def _recorded(self, step: Step) -> Command:
        command = rerun.recorded_command(step, self.now)
        # The step that first brought a power into the fight may be gone.
        shelf = () if command.verb == "power" else self._history.state.rules.powers.values()
        if command.tables is None and self.told.campaign and self._played.campaign:
            # Only the first step that needed the GM's tables records them, and it may be gone too.
            tables = self.told.campaign.tables or self._played.campaign.tables
            command = replace(command, tables=tables or None)
        return replace(command, powers=(*command.powers, *shelf))

    def _next_step_began_at(self) -> State | None:
        """The state in which play went on after this step, unless it is the last."""
        position = self._number
        while position + 1 in self._corrections:
            position += 1
        if position == self._history.position:
            return None
        return self._played if position == self._number else next(self._history.states_as_played(position))

    def _had_no_turn(self, state: State, then: State) -> bool:
        """Whether the one who is now up did nothing at this point, being out of the fight `then`."""
        name = _who_is_up(state)
        if not (name and then.turn) or name == _who_is_up(then):
            return False
        unused = Event(kinds.TURN_UNUSED.name, state.turn) in self._versions[0].events
        return unused or not _gets_a_turn(then, name)

    def _run(self, line: str, command: Command, rolls: list[Roll], marks: tuple[Event, ...]) -> Step:
        dice = RecordedDice(rolls, self._fresh)
        try:
            outcome = resolve(self.now, command, dice)
        except RollNeeded as needed:  # its events may name someone whom the present fight lacks
            raise RollNeeded(needed.request, (), needed.secret, needed.verb) from None
        if command.verb in _PASSING and (then := self._next_step_began_at()):
            for _ in outcome.state.order:  # so that later steps fall in the turns and rounds that they did
                if not self._had_no_turn(outcome.state, then):
                    break
                outcome = rerun.passed_on(outcome, dice)
        changes, self.now = changes_between(self.now, outcome.state), outcome.state
        drawn = self._versions[0].drawn
        return Step(line, outcome.rolls, marks + outcome.events, changes, drawn, stored_supplies(command))

    def _repeated(self, line: str, command: Command, marks: tuple[Event, ...]) -> Step:
        """A line that this step has had before."""
        earlier = self._earlier(line)
        same = [one for one in earlier if one.command == line]
        command = rerun.without_spent_dice(command, rerun.rolls_kept(same))
        command = replace(command, earlier_targets=rerun.targets_dealt(same))
        rolls = rerun.rolls_kept(earlier)
        return self._run(line, command, [roll for roll in rolls if roll.name not in command.typed], marks)

    def amended(self, line: str, supply: Supply) -> Step:
        command, told = parse_command(line, self.now), self._versions[-1]
        old = Command("")
        with suppress(AffrayError):
            old = self._recorded(told)
        if (old.verb, old.text) == (command.verb, command.text):
            command = replace(
                command, entries=old.entries, powers=old.powers, link=old.link, report=old.report
            )
        if any(one.command == line for one in self._versions):
            # A settlement takes the fight as it now stands, and all else what it first took from the library.
            step = next(one for one in reversed(self._versions) if one.command == line)
            command = supply(command, self.now) if command.verb == "settle" else self._recorded(step)
            return self._repeated(line, command, (_AMENDED,))
        command, earlier = supply(command, self.now), self._earlier(line)
        rolls = _for_new_line(rerun.rolls_kept(earlier), old, command, self.now)
        retyped = {key: one for key, one in command.typed.items() if one != old.typed.get(key)}
        typed = {**rerun.without_spent_dice(command, rolls).typed, **retyped}
        dealt = rerun.targets_dealt(earlier) if old.targets == command.targets else {}
        return self._run(line, replace(command, typed=typed, earlier_targets=dealt), rolls, (_AMENDED,))

    def _why_not_passed(self) -> str:
        """Nobody passes the turn of someone who has been put out of the fight since."""
        first, holder = self._versions[0], _who_is_up(self._played_before)
        if is_set_aside(first):  # a branch begins with its corrections worked in
            return first.events[0].words[-1]
        is_out = _gets_a_turn(self._played_before, holder) and not _gets_a_turn(self.now, holder)
        return f"{holder} has no turn" if is_out and holder != _who_is_up(self.now) else ""

    def again(self) -> Step:
        first, told = self._versions[0], self._versions[-1]
        amended = told.command != first.command or _opens_with(told.events, kinds.AMENDED)
        if self.now == self._played_before and not amended:
            self.now = self._played
            return first
        marks = [_AMENDED] if amended else [one for one in first.events[:1] if one.is_a(kinds.REROLLED)]
        try:
            command = self._recorded(told)
            passing = command.verb in _PASSING and told.command == first.command
            if not (reason := self._why_not_passed() if passing else ""):
                return self._repeated(told.command, command, tuple(marks))
        except AffrayError as refusal:
            reason = refusal.reason
        return _set_aside(told, self.told, kinds.LEFT_OUT, reason)


def corrected(history: History, line: str, dice: Dice, supply: Supply) -> Correction:
    """What an `amend` or a `drop` would do. `dice` gives those that were never rolled."""
    number, new_line = _read(line, history)
    walk = _Rerun(history, number, dice)
    struck = _set_aside(walk.move_to(number), walk.told, kinds.STRUCK_OUT)
    revised = {number: walk.amended(new_line, supply) if new_line else struck}
    events = [Event(kinds.CORRECTION.name, numbers=(number,), words=struck.events[0].words)]
    for later in range(number + 1, history.position + 1):
        if walk.now == walk.told:  # the rest goes as it did
            return Correction(number, history.state, tuple(events), revised)
        old = walk.move_to(later)
        if _opens_with(old.events, kinds.STRUCK_OUT, kinds.CORRECTION):
            continue
        if (new := walk.again()) != old:
            revised[later] = new
            if is_set_aside(new) and not is_set_aside(old):
                events += new.events
    return Correction(number, walk.now, tuple(events), revised)
