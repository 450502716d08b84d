"""The party and the chronicle, as text, Markdown and JSON."""

from affray.rules.campaign.marching import marching_order, order_text
from affray.rules.combat.sight import is_unseen
from affray.rules.combat.traits import is_absent, uses_left
from affray.rules.delve.meetings import meeting_text
from affray.rules.delve.turns import rest_is_due
from affray.rules.errors import AffrayError
from affray.rules.history.chapters import settled_fights
from affray.rules.history.chronicle import chronicle_of
from affray.rules.history.history import History
from affray.rules.model.combatant import Combatant
from affray.rules.model.dungeon.meetings import Meeting
from affray.rules.model.durations import MINUTE, minutes_in
from affray.rules.model.effects import in_force
from affray.rules.model.money import as_number, worth_of
from affray.rules.model.rulebook import Rulebook
from affray.rules.model.state import State
from affray.rules.party.experience import is_due, share_of, xp_of
from affray.rules.party.load import Load, load_text, loads_of, slowest
from affray.rules.party.purses import (
    funds_of,
    pile_text,
)
from affray.rules.things.thing import parse_thing
from affray.saves.disk.paths import relative_to
from affray.saves.journal.saved import Saved
from affray.saves.sessions.dungeon import Dungeon
from affray.tui.reports.layout import aligned
from affray.tui.reports.recap import literal
from affray.tui.reports.roster import (
    belongings,
    conditions,
    equipped_json,
    experience_text,
    gear_json,
    power_json,
    power_note,
    powers_left,
    standing,
    treasure_text,
)


def rank_of(rules: Rulebook, member: Combatant) -> str:
    level = rules.game.level(member.sheet)
    return f"{member.sheet.get('profession', 'level')} {level}" if level is not None else ""


def party_lines(title: str, state: State) -> list[str]:
    """Describe a campaign's party, for the shell and for a page."""
    rules = state.rules
    rows = [("Name", "", rules.game.hp_word, "Experience", "")]
    for one in state.party():
        notes = ", ".join([*conditions(state, one), *power_note(rules, one), *powers_left(state, one)])
        rows.append(
            (one.name, rank_of(rules, one), f"{one.hp}/{one.max_hp}", experience_text(rules, one), notes)
        )
    lines = [f"{title} ({rules.game.title}). {standing(state)}", "", *aligned(rows, left=(0, 1, 4))]
    ranks = marching_order(state)
    if len(ranks) > 1:
        lines += ["", f"Marching order: {order_text(ranks)}."]
    loads = loads_of(state)
    for one in state.party():
        parts = [f"{label.lower()} {text}" for label, text in belongings(state, one)]
        if parts:
            lines += ["", f"{one.name}: {'; '.join(parts)}. Load {load_text(loads[one.id])}."]
    if treasure_text(state):
        lines += ["", treasure_text(state)]
    if state.campaign and state.campaign.present:
        lines += ["", f"Not yet settled: {state.campaign.present.title}"]
    elif state.campaign and (meeting := state.campaign.meeting):
        lines += ["", f"{'Pursuers' if meeting.pursuing else 'Meeting'}: {meeting_text(meeting)}"]
    return lines


def _member_json(rules: Rulebook, one: Combatant, load: Load) -> dict[str, object]:
    effects = in_force(one.effects)
    return {
        "name": one.name,
        "hp": one.hp,
        "max_hp": one.max_hp,
        "status": one.status,
        "level": rules.game.level(one.sheet),
        "xp": xp_of(one),
        "powers": uses_left(rules, one),
        **power_json(rules, one),
        "level_due": is_due(rules, one),
        "effects": [effect.name for effect in effects],
        "minutes_left": {
            effect.name: minutes_in(effect.rounds, rules.rounds_per_turn)
            for effect in effects
            if effect.rounds
        },
        "absent": is_absent(one),
        "share": float(share_of(rules, one)),
        **gear_json(rules, one),
        "equipped": equipped_json(rules, one),
        "purse": as_number(funds_of(rules, one.sheet).worth),
        "stashed": as_number(worth_of(funds_of(rules, one.sheet).stashed)),
        "load": load.weight,
        "move": load.move,
        "days_unpaid": one.sheet.get("unpaid", 0),
    }


