"""A fight as one audience may see it. The log, the recap, the replay and the players' view all read this."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import chain

from msgspec import Struct
from msgspec.structs import replace

from affray.rules.log.narration import Line, narrate, plain
from affray.rules.log.player_view import (
    PlayerView,
    Sighting,
    as_known,
    is_unseen,
    player_view,
    public_name,
    seen,
    sightings,
    witnessed,
)
from affray.rules.log.recap import Recap, players_recap, recap_of
from affray.rules.log.story import story_of
from affray.rules.model import kinds
from affray.rules.model.combatant import FELLED, Combatant
from affray.rules.model.dungeon.meetings import fight_title
from affray.rules.model.events import Event
from affray.rules.model.recording.changes import Replayer
from affray.rules.model.state import State
from affray.rules.text import fold, without_number
from affray.saves.sessions.history import History

_STRENGTH_FIELDS = frozenset(("hp", "max_hp", "status", "side", "hidden", "sheet", "new", "removed"))
_STATES_AT_ONCE = 32


class Timeline(Struct):
    """The places that a replay can stop at, each a number of steps. `rounds` and `deaths` index them."""

    stops: list[int]
    rounds: list[int]
    deaths: list[int]
    strength: dict[str, list[int]]  # each side's hit points in the fight at each stop
    peaks: dict[str, int]


class Playback:
    """The steps in force, for one audience. Make a new one when the history changes."""

    def __init__(self, history: History) -> None:
        self.history = history
        self.end = history.position
        self._final = history.state
        self.game = history.state.rules.game

    @cached_property
    def first(self) -> int:
        """Where a replay begins, which is after the preparation."""
        return self.history.prepared()

    def title(self, title: str) -> str:
        """What this audience is told in place of the file's title."""
        return title

    def names(self) -> list[str]:
        """The lines stay the same while these do."""
        raise NotImplementedError

    def lines(self, number: int, labels: bool = False) -> list[Line]:
        """A step's lines, less whose turn it is. `labels` names each term of a sum."""
        raise NotImplementedError

    def recap(self) -> Recap:
        raise NotImplementedError

    def _kinds(self, number: int) -> set[str] | None:
        """The kinds of event in a step, or None if it is no place for a replay to stop."""
        raise NotImplementedError

    def _strength(self, combatant: Combatant) -> tuple[str, int]:
        """The side that they count for, and how much."""
        raise NotImplementedError

    def is_players(self, side: str) -> bool:
        return self._final.rules.is_players(side)

    def find(self, text: str, after: int, backwards: bool = False) -> int | None:
        """The next step whose lines hold the text, going round the end."""
        for offset in range(1, self.end + 1):
            number = (after - 1 + (-offset if backwards else offset)) % self.end + 1
            if any(fold(text) in fold(plain(line)) for line in self.lines(number)):
                return number
        return None

    @cached_property
    def timeline(self) -> Timeline:
        timeline, replayer = Timeline([], [], [], {}, {}), Replayer(self.history.state_at(self.first))
        counted: dict[int, tuple[str, int]] = {}
        totals: dict[str, int] = {}
        for number in range(self.first, self.end + 1):
            later = number > self.first
            changes = self.history.changes(number) if later else []
            replayer.play(changes)
            for who in (
                {who for who, name, _ in changes if name in _STRENGTH_FIELDS} if later else replayer.roster
            ):
                if who in counted:
                    side, strength = counted.pop(who)
                    totals[side] -= strength
                one = replayer.roster.get(who)
                side, strength = self._strength(one) if one and one.status == "active" else ("", 0)
                if strength:
                    counted[who] = (side, strength)
                    totals[side] = totals.get(side, 0) + strength
            if (happened := self._kinds(number) if later else set()) is None:
                continue
            for side, strength in totals.items():
                if side not in timeline.strength:
                    timeline.strength[side] = [0] * len(timeline.stops)
                timeline.strength[side].append(strength)
            timeline.rounds += [len(timeline.stops)] if kinds.ROUND.name in happened else []
            timeline.deaths += [len(timeline.stops)] if happened.intersection(FELLED) else []
            timeline.stops.append(number)
        timeline.peaks = {side: max(values) for side, values in timeline.strength.items()}
        return timeline


