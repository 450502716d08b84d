"""The controller between fights: the meeting, a strip of the coming turns, and what can be done."""

from collections.abc import Iterable, Mapping, Sequence

from affray.rules.campaign.marching import marching_order
from affray.rules.combat.traits import is_absent, uses_left
from affray.rules.delve.meetings import meeting_text
from affray.rules.delve.terrain import terrains_of
from affray.rules.delve.travel import miles_a_day, miles_text
from affray.rules.delve.turns import coming_turns, light_left, rest_is_due
from affray.rules.game import game_of
from affray.rules.model.campaign import Campaign
from affray.rules.model.combatant import LIGHTS, Combatant
from affray.rules.model.effects import in_force
from affray.rules.model.state import State
from affray.rules.party.experience import is_due
from affray.rules.party.keep import days_of_food
from affray.rules.party.load import slowest
from affray.rules.party.spoils import lying_here
from affray.rules.text import listed, plural
from affray.rules.verbs.cast import usable_things
from affray.tui.screen.drawing.rows import Row, Span, chip, packed, wrapped

_TURNS = 6  # the strip shows the coming hour
_ROWS = 4


def _marks(label: str, due: Iterable[bool], style: str) -> Row:
    return [Span(f"{label} ", "quiet"), *(Span("●", style) if now else Span("·", "quiet") for now in due)]


