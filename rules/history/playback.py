"""A history as one audience may see it. The log, the recap, the replay and the page all read this."""

from collections.abc import Collection, Iterable, Iterator
from functools import cached_property
from itertools import chain

from msgspec import Struct
from msgspec.structs import replace

from affray.rules.combat.sight import as_known, is_unseen, title_for_players
from affray.rules.errors import WrongTime
from affray.rules.history.changes import Replayer
from affray.rules.history.chapters import evenings_back_from, fight_began, prepared_at
from affray.rules.history.history import History
from affray.rules.log.narration import Line, gist, narrate, plain
from affray.rules.log.player_view import (
    PlayerView,
    Sighting,
    party_view,
    player_view,
    seen,
    sightings,
    witnessed,
)
from affray.rules.log.recap import Recap, players_recap, recap_of
from affray.rules.log.story import story_of
from affray.rules.model import kinds
from affray.rules.model.combatant import FELLED, Combatant
from affray.rules.model.events import Event
from affray.rules.model.state import State
from affray.rules.text import fold, plural

_STRENGTH_FIELDS = frozenset(("hp", "max_hp", "status", "side", "hidden", "sheet", "new", "place"))
_STATES_AT_ONCE = 32


class Timeline(Struct):
    """The places that a replay can stop at, each a number of steps. The other lists index them."""

    stops: list[int]
    rounds: list[int]
    deaths: list[int]
    fights: list[int]  # where each of a campaign's begins
    evenings: list[int]  # just before each one's first step
    strength: dict[str, list[int]]  # each side's hit points in the fight at each stop
    peaks: dict[str, int]


def _with_left_out_counted(events: list[Event]) -> list[Event]:
    """A correction's events for the log, where each step that it left out says so in its own place."""
    kept = [event for event in events if not event.is_a(kinds.LEFT_OUT)]
    if len(kept) < len(events):
        kept.append(Event(kinds.LEFT_OUT_IN_ALL.name, words=(plural(len(events) - len(kept), "later step"),)))
    return kept


class Playback:
    """The steps in force, for one audience. Make a new one when the history changes."""

    def __init__(self, history: History) -> None:
        self.history = history
        self.end = history.position
        self._final = history.state
        self.game = history.state.rules.game

    @cached_property
    def began(self) -> int:
        """The position at which the present fight began."""
        return fight_began(self._final)

    @cached_property
    def prepared_at(self) -> int:
        """The last position before the present fight started."""
        return prepared_at(self.history, self._final, self.end)

    @property
    def first(self) -> int:
        """Where a replay begins. In a lone fight that is after the preparation."""
        return 0 if self._final.campaign else self.prepared_at

    def fight_title(self, title: str) -> str:
        """What this audience calls the present fight. `title` is the file's, which a lone fight goes by."""
        return self._final.fight_title(title)

    def names(self) -> list[str]:
        """The names on the roster. Lines that have been drawn stay good until these change."""
        raise NotImplementedError

    def lines(self, number: int, labels: bool = False) -> list[Line]:
        """A step's lines, less whose turn it is. `labels` names each term of a sum."""
        raise NotImplementedError

    def recap(self) -> Recap:
        """The recap of the present fight. Raises WrongTime if there is none."""
        if self._final.between_fights:
            raise WrongTime("A recap is of a fight, and the party is between fights.")
        return self._recap()

    def _recap(self) -> Recap:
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
        """The stops of a replay, and each side's strength at them. It reads every step."""
        timeline, replayer = Timeline([], [], [], [], [], {}, {}), Replayer(self.history.state_at(self.first))
        counted: dict[int, tuple[str, int]] = {}
        totals: dict[str, int] = {}
        fight = None
        evenings = set(evenings_back_from(self.history, self.end) if self._final.campaign else ())
        for number in range(self.first, self.end + 1):
            later = number > self.first
            if later:
                changes = self.history.changes(number)
                replayer.play(changes)
                to_count = list({who for who, name, _ in changes if name in _STRENGTH_FIELDS})
            else:
                to_count = list(replayer.roster)
            for who in to_count:
                if who in counted:
                    side, strength = counted.pop(who)
                    totals[side] -= strength
                one = replayer.roster.get(who)
                side, strength = self._strength(one) if one and one.status == "active" else ("", 0)
                if strength:
                    counted[who] = (side, strength)
                    totals[side] = totals.get(side, 0) + strength
            if number - 1 in evenings:
                timeline.evenings.append(len(timeline.stops) - 1)
            happened = self._kinds(number) if later else set()
            if happened is None:
                continue
            for side, strength in totals.items():
                if side not in timeline.strength:
                    timeline.strength[side] = [0] * len(timeline.stops)
                timeline.strength[side].append(strength)
            if kinds.ROUND.name in happened:
                timeline.rounds.append(len(timeline.stops))
            if happened.intersection(FELLED):
                timeline.deaths.append(len(timeline.stops))
            fight_before, fight = fight, replayer.campaign and replayer.campaign.present
            if fight and fight != fight_before:
                timeline.fights.append(len(timeline.stops))
            timeline.stops.append(number)
        timeline.peaks = {side: max(values) for side, values in timeline.strength.items()}
        return timeline


