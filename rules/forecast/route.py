"""A party's chance in one room, or in several in a row with wounds, deaths and spent spells carrying on."""

from collections.abc import Iterable, Sequence
from random import Random
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from affray.rules import limits
from affray.rules.campaign.aftermath import back_with_the_party, out_of_the_fight, renumbered, rounds_later
from affray.rules.campaign.marching import in_formation, in_their_rank
from affray.rules.combat.entries import how_many
from affray.rules.combat.traits import is_alive_and_present, names_to_stock, spells_left
from affray.rules.dice.sources import SeededDice
from affray.rules.engine import resolve, scene_from
from affray.rules.errors import AffrayError
from affray.rules.forecast.quick_dice import QuickDice
from affray.rules.forecast.simulation import Plan, Simulator
from affray.rules.model.combatant import Combatant
from affray.rules.model.command import Command
from affray.rules.model.dungeon.places import Group
from affray.rules.model.powers import Power
from affray.rules.model.rulebook import Rulebook
from affray.rules.model.state import State

ROUTE_POLICY = "thrifty"
ROOM_POLICY = "random"  # with no fight to come, nothing is worth keeping
_MOST_SIMULATORS = 200  # that are kept, one for each way that a room's counts have fallen


class Forecast(NamedTuple):
    """The party after a room. All but the chance are means, over fights that were lost too."""

    wins: float  # the chance of having won this fight and every one before it
    deaths: float
    standing: float
    hp: float
    spells: float


class Totals(Struct):
    """Sums over many walks, of how the party stands after one room."""

    wins: int = 0
    deaths: int = 0
    standing: int = 0
    hp: int = 0
    spells: int = 0

    def add(self, other: "Totals") -> None:
        for name in self.__struct_fields__:
            setattr(self, name, getattr(self, name) + getattr(other, name))


class RouteResults(Struct):
    """The totals after each room of a route."""

    after: list[Totals]  # each room
    fights: int = 0
    refusals: set[str] = set()  # what the engine refused, which ended someone's turn

    def merge(self, other: "RouteResults") -> None:
        self.fights += other.fights
        self.refusals |= other.refusals
        for ours, theirs in zip(self.after, other.after, strict=True):
            ours.add(theirs)

    def forecasts(self) -> list[Forecast]:
        """Return the party's means after each room."""
        return [_means(totals, self.fights) for totals in self.after]


def _means(totals: Totals, fights: int) -> Forecast:
    return Forecast(*(getattr(totals, name) / fights for name in Forecast._fields))


def _totals(rules: Rulebook, party: Sequence[Combatant], has_won: bool) -> Totals:
    standing = [one for one in party if one.status == "active"]
    spells = sum(spells_left(rules, one) for one in standing)
    deaths = sum(one.status == "dead" for one in party)
    return Totals(int(has_won), deaths, len(standing), sum(one.hp for one in standing), spells)


class Route(Struct, frozen=True):
    """A party and the rooms that it fights through, in order."""

    party: State
    rooms: tuple[tuple[Group, ...], ...]
    seed: int
    morale: bool = False
    policy: str = ROUTE_POLICY

    def simulator(self) -> "RouteSimulator":
        return RouteSimulator(self)

    def no_results(self) -> RouteResults:
        return RouteResults([Totals() for _ in self.rooms])

    def meeting(self, stop: int, counts: Iterable[int]) -> State:
        """Return a fight of the fresh party against that many of each of the room's groups."""
        if self.party.rules.is_players("foes"):
            side = "monsters"
        else:
            side = "foes"
        counted = zip(self.rooms[stop], counts, strict=True)
        groups = (replace(group, count=str(n), entry=in_their_rank(group)) for group, n in counted)
        entries = tuple({**entry, "side": side} for group in groups for entry in group.entries())
        return resolve(self.party, Command("add", entries=entries), SeededDice(1)).state

    def one_of_each(self) -> list[State]:
        """Return a fight for each room that has monsters, with one of each kind."""
        counts = ([int(group.count != "0") for group in groups] for groups in self.rooms)
        return [self.meeting(stop, ones) for stop, ones in enumerate(counts) if any(ones)]

    def at_the_start(self) -> Forecast:
        """Return the party's figures before the first room."""
        return _means(_totals(self.party.rules, list(self.party.combatants.values()), True), 1)


def route_for(
    campaign: State,
    rooms: Iterable[Sequence[Group]],
    powers: Sequence[Power] = (),
    seed: int = 1,
    morale: bool = False,
    policy: str = ROUTE_POLICY,
) -> Route:
    """Plan a route for the members who are alive and present. `powers` are the monsters'."""
    if campaign.between_fights:
        campaign = replace(campaign, combatants=in_formation(campaign))
    present = [one for one in campaign.party() if is_alive_and_present(one)]
    if not any(one.status == "active" for one in present):
        raise AffrayError("No member of the party is present and on their feet.")
    ids = {one.id: number for number, one in enumerate(present, 1)}
    stops = tuple(map(tuple, rooms))
    needed = [name for groups in stops for group in groups for name in names_to_stock(group.entry)]
    roster = {ids[one.id]: renumbered(out_of_the_fight(one, ids), ids) for one in present}
    rules = campaign.rules.stocked(needed, powers)
    side = present[0].side
    if not rules.is_players(side):
        rules = rules.amended({"players_side": side})
    return Route(State(rules, roster, order=tuple(roster)), stops, seed, morale, policy)


class RouteSimulator:
    """Walks a route many times."""

    def __init__(self, route: Route) -> None:
        self._route = route
        self._generator = Random()
        self._side = next(iter(route.party.combatants.values())).side
        self._counting = scene_from(route.party, QuickDice(self._generator.random), narrated=False)
        self._simulators: dict[tuple[int, ...], Simulator] = {}

    def _count(self, group: Group) -> int:
        if group.count.isdigit():
            return int(group.count)
        return how_many(self._counting, {"count": group.count})

    def _simulator(self, stop: int) -> Simulator:
        """Roll a room's numbers of monsters, and return the simulator of that fight."""
        route = self._route
        counts = [self._count(group) for group in route.rooms[stop]]
        key = (stop, *counts)
        if key in self._simulators:
            return self._simulators[key]
        state = route.meeting(stop, counts)
        seed = route.seed + (stop << 40)
        simulator = Simulator(Plan(state, seed, route.policy, hp_unrolled=True, morale=route.morale))
        if len(self._simulators) < _MOST_SIMULATORS:
            self._simulators[key] = simulator
        return simulator

    def _walk(self, number: int, results: RouteResults) -> None:
        route = self._route
        self._generator.seed(f"{route.seed} {number}")
        party = list(route.party.combatants.values())
        has_won = True
        ids = [one.id for one in party]
        rules = route.party.rules
        for stop, groups in enumerate(route.rooms):
            if has_won and any(group.count != "0" for group in groups):
                simulator = self._simulator(stop)
                fight = simulator.fight(number, party)
                results.refusals.update(simulator.refusals)
                # Whatever is on a timer runs out before the next room.
                party = [
                    rounds_later(back_with_the_party(fight.roster[who], ()), limits.ROUNDS) for who in ids
                ]
                has_won = {one.side for one in fight.active()} == {self._side}
                has_won = has_won and any(one.status == "active" for one in party)
            results.after[stop].add(_totals(rules, party, has_won))
        results.fights += 1

    def run(self, numbers: range) -> RouteResults:
        """Return the results of the walks with these numbers."""
        results = self._route.no_results()
        for number in numbers:
            self._walk(number, results)
        return results
