"""What each member carries, with their part of the party's treasure, and the pace that it allows."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from affray.rules.combat.scene import SUMMONED, Scene
from affray.rules.combat.traits import is_absent, traits_of
from affray.rules.model import kinds
from affray.rules.model.combatant import Combatant, Sheet
from affray.rules.model.money import Money
from affray.rules.model.rulebook import Rulebook, per_sheet
from affray.rules.model.state import State
from affray.rules.party.purses import funds_of
from affray.rules.text import listed
from affray.rules.things.equipment import on_the_sheet
from affray.rules.things.goods import listed_like, weight_of


class Load(NamedTuple):
    weight: int  # in coins
    treasure: int  # how much of that is the party's
    move: int  # feet a turn


def money_weight(rules: Rulebook, money: Money) -> int:
    """Each coin and gem weighs 1. The table of equipment may say more for such as jewellery."""
    weight = 0
    for pile in money:
        listing = None if pile.is_coin else listed_like(rules, pile.what)
        weight += pile.number * (listing.weight if listing and listing.weight else 1)
    return weight


@per_sheet
def _own_weight(rules: Rulebook, sheet: Sheet) -> int:
    things = [*on_the_sheet(sheet).values(), *traits_of(rules, sheet).gear]
    return weight_of(rules, things) + money_weight(rules, funds_of(rules, sheet).carried)


@per_sheet
def _paces(rules: Rulebook, sheet: Sheet) -> list[tuple[int, int]]:
    """The most that they can carry at each pace, the fastest first."""
    table = rules.tables["load"]
    rows = [(most, feet) for (_, most), (feet,) in zip(table.ranges(), table.cells, strict=True)]
    printed = re.match(r"[0-9]{1,4}", sheet.get("move", ""))
    own = int(printed[0]) * rules.game.feet_a_move if printed else rows[0][1]
    if "pack" in sheet:
        return [(sheet["pack"], own), (2 * sheet["pack"], own // 2)]
    return [(most, feet * own // max(1, rows[0][1])) for most, feet in rows]


def _room_at(rules: Rulebook, one: Combatant, pace: int) -> int:
    """How much more they can take, and keep that pace."""
    most = max((most for most, feet in _paces(rules, one.sheet) if feet >= pace), default=0)
    return max(0, most - _own_weight(rules, one.sheet))


def _evened_out(
    rules: Rulebook, bearers: list[Combatant], weight: int, room: Mapping[int, int]
) -> dict[int, int]:
    """Each one's part of a weight. The lightest take it first, and nobody takes more than their `room`."""

    def parts_up_to(level: int) -> dict[int, int]:
        return {one.id: min(room[one.id], max(0, level - _own_weight(rules, one.sheet))) for one in bearers}

    low, high = 0, weight + max((_own_weight(rules, one.sheet) for one in bearers), default=0)
    while low < high:
        middle = (low + high + 1) // 2
        if sum(parts_up_to(middle).values()) <= weight:
            low = middle
        else:
            high = middle - 1
    parts, with_one_more = parts_up_to(low), parts_up_to(low + 1)
    odd_coins = weight - sum(parts.values())
    for who in [who for who in parts if with_one_more[who] > parts[who]][:odd_coins]:
        parts[who] += 1
    return parts


def _spread(rules: Rulebook, bearers: list[Combatant], weight: int) -> dict[int, int]:
    """Each one's part of the treasure, at the best pace that carries it all. Pack animals take it first."""
    animals = [one for one in bearers if "pack" in one.sheet]
    people = [one for one in bearers if "pack" not in one.sheet]
    room: dict[int, int] = {}
    for pace in sorted({feet for one in bearers for _, feet in _paces(rules, one.sheet)}, reverse=True):
        room = {one.id: _room_at(rules, one, pace) for one in bearers}
        if sum(room.values()) >= weight:
            break
    else:  # it is too much for them, and what is over still lies on someone
        room |= {one.id: weight for one in people or animals}
    on_animals = min(weight, sum(room[one.id] for one in animals))
    return _evened_out(rules, animals, on_animals, room) | _evened_out(
        rules, people, weight - on_animals, room
    )


def on_their_feet(party: Iterable[Combatant]) -> list[Combatant]:
    return [
        one
        for one in party
        if one.status in ("active", "fled") and not is_absent(one) and SUMMONED not in one.counters
    ]


def load_with(rules: Rulebook, one: Combatant, treasure: int = 0) -> Load:
    weight = _own_weight(rules, one.sheet) + treasure
    return Load(
        weight, treasure, next((feet for most, feet in _paces(rules, one.sheet) if weight <= most), 0)
    )


def loads_of(state: State) -> dict[int, Load]:
    """Of each member of the campaign."""
    if not state.campaign:
        return {}
    rules, party = state.rules, state.party()
    weight = money_weight(rules, state.campaign.carried)
    parts = _spread(rules, on_their_feet(party), weight) if weight else {}
    return {one.id: load_with(rules, one, parts.get(one.id, 0)) for one in party}


def slowest(state: State) -> tuple[int, list[Combatant]]:
    """The party's pace, in feet a turn, and those who set it."""
    loads, walking = loads_of(state), on_their_feet(state.party())
    pace = min((loads[one.id].move for one in walking), default=0)
    return pace, [one for one in walking if loads[one.id].move == pace]


def excess_load(state: State) -> int:
    """How much the party must leave behind before it can move at all, in coins."""
    loads, walking = loads_of(state), on_their_feet(state.party())
    most = {
        one.id: max((most for most, feet in _paces(state.rules, one.sheet) if feet), default=None)
        for one in walking
    }
    return sum(max(0, loads[who].weight - limit) for who, limit in most.items() if limit is not None)


def load_text(load: Load) -> str:
    of_treasure = f" ({load.treasure:,} of it the party's treasure)" if load.treasure else ""
    pace = f"{load.move:,} feet a turn" if load.move else "too much to move with"
    return f"{load.weight:,} coins{of_treasure}: {pace}"


def tell_of_the_pace(scene: Scene, before: State) -> None:
    """If a change of loads has changed it."""
    (was, _), (pace, setting_it) = slowest(before), slowest(scene.state())
    names = listed(one.name for one in setting_it)
    if setting_it and pace < was:
        scene.emit(kinds.SLOWED if pace else kinds.OVERLOADED, numbers=(pace,), words=(names,))
    elif pace > was:
        scene.emit(kinds.QUICKER, numbers=(pace,))