class GMPlayback(Playback):
    """Everything, for the GM."""

    def names(self) -> list[str]:
        return [one.name for one in self._final.combatants.values()]

    def state_for(self, number: int, events: Iterable[Event]) -> State:
        """A state in which to tell these events of that step, with everyone's latest name."""
        named = (who for event in events for who in (event.who, event.target) if who)
        if all(map(self._final.find, named)):
            return self._final
        then = self.history.state_at(number)
        return replace(then, combatants={**then.combatants, **self._final.combatants})

    def lines(self, number: int, labels: bool = False) -> list[Line]:
        events = [event for event in self.history.events(number) if event.kind != kinds.TURN.name]
        if events and events[0].is_a(kinds.CORRECTION):
            events = _with_left_out_counted(events)
        return narrate(events, self.state_for(number, events), labels)

    def gist(self, number: int, most: int = 200) -> str:
        """The step in a line."""
        events = self.history.events(number)
        return gist(events, self.state_for(number, events), most)

    def _recap(self) -> Recap:
        numbers = range(self.began + 1, self.end + 1)
        return recap_of((event for number in numbers for event in self.history.events(number)), self._final)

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
        """The present fight, just before it started."""
        return self.history.state_at(self.prepared_at)

    def _never_met(self, state: State) -> Collection[int]:
        """Those whom a step that left this state must not tell of, although they are not hidden."""
        if state.campaign is None:
            return self.prepared.removed
        if state.campaign.present and not state.round:  # the GM may still be preparing the fight
            return {*state.combatants, *state.removed}.difference(state.campaign.present.members)
        return ()

    def _state_after(self, number: int) -> State:
        """The state after the step, in which to tell it. Neighbouring steps are worked out together."""
        if number <= self.first:
            return self.history.start if self._final.campaign else self.prepared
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
        """What the players saw at that position."""
        state = self._state_after(position)
        if state.campaign and not state.round:
            return party_view(state)
        return player_view(state, self._events_back_from(position))

    @cached_property
    def view(self) -> PlayerView:
        """What they see at the end, with their own characters' cards."""
        return player_view(self._final, self._events_back_from(self.end), cards=True)

    @cached_property
    def known(self) -> State:
        """How it stands at the end, with only those whom the players know of."""
        known = as_known(self._final)
        met = {who: one for who, one in known.removed.items() if who not in self.prepared.removed}
        return replace(known, removed=met)

    def fight_title(self, title: str) -> str:
        title = self._final.fight_title(title)
        at_first = self.history.state_at(self.began).combatants.values()
        return title_for_players(title, self._final, (*at_first, *self.prepared.combatants.values()))

    def sightings(self, number: int) -> list[Sighting]:
        """What they saw of that step."""
        state = self._state_after(number)
        sighted = sightings(self.history.events(number), state, self._never_met(state))
        if state.campaign and any(one.kind == kinds.ROUND.name and one.number == 1 for one in sighted):
            # They hear of a fight only when it starts, since the GM may prepare one that never comes.
            sighted.insert(0, Sighting(kinds.GOES_IN.name, "A fight begins."))
        return sighted

    def names(self) -> list[str]:
        return sorted(one.name for one in self.view_at(self.end).combatants)

    def lines(self, number: int, labels: bool = False) -> list[Line]:
        happened = (self.game.kinds[event.kind] for event in self.history.events(number))
        if not any((kind.public or kind.party) and kind is not kinds.TURN for kind in happened):
            return []  # the page may have to look back over thousands of these
        return story_of(self.sightings(number), self.game)

    def _recap(self) -> Recap:
        steps = (
            witnessed(self.history.events(number), self._state_after(number), self.prepared.removed)
            for number in range(self.began + 1, self.end + 1)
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
    """The history as the players saw it, or else as the GM did."""
    return PlayersPlayback(history) if players else GMPlayback(history)
