"""`odds` and `sim`. Given an encounter, they read that file and not its session."""

from argparse import Namespace
from pathlib import Path

from affray.rules.combat.entries import known_spelling
from affray.rules.errors import AffrayError
from affray.rules.forecast.balance import nearest
from affray.rules.forecast.odds import odds_of
from affray.rules.forecast.simulation import ROUND_CAP, Plan, check_plan
from affray.rules.game import game_of
from affray.rules.model.state import State
from affray.rules.syntax.builder import Verbatim, line_of
from affray.rules.syntax.parser import parse_command
from affray.rules.text import in_quotes, suggestion
from affray.saves.content.encounter import Encounter, load_encounter
from affray.saves.content.variations import variations
from affray.saves.disk.paths import is_campaign
from affray.saves.journal.header import is_session
from affray.saves.sessions.reading import fresh_seed, read_saved
from affray.tui.console.output import say, say_json, warn
from affray.tui.console.progress import run_with_progress
from affray.tui.reports import chances, forecasts


def _read(path: Path) -> tuple[State, Encounter | None]:
    if is_session(path) or is_campaign(path):
        saved = read_saved(path)
        warn(*filter(None, [saved.damage]))
        if saved.history.state.between_fights:
            raise AffrayError(f"{path}: the party is between fights. Begin one, or name an encounter.")
        return saved.history.state, None
    encounter = load_encounter(path)
    warn(*encounter.warnings)
    return _start(encounter), encounter


def _start(encounter: Encounter) -> State:
    return encounter.start(encounter.seed or 0)[0]


def odds(args: Namespace) -> None:
    """Print the exact odds of one action."""
    state, encounter = _read(args.file)
    verbs = [action.verb for action in game_of(state.rules).verbs.values() if action.has_odds]
    if args.action not in verbs:
        raise AffrayError(
            f"--action: there are no odds for {in_quotes(args.action)}. {suggestion(args.action, verbs)}"
        )
    if args.power:
        head = line_of("cast", args.who, args.power)
    else:
        head = line_of(args.action, args.who)
    command = parse_command(line_of(head, args.target, *map(Verbatim, args.words)), state)
    if command.typed or command.several:
        raise AffrayError("Odds are for one attacker and one target, before any dice are rolled.")
    result = odds_of(state, command, hp_unrolled=bool(encounter and encounter.seed is None))
    if result.barred:
        warn(f"Note: {result.barred}. These are the odds if the blow is forced.")
    if args.json:
        say_json(chances.odds_json(result))
    else:
        who, target = (state.combatants[ids[0]].name for ids in (command.who, command.targets))
        say([f"{who} against {target}: {chances.odds_summary(result)}", "", *chances.damage_chart(result)])


def _charted_side(state: State, wanted: str | None) -> str:
    sides = state.sides_standing()
    side = known_spelling(wanted or state.rules.options["players_side"], sides)
    if side not in sides and wanted:
        raise AffrayError(f"--side: there is no side {in_quotes(wanted)}. {suggestion(wanted, sides)}")
    return side if side in sides else sides[0]


def sim(args: Namespace) -> int:
    """Simulate a fight many times, and print how it goes."""
    state, encounter = _read(args.file)
    label = ""
    states = {0: state}
    if args.aim is not None and args.vary is None:
        raise AffrayError('--aim needs a range to search. Add one, such as --vary "Orc.count=1..12".')
    if args.vary is not None:
        try:
            if encounter is None:
                raise AffrayError("it changes an encounter's entries. Name the encounter, not its session.")
            label, varied = variations(encounter, args.vary)
        except AffrayError as error:
            raise AffrayError(error.at("--vary")) from None
        states = {value: _start(one) for value, one in varied.items()}
    seed = next(
        one for one in (args.seed, encounter and encounter.seed, fresh_seed()) if isinstance(one, int)
    )
    unrolled = bool(encounter and encounter.seed is None)
    plans = [
        Plan(one, seed, args.policy, args.rounds or ROUND_CAP, unrolled, args.morale)
        for one in states.values()
    ]
    for plan in plans:
        check_plan(plan)
    side = _charted_side(plans[0].state, args.side)
    results, cancelled = run_with_progress(plans, args.fights, args.jobs)
    rows = [row for row in zip(states, plans, results, strict=True) if row[2].fights]
    if cancelled:
        warn("Cancelled. The figures are for the fights that were finished." if rows else "Cancelled.")
    if rows and label:
        won = {value: one.wins[side] / one.fights for value, _, one in rows}
        best = None if args.aim is None else nearest(won, args.aim / 100)
        if args.json:
            aimed = {} if best is None else {"aim": args.aim, "nearest": best}
            say_json(
                {
                    "vary": label,
                    "results": [{"value": v, **forecasts.sim_json(p, r)} for v, p, r in rows],
                    **aimed,
                }
            )
        else:
            if best is None:
                verdict = []
            else:
                verdict = ["", f"Nearest to {args.aim}%: {label} = {best}, at {won[best]:.1%}."]
            say([*forecasts.balance_lines(label, side, rows), *verdict])
    elif rows and args.json:
        say_json(forecasts.sim_json(plans[0], results[0]))
    elif rows:
        say(forecasts.sim_lines(plans[0], results[0]))
    return 130 if cancelled else 0
