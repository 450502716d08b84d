"""A fight's steps and the undo position. Any state is a few recorded outcomes past a checkpoint."""

import zlib

from msgspec import DecodeError

from affray.rules import limits
from affray.rules.errors import AffrayError
from affray.rules.model.changes import Change, Player
from affray.rules.model.events import Event
from affray.rules.model.state import State
from affray.saves.sessions import step_format
from affray.saves.sessions.step_format import MARKER, Step

_CHECKPOINT_BYTES, _CHECKPOINT_BYTES_EACH = 4096, 32


class History:
    def __init__(self, start: State, drawn: int) -> None:
        self.start = start
        self.start_drawn = drawn
        self.state = start
        self.position = 0
        self.text = bytearray()  # every step, ready to be saved
        self._ends = [0]
        self._checksums = [0]  # of `text`, as far as each step
        self._checkpoints = {0: start}

    def __len__(self) -> int:
        return len(self._ends) - 1

    @property
    def checksum(self) -> int:
        return self._checksums[-1]

    def _block(self, number: int) -> bytes:
        return bytes(self.text[self._ends[number - 1] + len(MARKER) : self._ends[number]])

    def text_length(self, position: int) -> int:
        """How much of `text` the first steps take."""
        return self._ends[position]

    def step(self, number: int) -> Step:
        """Steps count from 1."""
        return step_format.decode_step(self._block(number))

    def events(self, number: int) -> tuple[Event, ...]:
        return step_format.events_in(self._block(number))

    def drawn(self, position: int) -> int:
        return step_format.drawn_in(self._block(position)) if position else self.start_drawn

    def changes(self, number: int) -> list[Change]:
        return step_format.changes_in(self._block(number))

    def prepared(self) -> int:
        """How many of the steps in force came before the fight started."""
        steps = range(1, self.position + 1) if self.state.round else ()
        starts = (n for n in steps if any(change[:2] == (0, "round") for change in self.changes(n)))
        return next(starts, self.position + 1) - 1

    def blocks(self, position: int) -> list[bytes]:
        return [self._block(number) for number in range(1, position + 1)]

    def state_at(self, position: int) -> State:
        if position == self.position:
            return self.state
        base = next(number for number in range(position, -1, -1) if number in self._checkpoints)
        base, state = (
            (self.position, self.state)
            if base < self.position < position
            else (base, self._checkpoints[base])
        )
        player = Player(state)
        for number in range(base + 1, position + 1):
            player.play(self.changes(number))
        return player.state()

    def seek(self, position: int) -> None:
        self.state, self.position = self.state_at(position), position

    def _store(self, block: bytes) -> None:
        self.text += (text := MARKER + block)
        self._checksums.append(zlib.crc32(text, self._checksums[-1]))
        self._ends.append(len(self.text))

    def _due_checkpoint(self, roster_size: int) -> bool:
        """Replaying costs by the length of the steps. A checkpoint copies the roster, so it costs by that."""
        since = len(self.text) - self._ends[next(reversed(self._checkpoints))]
        return since >= max(_CHECKPOINT_BYTES, _CHECKPOINT_BYTES_EACH * roster_size)

    def load(self, blocks: list[bytes]) -> None:
        """Take in saved steps up to the first that is damaged, and stand after them."""
        player = Player(self.start)
        for number, block in enumerate(blocks, 1):
            if not step_format.is_whole(number, block):
                break
            try:
                player.play(step_format.changes_in(block))
            except (KeyError, TypeError, ValueError, DecodeError):
                self.seek(len(self))
                return
            self._store(block if block.endswith(b"\n") else block + b"\n")
            if self._due_checkpoint(len(player.roster)):
                self._checkpoints[number] = player.state()
        self.state, self.position = player.state(), len(self)

    def encode(self, after: int, step: Step, room: int) -> bytes:
        """A step to follow the first `after`, unless it would take the session past a limit."""
        if after >= limits.STEPS:
            raise AffrayError(
                f"The session is at the limit of {limits.STEPS:,} steps. Carry on in a new one."
            )
        block = step_format.encode_step(after + 1, step)
        if self._ends[after] + len(MARKER) + len(block) > room:
            most = limits.SESSION_BYTES // 2**20
            raise AffrayError(f"The session would pass the limit of {most} MiB. Carry on in a new one.")
        return block

    def record(self, after: int, block: bytes, state: State) -> None:
        """Drop whatever follows the first `after` steps, and add one."""
        del self.text[self._ends[after] :], self._ends[after + 1 :], self._checksums[after + 1 :]
        while next(reversed(self._checkpoints)) > after:
            self._checkpoints.popitem()
        self._store(block)
        self.state, self.position = state, after + 1
        if self._due_checkpoint(len(state.combatants)):
            self._checkpoints[self.position] = state