class GMPlayback(Playback):
    """Everything, for the GM."""

    def names(self) -> list[str]:
        return [one.name for one in self._final.combatants.values()]

    def lines(self, number: int, labels: bool = False) -> list[Line]:
        events = (event for event in self.history.events(number) if event.kind != kinds.TURN.name)
        return narrate(events, self._final, labels)

    def recap(self) -> Recap:
        events = (event for number in range(1, self.end + 1) for event in self.history.events(number))
        return recap_of(events, self._final)

    def _kinds(self, number: int) -> set[str]:
        return {event.kind for event in self.history.events(number)}

    def _strength(self, combatant: Combatant) -> tuple[str, int]:
        return combatant.side, combatant.hp


class PlayersPlayback(Playback):
    """What the players saw. They meet the fight as it stood at the start, whatever was prepared before."""

    def __init__(self, history: History) -> None:
        super().__init__(history)
        self._states: dict[int, State] = {}

    @cached_property
    def prepared(self) -> State:
        return self.history.state_at(self.first)

    def _state_after(self, number: int) -> State:
        """A step is told as it was seen at the time. Neighbouring steps are worked out together."""
        if number <= self.first:
            return self.prepared
        if number == self.end:
            return self._final
        if number not in self._states:
            base = max(self.first, (number - 1) // _STATES_AT_ONCE * _STATES_AT_ONCE)
            replayer = Replayer(self._states.get(base) or self.history.state_at(base))
            self._states = {}
            for step in range(base + 1, min(self.end, base + _STATES_AT_ONCE) + 1):
                replayer.play(self.history.changes(step))
                self._states[step] = replayer.state()
        return self._states[number]

    def _events_back_from(self, position: int) -> Iterator[Event]:
        for number in range(position, self.first, -1):
            yield from reversed(self.history.events(number))

    def view_at(self, position: int) -> PlayerView:
        return player_view(self._state_after(position), self._events_back_from(position))

    @cached_property
    def view(self) -> PlayerView:
        return player_view(self._final, self._events_back_from(self.end), cards=True)

    @cached_property
    def known(self) -> State:
        """How it stands at the end, with only those whom the players know of."""
        known = as_known(self._final)
        met = {who: one for who, one in known.removed.items() if who not in self.prepared.removed}
        return replace(known, removed=met)

    def title(self, title: str) -> str:
        """A meeting's fight is named for its monsters, whom the GM may then have hidden or disguised."""
        start = self.history.start
        if start.campaign:
            return title
        foes = (one for one in start.combatants.values() if not start.rules.is_players(one.true_side))
        if title == fight_title(one.kind for one in foes if not one.hidden):
            return fight_title(sorted(one.kind for one in self.view.combatants if not one.own))
        prepared = self.prepared
        in_sight = set(map(public_name, as_known(prepared).combatants.values()))
        known = " ".join(in_sight.union(one.name for one in self.view.combatants)).casefold()
        roster = (*self.history.start.combatants.values(), *prepared.combatants.values())
        names = {without_number(name).casefold() for one in roster for name in (one.kind, one.name)}
        secrets = (name for name in names if name not in known and name in title.casefold())
        if any(re.search(rf"(?<!\w){re.escape(name)}(e?s)?(?!\w)", title.casefold()) for name in secrets):
            return "A fight"
        return title

    def sightings(self, number: int) -> list[Sighting]:
        return sightings(self.history.events(number), self._state_after(number), self.prepared.removed)

    def names(self) -> list[str]:
        return sorted(one.name for one in self.view.combatants)

    def lines(self, number: int, labels: bool = False) -> list[Line]:
        happened = (self.game.kinds[event.kind] for event in self.history.events(number))
        if not any((kind.public or kind.party) and kind is not kinds.TURN for kind in happened):
            return []  # the page may have to look back over thousands of these
        return story_of(self.sightings(number), self.game)

    def recap(self) -> Recap:
        steps = (
            witnessed(self.history.events(number), self._state_after(number), self.prepared.removed)
            for number in range(1, self.end + 1)
        )
        return players_recap(chain.from_iterable(steps), self.known)

    def _kinds(self, number: int) -> set[str] | None:
        # A step of which they saw nothing would betray itself by taking a key.
        return {one.kind for one in self.sightings(number)} or None

    def _strength(self, combatant: Combatant) -> tuple[str, int]:
        rules = self._final.rules
        if is_unseen(rules, combatant):
            return combatant.side, 0
        as_seen = seen(rules, combatant)
        return as_seen.side, as_seen.gauge[0]


def playback_for(history: History, players: bool) -> Playback:
    return PlayersPlayback(history) if players else GMPlayback(history)
