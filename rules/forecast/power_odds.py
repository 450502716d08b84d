"""The exact odds of a cast. Whom it takes is rolled apart from what it does to each, so they multiply."""

from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

from msgspec.structs import replace

from affray.rules.combat.casting.reach import reached
from affray.rules.forecast.odds import Abandoned, Odds, check_has_odds, every_way, odds_of
from affray.rules.model.command import Command
from affray.rules.model.state import State
from affray.rules.verbs.cast import power_called, within_reach

_QUICK_TARGETS = 8
_QUICK_SORTS = 2


class CastOdds(NamedTuple):
    """The chance that a power takes each target, and its odds against each one alone."""

    taken: dict[int, Fraction]  # the chance that its number runs to each of those named
    alone: dict[int, Odds]  # and what it then does to them

    def mean(self, figure: Callable[[Odds], Fraction]) -> Fraction:
        """Return the expected sum of a figure over the targets."""
        return sum((self.taken[who] * figure(odds) for who, odds in self.alone.items()), Fraction())


def cast_odds(
    state: State, command: Command, wanted: Callable[[], bool] = lambda: True, quick: bool = False
) -> CastOdds:
    """Work out the exact odds of a `cast` command."""
    (user,) = command.who
    power = power_called(state.rules, state.combatants[user], command.text, command.powers)
    named = within_reach(state, command, power)
    check_has_odds(power)
    if quick and power.targets and len(named) > _QUICK_TARGETS:
        raise Abandoned
    present = State(state.rules, {who: state.combatants[who] for who in (user, *named)})
    taken = dict.fromkeys(named, Fraction())
    for _, (chosen, _), ways, out_of in every_way(
        present, lambda fight: reached(fight, user, power, named), wanted, quick
    ):
        for who in chosen:
            taken[who] += Fraction(ways, out_of)
    # Against each alone it is sure to take them, and keeps a lone target's modifier only if they are one.
    sure = replace(power, targets="", alone_mod=power.alone_mod if len(named) == 1 else 0)
    one_by_one = replace(state, rules=state.rules.with_powers([sure]))
    alone: dict[int, Odds] = {}
    alike: dict[object, Odds] = {}
    for who in (who for who in named if taken[who]):
        one = state.combatants[who]
        key = (id(one.sheet), one.hp, one.max_hp, one.status, one.effects, who == user)
        if key not in alike:
            if quick and len(alike) >= _QUICK_SORTS:
                raise Abandoned
            alike[key] = odds_of(
                one_by_one, replace(command, targets=(who,), text=power.name), False, wanted, quick
            )
        alone[who] = alike[key]
    return CastOdds(taken, alone)
