"""The points that a caster spends on powers that have a cost."""

from collections.abc import Mapping

from affray.rules import limits
from affray.rules.model.combatant import Combatant, changed
from affray.rules.model.fields import Field
from affray.rules.model.rulebook import Rulebook

POWER_SPENT = "power spent"  # a counter, which outlasts the fight
POWER_LEFT = Field(
    "power_points", "number", "those that are left", low=0, high=limits.POWER_POINTS, aliases=("pp",)
)
FULL_POWER = Field(
    "max_power_points",
    "number",
    "if not as the attributes give them",
    low=0,
    high=limits.POWER_POINTS,
    aliases=("max pp", "full pp"),
    label="full power points",
)
POWER_RECOVERY = Field(
    "power_recovery",
    "number",
    "the % of their full Power Points that a caster regains each night",
    100,
    0,
    100,
)


def full_power(rules: Rulebook, one: Combatant) -> int:
    return rules.game.full_power_points(rules, one.sheet)


def power_left(rules: Rulebook, one: Combatant) -> int:
    return max(0, full_power(rules, one) - one.counters.get(POWER_SPENT, 0))


def with_power_left(rules: Rulebook, one: Combatant, left: int) -> Mapping[str, int]:
    """Their counters once they have that many points left, but no fewer than 0 and no more than all."""
    counters = {name: count for name, count in one.counters.items() if name != POWER_SPENT}
    spent = full_power(rules, one) - max(0, left)
    return counters | {POWER_SPENT: spent} if spent > 0 else counters


def after_paying(rules: Rulebook, one: Combatant, cost: int) -> Mapping[str, int]:
    """Their counters once they have paid that cost, or as much of it as they can."""
    return with_power_left(rules, one, power_left(rules, one) - cost) if cost else one.counters


def given_power(rules: Rulebook, one: Combatant, left: int) -> Combatant:
    """The combatant with that many points left. More than their full number raises that too."""
    if left > full_power(rules, one):
        one = changed(one, sheet={**one.sheet, FULL_POWER.name: left})
    return changed(one, counters=with_power_left(rules, one, left))


def power_entry(rules: Rulebook, one: Combatant) -> dict[str, int]:
    """Their points as an entry or a form has them, if they have any when rested."""
    return {POWER_LEFT.name: power_left(rules, one)} if full_power(rules, one) else {}


def power_text(rules: Rulebook, one: Combatant) -> str:
    """As in `300 of 342`. It is empty for someone who has none when rested."""
    full = full_power(rules, one)
    return f"{power_left(rules, one):,} of {full:,}" if full else ""