def _running(state: State, lights: bool) -> list[Row]:
    """Draw the effects that have time left, the soonest to end first."""
    rules = state.rules
    bearers = dict[tuple[int, str, str], list[str]]()
    for one in (one for one in state.combatants.values() if not is_absent(one)):
        for effect in in_force(one.effects):
            if effect.rounds and effect.is_a(*LIGHTS) == lights:
                left = effect.time_left(rules.game.duration_word, rules.rounds_per_turn)
                fate = f", then {effect.then}" if effect.then else ""
                bearers.setdefault((effect.rounds, effect.name, left + fate), []).append(one.name)
    is_low = lights and light_left(state.combatants.values()) <= rules.rounds_per_turn
    if is_low:
        style = "grave"
    elif lights:
        style = "heading"
    else:
        style = "notice"
    items = []
    for (rounds, name, left), names in sorted(bearers.items()):
        turns = min(_TURNS, -(-rounds // rules.rounds_per_turn))
        items.append(
            [
                Span(f"{name} ({listed(names, 2)}) {left} {'■' * turns}", style),
                Span("·" * (_TURNS - turns), "quiet"),
            ]
        )
    return items


def _food(state: State) -> Span:
    """Say how long the food lasts: for all, or for those who have least."""
    rations = days_of_food(state)
    least = min((days for days in rations.values() if days), default=0)
    hungry = [name for name, days in rations.items() if not days]
    if not least:
        return Span("no rations", "notice")
    if hungry:
        return Span(f"food for {plural(least, 'day')}, but none for {listed(hungry, 2)}", "grave")
    return Span(f"food for {plural(least, 'day')}", "notice" if least == 1 else "good")


def _on_the_road(state: State, campaign: Campaign) -> list[Row]:
    here = (one for one in terrains_of(state.rules) if one.name == campaign.terrain)
    items = [[Span(f"{one.name}, {miles_text(miles_a_day(state, one))} a day", "heading")] for one in here]
    items.append([_food(state)])
    if campaign.miles:
        items.append([Span(f"{miles_text(campaign.miles)} so far", "quiet")])
    if campaign.days_to_go:
        items.append([Span(f"{plural(campaign.days_to_go, 'day')} to go", "notice")])
    if campaign.lost:
        items.append([Span("lost", "grave")])
    return [*items, *_running(state, lights=True), *_running(state, lights=False)]


def _strip(state: State, campaign: Campaign) -> list[Row]:
    if campaign.outdoors:
        return _on_the_road(state, campaign)
    items = _running(state, lights=True)
    turns = coming_turns(state.rules, campaign, _TURNS)
    if campaign.depth and not light_left(state.combatants.values()):
        items.append([Span("no light", "grave")])
    if any(turn.check for turn in turns):
        items.append(_marks("checks", (turn.check for turn in turns), "foes"))
    if rest_is_due(state.rules, campaign):
        items.append([Span("rest due", "notice")])
    elif any(turn.rest for turn in turns):
        items.append(_marks("rest", (turn.rest for turn in turns), "good"))
    if campaign.carried or any("purse" in one.sheet for one in state.party()):
        pace, _ = slowest(state)
        items.append([Span(f"move {pace} ft", "quiet") if pace else Span("overloaded", "grave")])
    return [*items, *_running(state, lights=False)]


def _ways_on(state: State, campaign: Campaign) -> list[tuple[str, str]]:
    """What the party does most where it is now."""
    wait = ("wait", "Rest a turn" if rest_is_due(state.rules, campaign) else "Pass a turn")
    choose = ("choose", "Go to a room" if campaign.adventure else "Fight")
    if campaign.outdoors and campaign.days_to_go:
        return [("choose", "Travel on"), wait]
    if campaign.outdoors:
        return [("travel", "Travel"), choose, wait]
    if campaign.depth:
        tasks = [("search_here", "Search"), ("listen", "Listen"), ("door", "Door"), ("task", "Traps, skills")]
        return [wait, choose, *tasks]
    return [wait, choose, ("travel", "Travel")]


def _offers(state: State, campaign: Campaign, selected: Combatant) -> list[tuple[str, str]]:
    rules = state.rules
    everyone = state.combatants.values()
    meeting = campaign.meeting
    if meeting and meeting.pursuing:
        return [("leave", "Do they follow?"), ("choose", "Turn and fight"), ("wait", "Get away")]
    if meeting:
        return [
            ("choose", "Fight"),
            ("react", "Reaction"),
            ("leave", "Talk past or avoid"),
            ("meeting", "Change"),
            ("cast", "Use"),
        ]
    if lying_here(rules, campaign):
        offers = [("share_out", "Share out the gear")]
    else:
        offers = []
    due = [one.name for one in everyone if is_due(rules, one)]
    if due:
        offers.append(("advance", f"Level for {listed(due, 2)}"))
    offers += _ways_on(state, campaign)
    if any(uses_left(rules, one) or usable_things(rules, one) for one in everyone):
        offers.append(("cast", "Use"))
    if len(everyone) > 1 and not campaign.ranks and len(marching_order(state)) == 1:
        offers.append(("march", "Marching order"))
    offers += [("rooms", "Dungeon")]
    offers += [("treasure", "Treasure"), ("gear", "Gear"), ("campaign", "Campaign")]
    offers.append(("wait_longer", "Wait longer"))
    actions = (one for one in game_of(rules).actions if one.key and one.suits_the_time(between_fights=True))
    return offers + [
        (one.verb, one.title) for one in actions if not (one.barred and one.barred(rules, selected))
    ]


def _chips(offers: Sequence[tuple[str, str]], keys: Mapping[str, str], width: int) -> list[Row]:
    return packed((chip(keys[id], label) for id, label in offers if keys[id]), width)


def exploring_rows(
    state: State, selected: Combatant | None, keys: Mapping[str, str], width: int, odds: str
) -> list[Row]:
    """Draw the controller between fights. `odds` are the party's chances against the meeting."""
    campaign = state.campaign
    assert campaign
    if selected is None:
        offers = [("add", "Add a character")]
        return [[Span("The party has no members yet.", "bold")], *_chips(offers, keys, width)]
    strip = packed(_strip(state, campaign), width, 3)
    chips = _chips(_offers(state, campaign, selected), keys, width)
    meeting = campaign.meeting
    if meeting:
        told = [
            Span("Pursuers: " if meeting.pursuing else "Meeting: ", "quiet"),
            Span(meeting_text(meeting), "foes bold"),
        ]
        return [*wrapped([*told, Span(f"  {odds}", "notice")], width)[:2], *chips, *strip]
    return [*(strip[: max(2, _ROWS - len(chips))] or [[Span("Between fights", "bold")]]), *chips]
