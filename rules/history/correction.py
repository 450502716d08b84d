"""Correcting the past: one step is replaced or struck out, and those after it happen again.

Each later step is worked out afresh from how it was first played, whatever other corrections have made of it
since. That is why amending a step back restores the state that there was.
"""

from collections.abc import Callable
from contextlib import suppress

from msgspec import Struct
from msgspec.structs import replace

from affray.rules.combat.readiness import unable
from affray.rules.delve.memory import renumbered
from affray.rules.dice.sources import Dice, RecordedDice, Roll
from affray.rules.engine import RollNeeded, resolve
from affray.rules.errors import AffrayError, Forbidden
from affray.rules.game import game_of
from affray.rules.history import rerun
from affray.rules.history.changes import Replayer, after_changes, changes_between, newcomers_in
from affray.rules.history.flights import changed_flight
from affray.rules.history.history import History
from affray.rules.history.steps import Step, given_to
from affray.rules.log.narration import gist
from affray.rules.model import kinds
from affray.rules.model.command import Command
from affray.rules.model.events import Event, EventKind
from affray.rules.model.state import State
from affray.rules.syntax.parser import CORRECTIONS, HISTORY_VERBS, parse_command
from affray.rules.text import plural

_PASSING = ("next", "skip")
_AMENDED = Event(kinds.AMENDED.name)
Supply = Callable[[Command, State], Command]


class Correction(Struct, frozen=True):
    """What correcting step `number` would do: the final state, what to tell, and the steps that change."""

    number: int
    state: State
    events: tuple[Event, ...]
    revised: dict[int, Step]
    states: dict[int, tuple[State, State]]  # after each revised step: as it was told, and as it now goes


def _read(line: str, history: History) -> tuple[int, str]:
    """The number of the step, and its new line if it is to have one."""
    verb, number, command = (*line.split(maxsplit=2), "", "")[:3]
    is_number = number.isascii() and number.isdigit() and len(number) < 9
    if not is_number or bool(command) != (verb.lower() == "amend"):
        raise AffrayError(f"Write: {CORRECTIONS[verb.lower()]}")
    if not 1 <= int(number) <= history.position:
        raise AffrayError(f"There is no step {number}: this has {plural(history.position, 'step')}.")
    step = history.step(int(number))
    if step.opens_with(kinds.CORRECTION):
        raise AffrayError(f"Step {number} is itself a correction. Correct the step that it names.")
    if not step.command:
        raise AffrayError(f"Step {number} holds only its result, so it can be undone but not corrected.")
    new_verb = command.lower().partition(" ")[0]
    if new_verb in (*HISTORY_VERBS, *CORRECTIONS):
        raise AffrayError(f"A step can't be changed to {new_verb}. To strike it out, write: drop {number}")
    return int(number), command


def _set_aside(step: Step, state: State, kind: EventKind, *why: str) -> Step:
    """The step with no changes, and with one event that says what it was and why it is out."""
    told = step.events[0].words[0] if step.is_set_aside() else gist(step.events, state)
    return replace(step, events=(Event(kind.name, words=(told, *why)),), changes=[])


def _gets_a_turn(state: State, who: int) -> bool:
    """Whether they are in the fight and able to act."""
    one = state.combatants.get(who)
    return one is not None and one.status == "active" and not one.helpless()


def _fight_of(state: State) -> int | None:
    """Which fight of a campaign it is in, by the step that began it."""
    return state.campaign.present.began if state.campaign and state.campaign.present else None


def _for_new_line(rolls: list[Roll], old: Command, new: Command) -> list[Roll]:
    """The old line's rolls, less those typed anew. If it named the wrong person, the right one has them."""
    retyped = {
        name
        for key, typed in new.typed.items()
        if key not in old.typed or typed.values != old.typed[key].values
        for name in rerun.rolls_typed_under(key)
    }
    unnamed = {*old.who, *old.targets} - {*new.who, *new.targets}
    kept = []
    for roll in rolls:
        still_typed = roll.source == "typed" and roll.name in new.typed
        if roll.source == "typed" and roll.name in retyped:
            continue
        # A victim's own saving throw is never handed on, unless the new line still gives it.
        if roll.owner in unnamed and (still_typed or (roll.owner in old.who and old.targets)):
            roll = replace(roll, owner="")
        kept.append(replace(roll, target=0) if roll.target in unnamed else roll)
    return kept


def _needs_more(command: Command, state: State) -> bool:
    """Whether it now has to do with other monsters, or another room, than it was given the figures for."""
    campaign = state.campaign
    if campaign is None:
        return False
    if command.verb == "fight" and campaign.meeting and not command.encounter:
        return [name for name, _ in command.figures] != [band.name for band in campaign.meeting.monsters]
    if command.verb == "settle" and campaign.present:
        present = renumbered(campaign, command.moves).present
        assert present
        return present.room != (command.room.number if command.room else "")
    return False


