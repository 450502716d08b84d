"""How many of a monster would give a side the chance that the GM wants."""

from collections.abc import Callable, Mapping

from affray.rules.dice.sources import SeededDice
from affray.rules.engine import resolve
from affray.rules.model.combatant import Combatant
from affray.rules.model.command import Command
from affray.rules.model.state import State

MOST_OF_A_KIND = 200


def nearest(chances: Mapping[int, float], aim: float) -> int:
    """Return the value whose chance is nearest to the aim."""
    return min(chances, key=lambda value: abs(chances[value] - aim))


def with_so_many(state: State, model: Combatant, count: int) -> State:
    """Return the state with this many of the model's kind standing. Newcomers are copies of it."""
    alike = [
        one.id
        for one in state.combatants.values()
        if (one.kind, one.side, one.status) == (model.kind, model.side, "active")
    ]
    if count == len(alike):
        return state
    entry = {**model.sheet, "name": model.kind, "side": model.side, "hp": model.hp_dice or model.max_hp}
    if count < len(alike):
        command = Command("remove", tuple(alike[count:]))
    else:
        command = Command("add", entries=({**entry, "count": count - len(alike)},))
    return resolve(state, command, SeededDice(1)).state


def fair_count(chance_against: Callable[[int], float], aim: float) -> int:
    """Find the count whose chance is nearest to the aim, by doubling and then halving the gap."""
    chances: dict[int, float] = {}
    few = 0
    many = 0
    while (many - few > 1) if many else few < MOST_OF_A_KIND:
        if many:
            count = (few + many) // 2
        else:
            count = min(MOST_OF_A_KIND, 2 * few or 1)
        chances[count] = chance_against(count)
        few, many = (count, many) if chances[count] >= aim else (few, count)
    return nearest({count: chances[count] for count in (few, many) if count}, aim)
