"""A fight or a campaign in play: commands go in, steps are recorded, and its store follows."""

import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Self

from msgspec.structs import replace

from affray.rules.campaign.settling import Settlement
from affray.rules.delve.memory import renumbered
from affray.rules.dice.sources import Dice, PromptedDice, RecordedDice, Request, Roll, SeededDice
from affray.rules.engine import resolve, scene_from
from affray.rules.errors import AffrayError
from affray.rules.history.changes import changes_between
from affray.rules.history.consequences import consequences
from affray.rules.history.correction import Correction, corrected
from affray.rules.history.history import History
from affray.rules.history.playback import GMPlayback
from affray.rules.history.rerun import recorded_command
from affray.rules.history.steps import Counts, Step, given_to
from affray.rules.model import kinds
from affray.rules.model.campaign import Campaign
from affray.rules.model.command import Command, Entry, Prepared
from affray.rules.model.events import Event
from affray.rules.model.money import figure
from affray.rules.model.state import State
from affray.rules.party.finds import hoard_table_names
from affray.rules.party.hoards import Haul, counted
from affray.rules.party.treasure import names_a_hoard, parse_treasure
from affray.rules.syntax.parser import CORRECTIONS, HISTORY_VERBS, clean_line, parse_command
from affray.rules.text import listed, plural
from affray.saves.content.library import Library
from affray.saves.disk.paths import SESSION_SUFFIX, relative_to, session_beside
from affray.saves.journal.header import HeaderText, Heading, header_text
from affray.saves.journal.store import Store
from affray.saves.sessions.dungeon import Dungeon
from affray.saves.sessions.supplies import Supplies

LONG_STRETCH = 5
"""Dropping this many undone steps, or more, keeps a copy of the session that had them."""


class _Rerolling:
    """Rolls again what Affray rolled, and keeps what the players did."""

    def __init__(self, rolls: Iterable[Roll], dice: Dice) -> None:
        self._dice = dice
        self._recorded = RecordedDice(replace(roll, target=0) for roll in rolls if roll.source != "typed")

    def roll(self, request: Request) -> Roll:
        roll = self._recorded.take(request)
        return roll if roll and roll.source == "asked" else self._dice.roll(request)