class _Rerun:
    """Walks three lines of steps side by side: as first played, as told until now, and as they now go."""

    def __init__(self, history: History, number: int, fresh: Dice, supply: Supply) -> None:
        self._history, self._fresh, self._supply = history, fresh, supply
        self.now = self.told = history.state_at(number - 1)
        self._replayer = Replayer(self.told)
        self._played_states = history.states_as_played(number - 1)
        self._played = next(self._played_states)
        self._corrections = set(history.corrections_after(number))
        self._last_id = history.counts(history.position).last_id

    def move_to(self, number: int) -> Step:
        """Go on to the next step, and return it as it is told until now."""
        self._number, self._versions = number, self._history.versions(number)
        self._played_before, self._played = self._played, next(self._played_states)
        if number not in self._corrections:
            self._replayer.play(self._versions[-1].changes)
        self._told_before, self.told = self.told, self._replayer.state()
        return self._versions[-1]

    def _earlier(self, line: str) -> list[Step]:
        """The versions whose dice count: those of the same line, oldest first, and then the newest others."""
        versions = [one for one in self._versions if not one.rebuilt or one is self._versions[-1]]
        same = [one for one in versions if one.command == line]
        return same + [one for one in reversed(versions) if one.command != line]

    def _recorded(self, step: Step) -> Command:
        # The step that first brought in a power, or the GM's tables, may be gone.
        command = rerun.recorded_command(step, self.now, self.told, self._played)
        if _needs_more(command, self.now):
            return self._supply(command, self.now)
        return command

    def _next_step_began_at(self) -> State | None:
        """The state in which play went on after this step, unless it is the last."""
        position = self._number
        while position + 1 in self._corrections:
            position += 1
        if position == self._history.position:
            return None
        return self._played if position == self._number else self._history.as_it_stood(position)

    def _had_no_turn(self, state: State, then: State) -> bool:
        """Whether the one who is now up did nothing at this point, being out of the fight `then`."""
        if not (state.turn and then.turn) or state.turn == then.turn:
            return False
        unused = Event(kinds.TURN_UNUSED.name, state.turn) in self._versions[0].events
        return unused or not _gets_a_turn(then, state.turn)

    def _run(self, line: str, command: Command, rolls: list[Roll], marks: tuple[Event, ...]) -> Step:
        dice, ids = RecordedDice(rolls, self._fresh), rerun.ids_given(self._versions, command)
        command = replace(command, step=self._number, last_id=self._last_id, earlier_ids=ids)
        try:
            outcome = resolve(self.now, command, dice)
        except RollNeeded as needed:  # its events may name someone whom the present fight lacks
            raise RollNeeded(needed.request, (), needed.secret, needed.verb) from None
        then = self._next_step_began_at() if command.verb in _PASSING else None
        if then:
            for _ in outcome.state.order:  # so that later steps fall in the turns and rounds that they did
                if not self._had_no_turn(outcome.state, then):
                    break
                outcome = rerun.passed_on(outcome, dice)
        changes, self.now = changes_between(self.now, outcome.state), outcome.state
        self._last_id = max([self._last_id, *(one.id for one in newcomers_in(changes))])
        return Step(line, outcome.rolls, marks + outcome.events, changes, given_to(command))

    def _repeated(self, line: str, command: Command, marks: tuple[Event, ...]) -> Step:
        """Run a line that this step has had before, with the dice that it had then."""
        earlier = self._earlier(line)
        same = [one for one in earlier if one.command == line]
        command = rerun.without_spent_dice(command, rerun.rolls_kept(same))
        command = replace(command, earlier_targets=rerun.targets_dealt(same))
        rolls = rerun.rolls_kept(earlier)
        return self._run(line, command, [roll for roll in rolls if roll.name not in command.typed], marks)

    def amended(self, line: str) -> Step:
        """This step, with a new line."""
        for step in reversed(self._versions):
            if step.command == line:
                return self._repeated(line, self._recorded(step), (_AMENDED,))
        command, old = parse_command(line, self.now), Command("")
        with suppress(AffrayError):
            old = self._recorded(self._versions[-1])
        if old.verb == command.verb and old.text == command.text:
            # It keeps what it first took from the library.
            command = replace(command, entries=old.entries, powers=old.powers)
        command, earlier = self._supply(command, self.now), self._earlier(line)
        rolls = _for_new_line(rerun.rolls_kept(earlier), old, command)
        retyped = {key: one for key, one in command.typed.items() if one != old.typed.get(key)}
        typed = {**rerun.without_spent_dice(command, rolls).typed, **retyped}
        dealt = rerun.targets_dealt(earlier) if old.targets == command.targets else {}
        return self._run(line, replace(command, typed=typed, earlier_targets=dealt), rolls, (_AMENDED,))

    def _why_not_passed(self) -> str:
        """Why a `next` or a `skip` is left out, if the one whose turn it ended is now out of the fight."""
        first, holder = self._versions[0], self._played_before.turn
        if first.is_set_aside():  # a branch begins with its corrections worked in
            return first.events[0].words[-1]
        is_out = _gets_a_turn(self._played_before, holder) and not _gets_a_turn(self.now, holder)
        if is_out and holder != self.now.turn:
            return f"{self._played_before.combatants[holder].name} has no turn"
        return ""

    def _why_not_forced(self, line: str, command: Command) -> str:
        """Why a forced deed is left out, if its doer is unable for a reason that was never overruled."""
        action = game_of(self.now.rules).verbs[command.verb]
        is_a_deed = action.barred or any(slot.role == "actor" for slot in action.slots)
        if not (command.args.get("force") and is_a_deed and command.who):
            return ""
        given = next(one for one in self._versions if one.command == line)
        overruled = [event.words[0] for event in given.events if event.is_a(kinds.FORCED)]
        for who in command.who:
            why, then = unable(self.now.combatants[who]), self._played_before.find(who)
            if not why or (then and unable(then) == why) or any(one.endswith(why) for one in overruled):
                return ""
        first = self.now.combatants[command.who[0]]
        return f"{first.name} {unable(first)}"

    def _why_out_of_place(self) -> str:
        """Why the step can't happen, if it would now fall in another fight or outside its own."""
        fight = _fight_of(self.now)
        if fight == _fight_of(self._played_before):
            return ""
        if self.now.campaign and self.now.campaign.present:
            return f"{self.now.campaign.present.title} is not settled"
        return "its fight is not under way"

    def _result_again(self, step: Step) -> Step:
        """A step that holds only its result stands, if the correction changes nothing that it does."""
        corrected = {change[:2] for change in changes_between(self._told_before, self.now)}
        known = all(self.now.find(who) for who, name, _ in step.changes if self._told_before.find(who))
        if not known or any(change[:2] in corrected for change in step.changes):
            raise AffrayError(
                f"Step {self._number} holds only its result, so this correction can't be carried through it. "
                "Make the change in a new step instead."
            )
        self.now = after_changes(self.now, step.changes)
        return step

    def again(self) -> Step:
        """This step, as it goes after the correction."""
        first, told = self._versions[0], self._versions[-1]
        if not told.command:
            return self._result_again(told)
        amended = told.command != first.command or told.opens_with(kinds.AMENDED)
        if not amended and self.now == self._played_before:
            self.now = self._played
            return first
        marks = [_AMENDED] if amended else [one for one in first.events[:1] if one.is_a(kinds.REROLLED)]
        try:
            return self._happening_again(amended, tuple(marks))
        except AffrayError as refusal:
            return _set_aside(told, self.told, kinds.LEFT_OUT, refusal.reason)

    def _happening_again(self, amended: bool, marks: tuple[Event, ...]) -> Step:
        """Run this step's line again. Raises AffrayError if it no longer happens."""
        first, told = self._versions[0], self._versions[-1]
        reason = self._why_out_of_place()
        if reason:
            raise Forbidden(reason)
        if amended:
            flight = changed_flight(told, self._told_before, self.now)
        else:
            flight = changed_flight(first, self._played_before, self.now)
        if flight:  # its line alone no longer gives its result, so it can't be audited
            return replace(self._repeated(told.command, flight, marks), rebuilt=True)
        command = self._recorded(told)
        if command.verb in _PASSING and told.command == first.command:
            reason = self._why_not_passed()
        else:
            reason = self._why_not_forced(told.command, command)
        if reason:
            raise Forbidden(reason)
        return self._repeated(told.command, command, marks)


def corrected(history: History, line: str, dice: Dice, supply: Supply) -> Correction:
    """What an `amend` or a `drop` would do. `dice` gives those that were never rolled."""
    number, new_line = _read(line, history)
    walk = _Rerun(history, number, dice, supply)
    struck = _set_aside(walk.move_to(number), walk.told, kinds.STRUCK_OUT)
    revised = {number: walk.amended(new_line) if new_line else struck}
    states = {number: (walk.told, walk.now)}
    events = [Event(kinds.CORRECTION.name, numbers=(number,), words=struck.events[0].words)]
    state = history.state
    for later in range(number + 1, history.position + 1):
        if walk.now == walk.told:  # the rest goes as it did
            break
        old = walk.move_to(later)
        if old.opens_with(kinds.STRUCK_OUT, kinds.CORRECTION):
            continue
        new = walk.again()
        if new != old:
            revised[later], states[later] = new, (walk.told, walk.now)
            if new.is_set_aside() and not old.is_set_aside():
                events += new.events
    else:
        state = walk.now
    return Correction(number, state, tuple(events), revised, states)
