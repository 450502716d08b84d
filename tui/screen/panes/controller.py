"""The round controller: whose turn it is, who is next, and what the actor can do now."""

from collections.abc import Mapping

from affray.rules.secrecy import health_text
from affray.rules.state import Combatant, State
from affray.rules.strikes import likely_targets
from affray.rules.text import listed
from affray.tui.reports.roster import conditions
from affray.tui.screen.rows import Row, Span, chip, packed, spread


def turn_row(state: State, width: int, players: bool = False, out_of_turn: Combatant | None = None) -> Row:
    waiting = [one.name for one in state.waiting()[:4]]
    after = listed(waiting) or f"a new {state.rules.game.round_word.lower()}"
    one = out_of_turn or state.combatants.get(state.turn)
    if one is None:
        return [Span("Nobody can act." if state.round else "The fight has not started.", "bold")]
    if players:
        details = [health_text(state, one)]
    else:
        details = [f"{one.hp}/{one.max_hp} {state.rules.game.hp_word}", *conditions(state, one)]
    left = [
        Span(f"{'▹' if out_of_turn else '▸'} {one.name}", "heading"),
        Span(" out of turn" * bool(out_of_turn), "notice"),
    ]
    return spread([*left, Span(f"  {', '.join(details)}")], [Span("next: ", "quiet"), Span(after)], width)


def action_rows(state: State, actor: Combatant | None, keys: Mapping[str, str], width: int) -> list[Row]:
    """`keys` holds each action's key, by its id."""
    rules = state.rules
    if not state.combatants:
        return packed(
            [chip(keys["add"], "Add combatants"), chip(keys["import"], "Import a spreadsheet")], width
        )
    chips = [] if state.round else [chip(keys["next"], "Start")]
    if state.round and len(sides := state.sides_standing()) < 2:
        verdict = [Span(f"One side is left: {sides[0]}." if sides else "Nobody is left.", "good")]
        ends = (("export", "Recap"), ("carry", "Next fight"), ("replay", "Replay"))
        return packed([verdict, *(chip(keys[id], label) for id, label in ends)], width)
    reasons = []
    for index, action in enumerate(rules.game.actions if actor else ()):
        reason = action.barred(rules, actor) if action.barred and actor else None
        targets = likely_targets(state, actor)[:1] if actor and not (index or reason) else []
        reasons += [reason] if action.barred else []
        chips.append(
            chip(
                keys[action.verb] or ":", " ".join([action.title, *(one.name for one in targets)]), not reason
            )
        )
    chips += [chip(keys["group"], "Group"), chip(keys["actor"], "Out of turn")]
    why = [[Span(f"{actor.name} {reasons[0]}.", "quiet")]] if actor and reasons and reasons[0] else []
    return packed([*chips, *why], width)
