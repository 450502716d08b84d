"""Simulations as text and as JSON."""

from collections.abc import Sequence

from affray.rules.forecast.caveats import REFUSED, Caveats, caveats_of, leaves_something_out
from affray.rules.forecast.simulation import Plan, Results, interval
from affray.rules.game import game_of
from affray.rules.model.state import State
from affray.rules.text import plural
from affray.tui.reports.layout import aligned, bar, histogram, percent

POLICY_TITLES = {"random": "random targets", "focused": "focused fire", "thrifty": "thrifty with spells"}


def mark_for(caveats: Caveats) -> str:
    """The sign beside a chance that leaves out something that could change it."""
    return "*" if leaves_something_out(caveats) else ""


def _mark_of(state: State, results: Results) -> str:
    return mark_for(caveats_of(state) | ({REFUSED: list(results.refusals)} if results.refusals else {}))


def _estimate(count: int, fights: int, width: int, mark: str) -> tuple[str, str, str]:
    low, high = interval(count, fights)
    return percent(count / fights) + mark, f"{low:.1%} to {high:.1%}", bar(count / fights, width)


def caveat_lines(caveats: Caveats) -> list[str]:
    """A line for each heading. Those that earn a chance its mark bear that mark, and come first."""
    lines = [
        f"{mark_for({heading: names})} {heading}: {', '.join(names)}".strip()
        for heading, names in caveats.items()
    ]
    return sorted(lines, key=lambda line: not line.startswith("*"))


def _method(plan: Plan) -> str:
    if plan.morale and game_of(plan.state.rules).morale:
        morale = ", with morale"
    else:
        morale = ""
    return f"{POLICY_TITLES[plan.policy]}{morale}, seed {plan.seed}"


def _cost_lines(plan: Plan, results: Results) -> list[str]:
    lines = []
    for side in plan.state.sides_standing():
        spent = {
            plan.state.rules.game.hp_word: results.hp_lost,
            "spells": results.spells,
            "charges": results.charges,
        }
        costs = [f"{used[side] / results.fights:.1f} {word}" for word, used in spent.items() if used[side]]
        if costs:
            lines.append(f"Likely cost to {side}: {', '.join(costs)}")
    lines += caveat_lines(caveats_of(plan.state))
    for refusal, turns in sorted(results.refusals.items()):
        lines.append(f"* Refused in {plural(turns, 'turn')}: {refusal}")
    return lines


def gauge_text(state: State, results: Results) -> str:
    """Give each side's chance of winning in a line, with the margin of error."""
    sides = state.sides_standing()[:3]
    doubt = (
        max(high - low for low, high in (interval(results.wins[side], results.fights) for side in sides)) / 2
    )
    mark = _mark_of(state, results)
    chances = (f"{side} {results.wins[side] / results.fights:.0%}{mark}" for side in sides)
    return f"{', '.join(chances)} (±{doubt:.0%})"


def sim_lines(plan: Plan, results: Results, chart_rows: int = 12) -> list[str]:
    """Report a simulation: who wins, how long it takes, and how each combatant fares."""
    fights = results.fights
    word = plan.state.rules.game.round_word
    mark = _mark_of(plan.state, results)
    wins = [(side, *_estimate(results.wins[side], fights, 30, mark)) for side in plan.state.sides_standing()]
    wins += [("a draw", *_estimate(results.draws, fights, 30, mark))] if results.draws else []
    lines = [f"{plural(fights, 'fight')}, {_method(plan)}", ""]
    lines += aligned([("Winner", "Chance", "95% interval", ""), *wins], left=(0, 3))
    cap = plural(plan.round_cap, word.lower())
    lines += [f"Stalemates, called as draws after {cap}: {results.stalemates:,}"]
    lines += _cost_lines(plan, results)
    lines += [
        "",
        *histogram(f"{word}s", {n: count / fights for n, count in results.rounds.items()}, chart_rows, 30),
    ]
    down = results.felled != results.deaths
    rows = [("Combatant", "Side", "Dies", "Falls" if down else "", "Largest blow taken")]
    for who, one in plan.state.combatants.items():
        dies = percent(results.deaths[who] / fights)
        falls = percent(results.felled[who] / fights)
        rows.append((one.name, one.side, dies, falls if down else "", str(results.largest_blow[who])))
    return [*lines, "", *aligned(rows, left=(0, 1))]


def sim_json(plan: Plan, results: Results) -> dict[str, object]:
    """Give a simulation's results as JSON."""
    everyone = plan.state.combatants
    caveats = caveats_of(plan.state)
    return {
        "fights": results.fights,
        "wins": {side: results.wins[side] for side in plan.state.sides()},
        "draws": results.draws,
        "deaths": {one.name: results.deaths[who] for who, one in everyone.items()},
        "intervals": {side: interval(results.wins[side], results.fights) for side in plan.state.sides()},
        "rounds": {str(number): count for number, count in sorted(results.rounds.items())},
        "largest_blow": {one.name: results.largest_blow[who] for who, one in everyone.items()},
        "seed": plan.seed,
        "policy": plan.policy,
        "round_cap": plan.round_cap,
        "morale": plan.morale,
        "cost": {
            side: {
                "hp": results.hp_lost[side] / results.fights,
                "spells": results.spells[side] / results.fights,
                "charges": results.charges[side] / results.fights,
            }
            for side in plan.state.sides()
        },
        "not_as_written": caveats,
        "refused": dict(sorted(results.refusals.items())),
    }


def balance_lines(label: str, side: str, runs: Sequence[tuple[int, Plan, Results]]) -> list[str]:
    """Tabulate a side's deaths and wins for each value of the number that was varied."""
    rows = [(label, "Mean deaths", f"{side} wins", "95% interval", "")]
    for value, plan, results in runs:
        deaths = sum(results.deaths[who] for who, one in plan.state.combatants.items() if one.side == side)
        chance = _estimate(results.wins[side], results.fights, 24, _mark_of(plan.state, results))
        rows.append((str(value), f"{deaths / results.fights:.2f}", *chance))
    refused = [
        f"* Refused at {value}: {refusal}"
        for value, _, results in runs
        for refusal in sorted(results.refusals)
    ]
    _, plan, results = runs[0]
    heading = f"{plural(results.fights, 'fight')} each, {_method(plan)}"
    caveats = caveat_lines(caveats_of(*(plan.state for _, plan, _ in runs)))
    return [heading, "", *aligned(rows, left=(4,)), *caveats, *refused]
