"""A fight summed up: for the GM from its events, and for the players from what they saw."""

from collections import Counter
from collections.abc import Iterable, Sequence

from msgspec import Struct

from affray.rules.combat.kills import kills_among
from affray.rules.game import game_of
from affray.rules.log.narration import sentence
from affray.rules.log.player_view import Sighting, seen
from affray.rules.model import kinds
from affray.rules.model.combatant import FELLED, Combatant
from affray.rules.model.events import Event
from affray.rules.model.rulebook import GameData
from affray.rules.model.state import State
from affray.rules.text import listed, plural


class Score(Struct, frozen=True):
    """One combatant's line of a recap."""

    name: str
    side: str
    status: str
    health: str
    dealt: int | None
    taken: int | None
    kills: int
    experience: int | None = None


class Recap(Struct, frozen=True):
    """A fight's outcome, its turning points and everyone's score."""

    outcome: str
    turning_points: dict[int, list[str]]  # by round
    scores: list[Score]


class _Tally:
    """Running totals for a recap, by combatant id. Damage is the hit points really lost."""

    def __init__(self, game: GameData) -> None:
        self._game = game
        self.round = 0
        self.dealt: Counter[int] = Counter()
        self.taken: Counter[int] = Counter()
        self.felled_by: dict[int, int] = {}
        self.points: dict[int, list[str]] = {}

    def count(self, kind: str, who: int, target: int, number: int) -> None:
        """Add one event to the totals."""
        if kind == kinds.ROUND.name:
            self.round = number
        elif kind in (kinds.HARM.name, kinds.LAST_HARM.name):
            self.dealt[who] += number
            self.taken[target] += number
        elif kind == kinds.ACTIVE.name:
            self.felled_by.pop(target, None)
        elif kind in FELLED and who:
            self.felled_by[target] = who

    def turning_point(self, kind: str, text: str, who: str, target: str) -> None:
        """Note a turning point of the present round."""
        if kind in (kinds.JOINS.name, kinds.JOINS_MORE.name):
            text = f"{target} arrives."
        told = f"{text[:-1]}, at the hands of {who}." if who else text
        self.points.setdefault(self.round, []).append(told)

    def last_turning_round(self) -> int:
        return max(1, max(self.points, default=self.round))

    def outcome(self, sides: Sequence[str]) -> str:
        """Say how the fight stands, given the sides that are left."""
        word = self._game.round_word.lower()
        if not self.round:
            return "The fight has not started."
        if len(sides) > 1:
            return f"Undecided in {word} {self.round}. Still standing: {listed(sides)}."
        if sides:
            end = f"Won by {sides[0]}"
        else:
            end = "Nobody was left standing"
        return f"{end} after {plural(self.last_turning_round(), word)}."


def _status(state: State, one: Combatant) -> str:
    if one.id in state.removed and one.status == "active":
        return "removed"
    return one.status


def _everyone(state: State) -> list[Combatant]:
    return [one for _, one in sorted({**state.combatants, **state.removed}.items())]


def recap_of(events: Iterable[Event], state: State) -> Recap:
    """Sum up a fight for the GM. `state` is how it stands after the events."""
    game = game_of(state.rules)
    tally = _Tally(game)
    for event in events:
        tally.count(event.kind, event.who, event.target, event.numbers[0] if event.numbers else 0)
        if game.kinds[event.kind].turning_point:
            who = state.anyone(event.who).name if event.who else ""
            tally.turning_point(event.kind, sentence(event, state), who, state.anyone(event.target).name)
    everyone = _everyone(state)
    felled = Counter(tally.felled_by.values())
    earned = game.experience(state.rules, everyone, kills_among(everyone))
    scores = [
        Score(
            one.name,
            one.true_side,
            _status(state, one),
            f"{one.hp}/{one.max_hp}",
            tally.dealt[one.id],
            tally.taken[one.id],
            felled[one.id],
            int(earned[one.id] * game.kept_share(state.rules, one)) if one.id in earned else None,
        )
        for one in everyone
    ]
    return Recap(tally.outcome(state.sides_standing()), tally.points, scores)


def players_recap(sighted: Iterable[tuple[Event, Sighting]], known: State) -> Recap:
    """Sum up a fight for the players. `known` is its last state, as far as they know it."""
    game = known.rules.game
    tally = _Tally(game)
    for event, sighting in sighted:
        tally.count(sighting.kind, event.who if sighting.who else 0, event.target, sighting.number)
        if game.kinds[sighting.kind].turning_point:
            tally.turning_point(sighting.kind, sighting.text, sighting.who, sighting.target)
    kills = Counter(tally.felled_by.values())
    in_sight = [(one.id, seen(known.rules, one), _status(known, one)) for one in _everyone(known)]
    scores = [
        Score(
            one.name,
            one.side,
            status,
            one.health_text,
            None,
            tally.taken[who] if one.own else None,
            kills[who],
        )
        for who, one, status in in_sight
    ]
    sides = list(dict.fromkeys(one.side for _, one, status in in_sight if status == "active"))
    # Whether anyone lurks is not theirs to know, so it is won only if play stopped at the last turning point.
    if len(sides) < 2 and tally.round > max(1, max(tally.points, default=0)):
        outcome = f"{game.round_word} {tally.round} is under way. In sight: {listed(sides) or 'nobody'}."
        return Recap(outcome, tally.points, scores)
    return Recap(tally.outcome(sides), tally.points, scores)
