"""A fight in play: commands go in, steps are recorded, and the file follows."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Self

from msgspec.structs import replace

from affray.rules import limits
from affray.rules.actions import Command, Entry
from affray.rules.changes import changes_between, entry_from, flattened
from affray.rules.engine import resolve
from affray.rules.errors import AffrayError
from affray.rules.events import Event
from affray.rules.parser import HISTORY_VERBS, clean_line, parse_command
from affray.rules.rolls import Dice, PromptedDice, RecordedDice, Request, Roll, SeededDice
from affray.rules.state import State
from affray.rules.text import plural
from affray.saves import session_file, storage
from affray.saves.draft import Draft
from affray.saves.history import History
from affray.saves.library import Library
from affray.saves.recruiting import with_entries
from affray.saves.session_file import Heading
from affray.saves.steps import Step
from affray.saves.toml_reader import read_bytes

if TYPE_CHECKING:
    from filelock import BaseFileLock

LONG_STRETCH = 5
"""Dropping this many undone steps, or more, keeps a copy of the session that had them."""
_OPENING_BYTES = 200
DRAFT_FROM_BYTES = 2**18


class _Rerolling:
    """Rolls again what Affray rolled, and keeps what the players did."""

    def __init__(self, rolls: Iterable[Roll], dice: Dice) -> None:
        self._dice = dice
        self._recorded = RecordedDice(rolls)

    def roll(self, request: Request) -> Roll:
        roll = self._recorded.take(request)
        return roll if roll and roll.source == "asked" else self._dice.roll(request)


def recorded_command(step: Step, state: State) -> Command:
    return replace(parse_command(step.command, state), entries=tuple(map(entry_from, step.entries)))


class Session:
    """Made by `open_session`. Use it in a `with` block, or call `close`, to let another writer in."""

    def __init__(self, path: Path, heading: Heading, history: History) -> None:
        self.path = path
        self.heading = heading
        self.history = history
        self.library = Library(history.start.rules.game)
        self.notices: list[str] = []  # for whoever shows this session to pass on
        self.stale = ""  # what had changed in its encounter when it was resumed
        self.unsaved = True
        self.on_disk: tuple[int, ...] | None = None  # the file's signature when it was last read or written
        self.lock: BaseFileLock | None = None
        self._header = session_file.header_text(heading, history)
        self._copies: dict[Path, tuple[bytes, str]] = {}  # to be kept before the file is next replaced
        self._draft: Draft | None = None
        if len(self._header) + len(history.text) > limits.SESSION_BYTES - _OPENING_BYTES:
            raise AffrayError(f"{path}: it would be over the limit of {limits.SESSION_BYTES // 2**20} MiB.")

    @property
    def state(self) -> State:
        return self.history.state

    def do(self, line: str) -> tuple[Event, ...]:
        """Apply one command and save. A refusal raises AffrayError and changes nothing."""
        events = self.run(line)
        self.save()
        return events

    def run(
        self, line: str, answers: Sequence[Roll | None] | None = None, entries: Sequence[Entry] = ()
    ) -> tuple[Event, ...]:
        """Apply a command without saving. Given `answers`, real dice are asked for by RollNeeded."""
        line, history = clean_line(line), self.history
        verb, _, rest = line.lower().partition(" ")
        if verb in HISTORY_VERBS:
            if rest:
                raise AffrayError(f"{verb} takes nothing after it.")
            return self._reroll() if verb == "reroll" else self._wind(verb)
        command = replace(parse_command(line, self.state), entries=tuple(entries))
        if command.verb == "add" and not entries:
            command = with_entries(command, self.state, self.library)
        seeded = SeededDice(self.heading.seed, history.drawn(history.position))
        dice = seeded if answers is None else PromptedDice(answers, seeded)
        return self._record(history.position, line, command, dice, seeded)

    def _wind(self, verb: str) -> tuple[Event, ...]:
        history = self.history
        number = history.position + (verb == "redo")
        if not 1 <= number <= len(history):
            raise AffrayError(f"There is nothing to {verb}.")
        history.seek(number - (verb == "undo"))
        self.unsaved = True
        step = history.step(number)
        said = Event(verb, words=(step.command[:200],))
        return (said, *step.events) if verb == "redo" else (said,)

    def _reroll(self) -> tuple[Event, ...]:
        history = self.history
        step = history.step(history.position) if history.position else None
        if step is None or not any(roll.source == "rolled" and roll.faces for roll in step.rolls):
            raise AffrayError("There is nothing to reroll: Affray rolled no dice in the last step.")
        command = recorded_command(step, history.state_at(history.position - 1))
        seeded = SeededDice(self.heading.seed, step.drawn)
        dice = _Rerolling(step.rolls, seeded)
        return self._record(history.position - 1, step.command, command, dice, seeded, (Event("rerolled"),))

    def _record(
        self,
        after: int,
        line: str,
        command: Command,
        dice: Dice,
        seeded: SeededDice,
        first: tuple[Event, ...] = (),
    ) -> tuple[Event, ...]:
        history = self.history
        before = history.state_at(after)
        outcome = resolve(before, command, dice)
        changes = changes_between(before, outcome.state)
        step = Step(
            line, outcome.rolls, first + outcome.events, changes, seeded.drawn, flattened(command.entries)
        )
        block = history.encode(after, step, limits.SESSION_BYTES - _OPENING_BYTES - len(self._header))
        if (undone := len(history) - history.position) >= LONG_STRETCH:
            self.keep(
                b"".join((self._opening(len(history)), self._header, history.text)),
                f"The session with its {plural(undone, 'undone step')}",
            )
        history.record(after, block, outcome.state)
        if self._draft:
            self._draft.rewind(after)
        self.unsaved = True
        return step.events

    def _opening(self, position: int) -> bytes:
        return session_file.opening_text(len(self.history), position)

    def keep(self, data: bytes, what: str) -> None:
        """Have the next save first put this beside the session."""
        self._copies[storage.unused_name(self.path, "kept", self._copies)] = (data, what)

    def save(self) -> None:
        """Raises NotSaved or InUse, leaving the last good file as it was. Play may go on."""
        if not self.unsaved:
            return
        self.lock = self.lock or storage.take_lock(self.path)
        if (found := storage.signature(self.path)) not in (None, self.on_disk):
            self.keep(read_bytes(self.path, limits.SESSION_BYTES), "The session that was there")
            self.on_disk = found
        for path, (data, what) in list(self._copies.items()):
            storage.write_atomically(path, [data])
            del self._copies[path]
            self.notices.append(f"{what} is kept as {path.name}.")
        opening = self._opening(self.history.position)
        if not (self._draft and self._draft.finish(opening)):
            self._drop_draft()
            storage.write_atomically(self.path, (opening, self._header, self.history.text))
        self.on_disk, self.unsaved = storage.signature(self.path), False

    def prepare_next_save(self) -> None:
        """For a spare moment. It only saves time, so a failure is left for the save itself to report."""
        if self.lock and not self.unsaved and len(self.history.text) >= DRAFT_FROM_BYTES:
            self._drop_draft()
            with suppress(OSError):
                self._draft = Draft(
                    self.path, self._opening(self.history.position), self._header, self.history
                )

    def _drop_draft(self) -> None:
        if self._draft:
            self._draft.close()
        self._draft = None

    def save_as(self, path: Path) -> None:
        """Save under a new name, and go on saving there."""
        path = path if path.name.endswith(storage.SESSION_SUFFIX) else storage.session_beside(path)
        if storage.exists(path):
            raise AffrayError(f"{path} exists already. Choose another name.")
        storage.make_folder(path.parent)
        moved = Session(path, replace(self.heading, sources={}), self.history)
        for data, what in self._copies.values():
            moved.keep(data, what)
        try:
            moved.save()
        except AffrayError:
            moved.close()
            raise
        self.close()
        vars(self).update(vars(moved))

    def close(self) -> None:
        self._drop_draft()
        storage.release_lock(self.lock)
        self.lock = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
