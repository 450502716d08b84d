"""What a combatant keeps when a fight is over."""

from collections.abc import Collection

from msgspec.structs import replace

from affray.rules.combat.power_points import POWER_SPENT
from affray.rules.combat.scene import HOLDING, LASTING, SUMMONED
from affray.rules.combat.traits import powers_of
from affray.rules.model.combatant import FELLED, Combatant, changed
from affray.rules.model.rulebook import Rulebook
from affray.rules.model.state import State

_ENDURING = (HOLDING, LASTING, POWER_SPENT, SUMMONED)  # the counters that outlast a fight


def out_of_the_fight(one: Combatant, companions: Collection[int]) -> Combatant:
    """The combatant less the fight's counts, and less any effect that needs someone outside `companions`."""
    effects = tuple(
        effect if effect.source in companions else replace(effect, source=0)
        for effect in one.effects
        if not effect.side and not (effect.sustained and effect.source and effect.source not in companions)
    )
    return changed(
        one,
        side=one.true_side,
        home_side="",
        effects=effects,
        counters={name: count for name, count in one.counters.items() if name in _ENDURING},
        tally={},
        last_target=0,
        last_round=0,
        hp_dice="",
        felled_by=None,
        felled_by_item=False,
    )


def back_with_the_party(one: Combatant, companions: Collection[int]) -> Combatant:
    """A member after a fight. Those who ran or gave up rejoin the party, and the captured don't."""
    status = one.status
    if status in ("fled", "surrendered") and one.hp and SUMMONED not in one.counters:
        status = "active"
    elif status == "active" and not one.hp:  # the fight ended before their simultaneous turn
        status = "down"
    return changed(out_of_the_fight(one, companions), known_as="", former_names=(), status=status)


def rules_for(members: list[Combatant], source: State) -> Rulebook:
    """The source's rules, less the powers that only others hold."""
    rules, others = source.rules, [one for one in source.combatants.values() if one not in members]
    unwanted = {power.name for one in others for power in powers_of(rules, one.sheet)}
    unwanted -= {power.name for one in members for power in powers_of(rules, one.sheet)}
    powers = {key: power for key, power in rules.powers.items() if power.name not in unwanted}
    return Rulebook(rules.game, rules.options, rules.tables, powers)


def rounds_later(one: Combatant, rounds: int) -> Combatant:
    """The combatant after so many rounds that nobody played. An effect that ends may fell them."""
    lasting = []
    for effect in one.effects:
        if not effect.rounds:
            lasting.append(effect)
        elif effect.rounds > rounds:
            lasting.append(replace(effect, rounds=effect.rounds - rounds, mid_turn=False))
        elif effect.then and effect.then in FELLED and one.status != "dead":
            one = changed(one, status=effect.then, hp=0)
    return changed(one, effects=tuple(lasting))


def renumbered(one: Combatant, new_ids: dict[int, int]) -> Combatant:
    """The combatant under a new id. What they bear from others follows those others' new ids."""
    effects = tuple(replace(effect, source=new_ids.get(effect.source, 0)) for effect in one.effects)
    return changed(one, id=new_ids[one.id], effects=effects)
