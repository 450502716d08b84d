"""Whatever a simulation does not play as it is written, for its result to name."""

from collections.abc import Iterable

from affray.rules.combat.traits import traits_of, uses_left
from affray.rules.forecast.repertoire import purpose_of
from affray.rules.model.combatant import Combatant
from affray.rules.model.state import State
from affray.rules.verbs.cast import usable_things

Caveats = dict[str, list[str]]
"""The names of the powers or creatures under each heading."""

NOT_PLAYED = "Not played"


def _of_one(state: State, one: Combatant) -> Iterable[tuple[str, str]]:
    rules = state.rules
    held = [rules.power(name) for name, left in uses_left(rules, one).items() if left != 0]
    played = [power for power in held if purpose_of(power)]
    riders = [rules.power(name) for blow in traits_of(rules, one.sheet).routine for name in blow.riders]
    is_creature = rules.game.is_creature(one.sheet) or not rules.is_players(one.true_side)
    yield from ((NOT_PLAYED, power.name) for power in held if not purpose_of(power))
    for thing in usable_things(rules, one):
        if thing.targets or not thing.for_holder:  # a light is no part of a fight
            yield NOT_PLAYED, thing.name
    for power in played:
        if power.catches:
            yield "Catches an estimated number, as there is no map", f"{power.name} ({power.catches})"
        elif not power.targets:
            whom = "foe" if purpose_of(power) == "harm" else "ally"
            yield f"Catches every {whom}, as there is no map", power.name
        if is_creature and power.kind == "ability" and not power.often:
            yield "Used at every chance, as nothing says how often", power.name
    for power in (*played, *riders):
        if power.note:
            yield "Played without the part that is left to you", power.name
        if power.stand_in:
            yield "Played partly by Affray's own ruling", power.name
    if is_creature and one.notes:
        yield "Their notes are not played", one.kind


def caveats_of(*states: State) -> Caveats:
    """List, under headings, what a simulation of these states would not play as it is written."""
    found: Caveats = {NOT_PLAYED: []}
    for state in states:
        for one in state.combatants.values():
            for heading, name in _of_one(state, one) if one.status == "active" else ():
                if name not in found.setdefault(heading, []):
                    found[heading].append(name)
    return {heading: names for heading, names in found.items() if names}
