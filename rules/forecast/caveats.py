"""Whatever a simulation does not play as it is written, for its result to name."""

from collections.abc import Iterable

from affray.rules.combat.traits import traits_of, uses_left
from affray.rules.forecast.repertoire import purpose_of, things_played
from affray.rules.game import game_of
from affray.rules.model.combatant import LIGHTS, Combatant, changed, is_animal
from affray.rules.model.rulebook import Rulebook
from affray.rules.model.state import State
from affray.rules.text import keyword
from affray.rules.verbs.cast import usable_things

Caveats = dict[str, list[str]]
"""The names of the powers or creatures under each heading."""

NOT_PLAYED = "Not played"
REFUSED = "Refused"
_PART_NOT_PLAYED = "Played without the part that is left to you"
_NOTES = "Their notes are not played"
_RISES = "Counted as beaten when down, but they rise unless you finish them"
_IDLE = "Can't attack"
_SLEEPERS = "Sleepers wake when they are hit, though you may rule that they die"
_LEFT_OUT = (_SLEEPERS, NOT_PLAYED, REFUSED, _PART_NOT_PLAYED, _NOTES, _RISES, _IDLE)


def _why_idle(rules: Rulebook, one: Combatant) -> str | None:
    """Why they would strike no blow even at the start of a round."""
    game = game_of(rules)
    bars = [game.verbs[verb].barred for verb in game.melee_verbs[:1]]
    if is_animal(one.sheet) and rules.is_players(one.side):
        return None
    return next((barred(rules, changed(one, tally={}, effects=())) for barred in bars if barred), None)


def _of_one(state: State, one: Combatant) -> Iterable[tuple[str, str]]:
    rules = state.rules
    traits = traits_of(rules, one.sheet)
    held = [rules.power(name) for name, left in uses_left(rules, one).items() if left != 0]
    things = things_played(rules, one.sheet)
    played = [*(power for power in held if purpose_of(power)), *things]
    riders = [rules.power(name) for blow in traits.routine for name in blow.riders]
    is_creature = rules.game.is_creature(one.sheet) or not rules.is_players(one.true_side)
    yield from ((NOT_PLAYED, power.name) for power in held if not purpose_of(power))
    usable = usable_things(rules, one)
    fuels = {keyword(thing.burns) for thing in usable}
    for thing in usable:
        is_for_light = keyword(thing.name) in fuels or (thing.effect and thing.effect.is_a(*LIGHTS))
        if thing not in things and not is_for_light:
            yield NOT_PLAYED, thing.name
    reason = _why_idle(rules, one)
    if reason:
        yield _IDLE, f"{one.name}, who {reason}"
    if traits.rises:
        yield _RISES, one.kind
    for power in played:
        if is_creature and power.effect and power.effect.is_a("asleep") and not power.effect.blade_kills:
            yield _SLEEPERS, power.name
        if power.catches:
            yield "Catches an estimated number, as there is no map", f"{power.name} ({power.catches})"
        elif not power.targets:
            whom = "foe" if purpose_of(power) == "harm" else "ally"
            yield f"Catches every {whom}, as there is no map", power.name
        if is_creature and power.kind == "ability" and not power.often:
            yield "Used at every chance, as nothing says how often", power.name
    for power in (*played, *riders):
        if power.note:
            yield _PART_NOT_PLAYED, power.name
        if power.stand_in:
            yield "Played partly by Affray's own ruling", power.name
    if is_creature and one.notes:
        yield _NOTES, one.kind


def caveats_of(*states: State) -> Caveats:
    """List, under headings, what a simulation of these states would not play as it is written."""
    found: Caveats = {NOT_PLAYED: []}
    for state in states:
        for one in state.combatants.values():
            for heading, name in _of_one(state, one) if one.status == "active" else ():
                if name not in found.setdefault(heading, []):
                    found[heading].append(name)
    return {heading: names for heading, names in found.items() if names}


def leaves_something_out(caveats: Caveats) -> bool:
    """Whether something that could change the result was not played at all."""
    return any(heading in caveats for heading in _LEFT_OUT)
