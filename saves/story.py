"""A fight as one audience may see it. The log, the recap, the replay and the players' view all read this."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from msgspec import Struct

from affray.rules import secrecy
from affray.rules.changes import Player
from affray.rules.events import Event
from affray.rules.narration import Line, narrate, plain
from affray.rules.recap import Recap, recap_of
from affray.rules.state import FELLED, Combatant, State
from affray.rules.text import fold
from affray.saves.history import History

_STRENGTH_FIELDS = frozenset(("hp", "max_hp", "status", "side", "hidden", "new", "removed"))


class Timeline(Struct):
    """The places that a replay can stop at, each a number of steps. `rounds` and `deaths` index them."""

    stops: list[int]
    rounds: list[int]
    deaths: list[int]
    strength: dict[str, list[int]]  # each side's hit points in the fight at each stop
    peaks: dict[str, int]


class Story:
    """The steps in force. Make a new one when the history changes."""

    def __init__(self, history: History, players: bool = False) -> None:
        self.history = history
        self.players = players
        self.end = history.position
        self._whole = history.state
        self._hidden = secrecy.hidden_ids(history.state) if players else frozenset()
        self.final = self._seen(history.state)

    def _seen(self, state: State) -> State:
        return secrecy.public_state(state, self._hidden) if self.players else state

    def state_at(self, position: int) -> State:
        return self._seen(self.history.state_at(position))

    def events(self, number: int) -> Sequence[Event]:
        events = self.history.events(number)
        return secrecy.public_events(events, self._whole, self._hidden) if self.players else events

    def all_events(self) -> Iterator[Event]:
        return (event for number in range(1, self.end + 1) for event in self.events(number))

    def lines(self, number: int, labels: bool = False, without: str = "") -> list[Line]:
        return narrate((event for event in self.events(number) if event.kind != without), self.final, labels)

    def recap(self) -> Recap:
        return recap_of(self.all_events(), self.final, experience=not self.players)

    def find(self, text: str, after: int, backwards: bool = False) -> int | None:
        """The next step whose lines hold the text, going round the end."""
        for offset in range(1, self.end + 1):
            number = (after - 1 + (-offset if backwards else offset)) % self.end + 1
            if any(fold(text) in fold(plain(line)) for line in self.lines(number)):
                return number
        return None

    def _strength(self, combatant: Combatant) -> int:
        if combatant.status != "active":
            return 0
        if not self.players:
            return combatant.hp
        secret = combatant.hidden or combatant.id in self._hidden
        return 0 if secret else secrecy.public_combatant(self._whole, combatant).hp

    @cached_property
    def timeline(self) -> Timeline:
        timeline, player = Timeline([], [], [], {}, {}), Player(self.history.start)
        counted: dict[int, tuple[str, int]] = {}
        totals: dict[str, int] = {}
        for number in range(self.end + 1):
            changes = self.history.changes(number) if number else []
            player.play(changes)
            touched = (
                {who for who, name, _ in changes if name in _STRENGTH_FIELDS} if number else player.roster
            )
            for who in touched:
                if who in counted:
                    side, strength = counted.pop(who)
                    totals[side] -= strength
                if (one := player.roster.get(who)) and (strength := self._strength(one)):
                    counted[who] = (one.side, strength)
                    totals[one.side] = totals.get(one.side, 0) + strength
            kinds = {event.kind for event in self.events(number)} if number else set()
            # A step of which the players saw nothing would betray itself by taking a key.
            if number and self.players and not kinds:
                continue
            for side, strength in totals.items():
                if side not in timeline.strength:
                    timeline.strength[side] = [0] * len(timeline.stops)
                timeline.strength[side].append(strength)
            timeline.rounds += [len(timeline.stops)] if "round" in kinds else []
            timeline.deaths += [len(timeline.stops)] if kinds.intersection(FELLED) else []
            timeline.stops.append(number)
        timeline.peaks = {side: max(values) for side, values in timeline.strength.items()}
        return timeline