def _meeting_json(state: State, meeting: Meeting, dungeon: Dungeon) -> dict[str, object]:
    try:
        names = [group.name for group in dungeon.groups(state, meeting)]
    except AffrayError:  # their key is missing, which is told apart
        names = [band.name for band in meeting.monsters]
    return {
        "monsters": [
            {"name": name, "count": band.count} for name, band in zip(names, meeting.monsters, strict=True)
        ],
        "distance": meeting.distance or None,
        "surprised": list(meeting.surprised),
        "reaction": meeting.reaction or None,
    }


def campaign_json(saved: Saved, dungeon: Dungeon) -> dict[str, object]:
    """Give a campaign as JSON."""
    state = dungeon.followed(saved.history.state)
    campaign = state.campaign
    assert campaign
    present, loads = campaign.present, loads_of(state)
    meeting = None if present and present.of_the_meeting else campaign.meeting
    met = _meeting_json(state, meeting, dungeon) if meeting else None
    return {
        "day": campaign.day,
        "treasure": as_number(campaign.treasure),
        "fights": [fight.title for fight in settled_fights(saved.history)],
        "present": present.title if present else None,
        "party": [_member_json(state.rules, one, loads[one.id]) for one in state.party()],
        "minutes": campaign.clock // MINUTE,
        "time": campaign.time,
        "marching_order": [[one.name for one in rank] for rank in marching_order(state)],
        "terrain": campaign.outdoors or None,
        "miles": campaign.miles,
        "days_to_go": campaign.days_to_go,
        "lost": campaign.lost,
        "rest_due": rest_is_due(state.rules, campaign),
        "steps": saved.history.position,
        "session": saved.path.name if present else None,
        "found": [str(parse_thing(text)._replace(known_as="", room="")) for text in campaign.found],
        "stashed": as_number(worth_of(campaign.stashed)),
        "coins": [pile_text(state.rules, pile) for pile in campaign.carried],
        "move": slowest(state)[0],
        "depth": campaign.depth,
        "room": campaign.room or None,
        "meeting": None if meeting and meeting.pursuing else met,
        "pursuers": met if meeting and meeting.pursuing else None,
        "adventure": relative_to(saved.path.parent, dungeon.folder / campaign.adventure)
        if campaign.adventure
        else None,
        "rooms": {
            number: {"state": memory.ending or "entered", "looted": memory.looted}
            for number, memory in campaign.rooms.items()
        },
    }


def _status(member: Combatant) -> str:
    if not is_absent(member):
        return member.status
    return "absent" if member.status == "active" else f"{member.status}, absent"


def chronicle_lines(title: str, history: History, markdown: bool, players: bool, after: int = 0) -> list[str]:
    """Of the steps after that position."""
    state = history.state
    rules, text = state.rules, literal if markdown else str
    lines = [f"# {literal(title)}" if markdown else title, "", text(f"{rules.game.title}. {standing(state)}")]
    for entry in chronicle_of(history, players, after):
        if markdown:
            lines += ["", f"## {literal(entry.heading)}", "", *(f"- {literal(line)}" for line in entry.lines)]
        else:
            lines += ["", entry.heading, *(f"  {line}" for line in entry.lines)]
    rows = [("Name", "Rank", rules.game.hp_word, "Experience", "Status")]
    rows += [
        (one.name, rank_of(rules, one), f"{one.hp}/{one.max_hp}", f"{xp_of(one):,}", _status(one))
        for one in state.party()
        if not (players and is_unseen(rules, one))
    ]
    if not markdown:
        return [*lines, "", *aligned(rows, left=(0, 1, 4))]
    head, *body = (f"| {' | '.join(map(literal, row))} |" for row in rows)
    return [*lines, "", "## The party", "", head, "|---|---|--:|--:|---|", *body]
