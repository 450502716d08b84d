"""Exact odds as text and as JSON."""

from collections.abc import Callable
from fractions import Fraction
from functools import partial

from affray.rules.forecast.odds import Odds
from affray.rules.forecast.power_odds import CastOdds
from affray.tui.reports.layout import histogram, percent


def odds_summary(odds: Odds) -> str:
    """Sum up the odds of one action in a line."""
    parts = [f"{percent(float(chance))} {name}" for name, chance in odds.results.items()]
    if odds.mean_healing:
        parts.append(f"mean healing {float(odds.mean_healing):.1f}")
    if odds.hit or not (parts or odds.kill):
        parts[:0] = [f"{percent(float(odds.hit))} to hurt", f"mean damage {float(odds.mean_damage):.1f}"]
    if odds.hit or odds.kill or not (odds.results or odds.mean_healing):
        parts.insert(2, f"{percent(float(odds.kill))} to kill")
    return " · ".join(parts)


def cast_summary(odds: CastOdds) -> str:
    """Sum up the odds of a power in a line, as averages if it has several targets."""
    if not odds.alone:
        return "It can't affect them."
    if len(odds.taken) == 1:
        return odds_summary(*odds.alone.values())
    names = dict.fromkeys(name for one in odds.alone.values() for name in one.results)
    figures: dict[str, Callable[[Odds], Fraction]] = {
        "felled": lambda one: one.kill,
        **{name: partial(_chance_of, name) for name in names},
        "damage in all": lambda one: one.mean_damage,
        "healed in all": lambda one: one.mean_healing,
    }
    means = [f"{float(mean):.1f} {label}" for label, figure in figures.items() if (mean := odds.mean(figure))]
    return f"Of {len(odds.taken)}, on average: {' · '.join(means) or 'no change'}"


def _chance_of(name: str, odds: Odds) -> Fraction:
    return odds.results.get(name, Fraction())


def damage_chart(odds: Odds) -> list[str]:
    """Chart the chance of each amount of damage."""
    return histogram("Damage", {amount: float(chance) for amount, chance in odds.damage.items()})


def odds_json(odds: Odds) -> dict[str, object]:
    """Give the odds of one blow or power as JSON."""
    return {
        "hit": float(odds.hit),
        "mean_damage": float(odds.mean_damage),
        "kill": float(odds.kill),
        "results": {name: float(chance) for name, chance in odds.results.items()},
        "damage": {str(amount): float(chance) for amount, chance in odds.damage.items()},
    }
