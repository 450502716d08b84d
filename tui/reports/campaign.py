"""The party and the chronicle, as text, Markdown and JSON."""

from affray.rules.campaign.experience import is_due, next_level_at, xp_of
from affray.rules.combat.traits import uses_left
from affray.rules.model.combatant import Combatant
from affray.rules.model.effects import in_force
from affray.rules.model.rulebook import Rulebook
from affray.rules.model.state import State
from affray.rules.text import plural
from affray.saves.campaign.campaign_file import Campaign, Deed
from affray.tui.reports.layout import aligned
from affray.tui.reports.recap import literal
from affray.tui.reports.roster import conditions, powers_left


def rank_of(rules: Rulebook, member: Combatant) -> str:
    level = rules.game.level(member.sheet)
    return f"{member.sheet.get('profession', 'level')} {level}" if level else ""


def experience_text(rules: Rulebook, member: Combatant) -> str:
    needed = next_level_at(rules, member)
    return f"{xp_of(member):,}" + (f" of {needed:,}" if needed else "")


def member_notes(party: State, member: Combatant) -> list[str]:
    return [
        *["level due"] * is_due(party.rules, member),
        *conditions(party, member),
        *powers_left(party, member),
    ]


def standing(campaign: Campaign) -> str:
    return f"Day {campaign.day:,} · treasure {campaign.treasure:,} · {plural(len(campaign.fights), 'fight')}"


def party_lines(campaign: Campaign) -> list[str]:
    party, rules = campaign.party, campaign.party.rules
    rows = [("Name", "", rules.game.hp_word, "Experience", "")]
    rows += [
        (
            one.name,
            rank_of(rules, one),
            f"{one.hp}/{one.max_hp}",
            experience_text(rules, one),
            ", ".join(member_notes(party, one)),
        )
        for one in campaign.members
    ]
    present = ["", f"Not yet settled: {campaign.present_title}"] if campaign.present else []
    return [
        f"{campaign.title} ({rules.game.title}). {standing(campaign)}",
        "",
        *aligned(rows, left=(0, 1, 4)),
        *present,
    ]


def campaign_json(campaign: Campaign) -> dict[str, object]:
    rules = campaign.party.rules
    return {
        "day": campaign.day,
        "treasure": campaign.treasure,
        "fights": [deed.title for deed in campaign.fights],
        "present": campaign.present_title if campaign.present else None,
        "party": [
            {
                "name": one.name,
                "hp": one.hp,
                "max_hp": one.max_hp,
                "status": one.status,
                "level": rules.game.level(one.sheet),
                "xp": xp_of(one),
                "powers": uses_left(rules, one),
                "level_due": is_due(rules, one),
                "effects": [effect.name for effect in in_force(one.effects)],
            }
            for one in campaign.members
        ],
    }


def deed_lines(deed: Deed, players: bool = False) -> list[str]:
    """What is told of it, less its title."""
    if not deed.session:
        return [] if players and deed.hidden else [deed.text]
    secret = deed.hidden if players else ()
    outcome, fallen = (
        (deed.outcome_for_players, deed.fallen_for_players) if players else (deed.outcome, deed.fallen)
    )
    told = {
        "Fallen foes": fallen,
        "Treasure": f"{deed.treasure:,}" * bool(deed.treasure),
        "Experience": ", ".join(
            f"{name} {points:,}" for name, points in deed.awards.items() if name not in secret
        ),
        "Died": ", ".join(name for name in deed.deaths if name not in secret),
    }
    return [*filter(None, [outcome]), *(f"{label}: {text}." for label, text in told.items() if text)]


def chronicle_lines(campaign: Campaign, markdown: bool, players: bool) -> list[str]:
    text, rules = literal if markdown else str, campaign.party.rules
    lines = ["# " * markdown + text(campaign.title), "", text(f"{rules.game.title}. {standing(campaign)}")]
    for deed in campaign.chronicle:
        if told := deed_lines(deed, players):
            heading = text(f"Day {deed.day:,}" + f": {deed.title}" * bool(deed.session))
            lines += [
                "",
                "## " * markdown + heading,
                *[""] * markdown,
                *(("- " if markdown else "  ") + text(line) for line in told),
            ]
    rows = [("Name", "Rank", rules.game.hp_word, "Experience", "Status")]
    rows += [
        (one.name, rank_of(rules, one), f"{one.hp}/{one.max_hp}", f"{xp_of(one):,}", one.status)
        for one in campaign.members
        if not (players and one.hidden)
    ]
    if not markdown:
        return [*lines, "", *aligned(rows, left=(0, 1, 4))]
    head, *body = (f"| {' | '.join(map(literal, row))} |" for row in rows)
    return [*lines, "", "## The party", "", head, "|---|---|--:|--:|---|", *body]