class Session:
    """Made by `open_session`. Use it in a `with` block, or call `close`, to let another writer in."""

    def __init__(
        self, path: Path, heading: Heading, history: History, header: HeaderText | None = None
    ) -> None:
        self.heading = heading
        self.history = history
        self.store = Store(path, header or header_text(heading, history), history)
        self.notices: list[str] = []  # for whoever shows this session to pass on
        self.supplies = Supplies(heading.keys_folder(path), Library(history.start.rules.game), self.notices)
        self.stale = ""  # what had changed in its encounter when it was resumed
        self._subscribers: list[Callable[[], None]] = []

    @property
    def path(self) -> Path:
        return self.store.path

    def subscribe(self, changed: Callable[[], None]) -> None:
        """Call `changed` after every step, undo and redo."""
        self._subscribers.append(changed)

    def _changed(self, good_steps: int) -> None:
        self.store.changed(good_steps)
        for changed in self._subscribers:
            changed()

    @property
    def state(self) -> State:
        return self.history.state

    @property
    def campaign(self) -> Campaign:
        """The state's campaign. A lone fight must not ask for it."""
        assert self.state.campaign
        return self.state.campaign

    @property
    def followed_campaign(self) -> Campaign:
        """The campaign, with its rooms under the numbers that the key gives them now."""
        return renumbered(self.campaign, self.dungeon.moves(self.state))

    @property
    def library(self) -> Library:
        return self.supplies.library

    @property
    def dungeon(self) -> Dungeon:
        return self.supplies.dungeon

    def do(self, line: str) -> tuple[Event, ...]:
        """Apply one command and save. A refusal raises AffrayError and changes nothing."""
        events = self.run(line)
        self.save()
        return events

    def run(
        self,
        line: str,
        answers: Sequence[Roll | None] | None = None,
        entries: Sequence[Entry] = (),
        encounter: Prepared | None = None,
    ) -> tuple[Event, ...]:
        """Apply a command without saving. Given `answers`, real dice are asked for by RollNeeded.

        An `add` may be given its `entries`, and a `fight` its `encounter`, in place of those from files.
        """
        line, history = clean_line(line), self.history
        verb, _, rest = line.lower().partition(" ")
        if verb in HISTORY_VERBS:
            if rest:
                raise AffrayError(f"{verb} takes nothing after it.")
            return self._reroll() if verb == "reroll" else self._wind(verb)
        dice, seeded = self._dice(answers)
        if verb in CORRECTIONS:
            made = corrected(history, line, dice, self._supplied)
            self._check_meeting(self.state, made.state)
            events = (*made.events, *consequences(history, made))
            step = Step(line, (), events, changes_between(self.state, made.state))
            return self._append(history.position, step, made.state, seeded.drawn, made.revised)
        command = replace(parse_command(line, self.state), entries=tuple(entries), encounter=encounter)
        return self._record(history.position, line, self._supplied(command, self.state), dice, seeded)

    def foresee(self, line: str, answers: Sequence[Roll | None] | None = None) -> Correction:
        """What an `amend` or a `drop` would do, given the same answers."""
        return corrected(self.history, clean_line(line), self._dice(answers)[0], self._supplied)

    def settlement(self, defeated: str = "") -> Settlement:
        """What settling the campaign's present fight would do."""
        state = self.dungeon.followed(self.state)
        working_copy = scene_from(state, SeededDice(0), narrated=False)
        return Settlement(working_copy, defeated, self.supplies.room_of_the_fight(state))

    def worth_of(self, treasure: str) -> Haul:
        """What the next step would make of this treasure, with the dice that it would roll."""
        between_fights = replace(self.state, rules=self.state.usual_rules or self.state.rules)
        if between_fights.campaign and names_a_hoard(between_fights.rules, treasure):
            tables = self.dungeon.tables(between_fights, [], hoard_table_names(between_fights.rules))
            between_fights = replace(between_fights, campaign=replace(between_fights.campaign, tables=tables))
        working_copy = scene_from(between_fights, self._dice(None)[0])
        return counted(working_copy, parse_treasure(between_fights.rules, treasure))

    def treasure_text(self, treasure: str) -> str:
        """The treasure's sum in words, or why it has none."""
        try:
            haul = self.worth_of(treasure)
        except AffrayError as error:
            return error.problems[0]
        text = f"{figure(haul.worth)} in all" + (f": {haul.working}." if haul.working else ".")
        return f"{text} Also {listed(map(str, haul.wanted))}." if haul.wanted else text

    def meeting_as_a_fight(self) -> State:
        """How the fight with the campaign's meeting would begin, for its odds."""
        return resolve(self.state, self._supplied(Command("fight"), self.state), SeededDice(1)).state

    def _dice(self, answers: Sequence[Roll | None] | None) -> tuple[Dice, SeededDice]:
        seeded = SeededDice(self.heading.seed, self.history.counts(self.history.position).drawn)
        return seeded if answers is None else PromptedDice(answers, seeded), seeded

    def _supplied(self, command: Command, state: State) -> Command:
        fights = state.campaign.fights if state.campaign else 0
        return self.supplies.supply(command, state, seed=self.heading.seed + (fights + 1 << 48))

    def _check_meeting(self, before: State, after: State) -> None:
        """Refuse a step that has led to a meeting with monsters whose figures are unknown."""
        if before.campaign and after.campaign:
            meeting, earlier = after.campaign.meeting, before.campaign.meeting
            if meeting and not meeting.pursuing and meeting.monsters != (earlier and earlier.monsters):
                self.dungeon.check_meeting(after, meeting)

    def _wind(self, verb: str) -> tuple[Event, ...]:
        history = self.history
        number = history.position + (verb == "redo")
        if not self.heading.fixed < number <= len(history):
            raise AffrayError(f"There is nothing to {verb}.")
        history.seek(number)
        events, said = history.events(number), Event(verb, words=(GMPlayback(history).gist(number),))
        history.seek(number - (verb == "undo"))
        self._changed(len(history))
        return (said, *events) if verb == "redo" else (said,)

    def undo_to(self, position: int) -> None:
        """Undo or redo to that position, but never past the steps that came with the file."""
        self.history.seek(max(position, self.heading.fixed))
        self._changed(len(self.history))

    def _reroll(self) -> tuple[Event, ...]:
        history, after = self.history, self.history.position - 1
        step = history.step(history.position) if history.position else None
        if step is None or not any(roll.source == "rolled" and roll.faces for roll in step.rolls):
            raise AffrayError("There is nothing to reroll: Affray rolled no dice in the last step.")
        if not step.command:
            raise AffrayError("The last step holds only its result, so it can't be rerolled.")
        command = recorded_command(step, history.state_at(after), history.state)
        seeded = self._dice(None)[1]
        dice = _Rerolling(step.rolls, seeded)
        return self._record(after, step.command, command, dice, seeded, (Event(kinds.REROLLED.name),))

    def _record(
        self,
        after: int,
        line: str,
        command: Command,
        dice: Dice,
        seeded: SeededDice,
        first: tuple[Event, ...] = (),
    ) -> tuple[Event, ...]:
        before = self.history.state_at(after)
        command = replace(command, step=after + 1, last_id=self.history.counts(after).last_id)
        outcome = resolve(before, command, dice)
        self._check_meeting(before, outcome.state)
        changes = changes_between(before, outcome.state)
        step = Step(line, outcome.rolls, first + outcome.events, changes, given_to(command))
        return self._append(after, step, outcome.state, seeded.drawn)

    def _append(
        self, after: int, step: Step, state: State, drawn: int, revised: Mapping[int, Step] = {}
    ) -> tuple[Event, ...]:
        history = self.history
        undone = len(history) - history.position
        with_undone = self.store.whole_text(len(history)) if undone >= LONG_STRETCH else b""
        history.record(
            after, step, state, Counts(drawn, history.counts(after).last_id, int(time.time())), revised
        )
        if with_undone:
            self.store.keep(with_undone, f"The session with its {plural(undone, 'undone step')}")
        self._changed(after)
        return step.events

    def save(self) -> None:
        """Save any change. Raises NotSaved or InUse, leaving the last good file as it was. Play may go on."""
        self.store.save(self.notices)

    def save_as(self, path: Path) -> None:
        """Save under a new name, and go on saving there."""
        if not (path.name.endswith(SESSION_SUFFIX) or self.state.campaign):
            path = session_beside(path)
        heading = replace(self.heading, sources={})
        if self.state.campaign:  # its keys stay where they are
            heading = replace(heading, folder=relative_to(path.parent, self.dungeon.folder))
        self.store = self.store.moved_to(path, header_text(heading, self.history), self.notices)
        self.heading = heading

    def close(self) -> None:
        """Let another writer in. It doesn't save."""
        self.store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
