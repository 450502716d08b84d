"""The controller in a fight: whose turn it is, and what they can do."""

from collections.abc import Mapping, Sequence

from affray.rules.combat.attacks import likely_targets
from affray.rules.combat.casting.habits import suggestions
from affray.rules.combat.scene import RISING
from affray.rules.combat.traits import uses_left
from affray.rules.game import game_of
from affray.rules.log.player_view import PlayerView
from affray.rules.model.combatant import Combatant
from affray.rules.model.command import Command
from affray.rules.model.state import State
from affray.rules.text import listed
from affray.rules.verbs.cast import CAST, usable_things, why_not
from affray.tui.reports.roster import conditions
from affray.tui.screen.drawing.rows import Row, Span, chip, packed, spread


def _whose_turn(who: Row | None, waiting: Sequence[str], started: bool, round_word: str, width: int) -> Row:
    if who is None:
        return [Span("Nobody can act." if started else "The fight has not started.", "bold")]
    after = listed(waiting[:4]) or f"a new {round_word.lower()}"
    return spread(who, [Span("next: ", "quiet"), Span(after)], width)


def turn_row(state: State, width: int, out_of_turn: Combatant | None = None, selected: str = "") -> Row:
    """Say whose turn it is. `selected` names whom damage and healing go to, if that is someone else."""
    if not state.round and state.is_fight_over():
        return [Span("The fight is over before it has started.", "bold")]
    game = state.rules.game
    who = None
    one = out_of_turn or state.combatants.get(state.turn)
    if one:
        details = [f"{one.hp}/{one.max_hp} {game.hp_word}", *conditions(state, one)]
        who = [
            Span(f"{'▹' if out_of_turn else '▸'} {one.name}", "heading"),
            Span(" out of turn" if out_of_turn else "", "notice"),
            Span(f"  {', '.join(details)}"),
            Span(f"  ▌{selected} selected" if selected else "", "notice"),
        ]
    return _whose_turn(
        who, [one.name for one in state.waiting()[:4]], state.round > 0, game.round_word, width
    )


def players_turn_row(view: PlayerView, width: int) -> Row:
    """Say whose turn it is, as far as the players know."""
    one = next((one for one in view.combatants if one.name == view.turn), None)
    if one:
        who = [Span(f"▸ {one.name}", "heading"), Span(f"  {one.health_text}")]
    else:
        who = None
    return _whose_turn(who, view.next, view.round > 0, view.round_word, width)


def _suggested(state: State, actor: Combatant) -> list[Row]:
    """Say which occasional powers the dice have picked for the actor, until they have acted."""
    rolled = [one for one in suggestions(state.rules, actor) if not why_not(state.rules, actor, one.power)]
    used = [one.power.name for one in rolled if one.is_used]
    if used:
        return [[Span(f"The dice suggest {' or '.join(used)}.", "notice")]]
    if not rolled:
        return []
    return [[Span(f"No {' or '.join(one.power.name for one in rolled)} this time.", "quiet")]]


def action_rows(
    state: State,
    actor: Combatant | None,
    keys: Mapping[str, str],
    width: int,
) -> list[Row]:
    """Draw the actions on offer now. `keys` holds each action's key, by its id."""
    rules = state.rules
    if not state.combatants:
        return packed([chip(keys["add"], "Add combatants, or import a list")], width)
    chips = [] if state.round else [chip(keys["next"], "Start")]
    is_over = state.is_fight_over()
    if not (state.round or is_over) and len(state.sides()) < 2:
        lone = [Span("There is nobody to fight yet.", "notice")]
        return packed([lone, chip(keys["add"], "Add foes, or paste stat lines"), *chips], width)
    if is_over:
        sides = state.sides_standing()
        if len(sides) < 2:
            verdict = [Span(f"One side is left: {sides[0]}." if sides else "Nobody is left.", "good")]
            if state.campaign:
                first = ("settle", "Experience and treasure")
            else:
                first = ("campaign", "Go on, in a campaign")
            ends = (
                first,
                ("cast", "Use"),
                ("export", "Recap"),
                ("replay", "Replay"),
            )
            rising = [one.name for one in state.combatants.values() if one.has(RISING)]
            verdict += [Span(f" {listed(rising, 2)} will rise again.", "notice")] if rising else []
            return packed([verdict, *(chip(keys[id], label) for id, label in ends)], width)
    reasons = []
    for index, action in enumerate(game_of(rules).actions if actor else ()):
        if not action.key or not action.suits_the_time(between_fights=False):
            continue
        if actor and action.is_for and not action.is_for(rules, actor):
            continue
        if action.barred and actor:
            reason = action.barred(rules, actor)
        else:
            reason = None
        if actor and not (index or reason):
            targets = likely_targets(state, actor)[:1]
        else:
            targets = []
        targets = [one for one in targets if actor and one.side != actor.side]
        reasons += [reason] if action.barred else []
        chips.append(
            chip(
                keys[action.verb] or ":", " ".join([action.title, *(one.name for one in targets)]), not reason
            )
        )
    if actor and (uses_left(rules, actor) or usable_things(rules, actor)) and CAST.barred:
        chips.insert(
            1 + (not state.round), chip(keys["cast"] or ":", "Powers", not CAST.barred(rules, actor))
        )
    chips += [chip(keys["group"], "Group"), chip(keys["actor"], "Out of turn")]
    if not state.round and not any(one.real_dice for one in state.combatants.values()):
        chips.append(chip(keys["dice"], "Use real dice"))
    if is_over and state.campaign:
        chips.insert(0, chip(keys["settle"], "The rest are helpless: settle"))
    chips += _suggested(state, actor) if actor else []
    if actor and reasons and reasons[0]:
        why = [[Span(f"{actor.name} {reasons[0]}.", "quiet")]]
    else:
        why = []
    if actor and actor.notes:
        note = [[Span(actor.notes.replace("\n", " "), "notice")]]
    else:
        note = []
    # What takes no prompt has nowhere else to say what it needs, and is rolled before the fight starts.
    needs = [
        [Span(action.preview(state, Command(action.verb)), "quiet")]
        for action in game_of(rules).actions
        if action.preview and not (action.slots or state.round)
    ]
    return packed([*chips, *why, *note, *needs], width)
