"""Ending a campaign's fight: the members come back, take their awards, and the turn runs out."""

from collections.abc import Iterable, Mapping
from fractions import Fraction

from msgspec.structs import replace

from affray.rules import limits
from affray.rules.campaign.clock import campaign_of, keep_time_left, pass_rounds
from affray.rules.campaign.crossing import after_the_fight, back_with_the_party, moved
from affray.rules.campaign.experience import Award, after_drain, awards, share_of, with_xp, xp_of
from affray.rules.campaign.treasure import Haul, counted, parse_treasure
from affray.rules.combat.fight import Fight
from affray.rules.combat.gear import things_in, things_text, with_more
from affray.rules.combat.plain_names import taken_in
from affray.rules.combat.traits import check_sheet, is_absent, traits_of, uses_from
from affray.rules.combat.upkeep import count_turn
from affray.rules.errors import AffrayError
from affray.rules.model import kinds
from affray.rules.model.campaign import FightReport, MemberReport
from affray.rules.model.combatant import Combatant, changed
from affray.rules.model.durations import TURN
from affray.rules.model.powers import read_power
from affray.rules.text import fold, listed, plural


def _fitted(fight: Fight, member: Combatant, back: Combatant) -> Combatant:
    """Less any change that the campaign could not hold."""
    if any(fold(one.name) == fold(back.name) and one.id != back.id for one in fight.roster.values()):
        fight.emit(
            kinds.WARNING,
            member.id,
            words=(f"another member is called {back.name}, so they keep their name.",),
        )
        back = changed(back, name=member.name)
    try:
        check_sheet(fight.rules, back.sheet)
    except AffrayError as error:
        fight.emit(kinds.WARNING, member.id, words=(f"their sheet stays as it was. {error.problems[0]}",))
        back = changed(back, sheet=member.sheet)
    back = changed(back, uses=uses_from(fight.rules, back.sheet, (), back.uses))
    was, now = (traits_of(fight.rules, one.sheet).hit_dice.whole for one in (member, back))
    return after_drain(fight.rules, back) if now < was else back


def bring_back(fight: Fight, report: FightReport) -> dict[int, MemberReport]:
    """Those who took part, by their ids here. Everyone's effects are left counted in the fight's rounds."""
    powers = (read_power(fight.game.saves, table) for table in report.powers)
    fight.rules = fight.rules.with_powers(powers)
    if report.rows:
        fight.rules = fight.rules.amended({}, report.rows)
    keep_time_left(fight, fight.rules.rounds_per_turn, report.rounds_per_turn)
    by_name = {fold(one.name): one.id for one in fight.roster.values() if one.status != "dead"}
    fought = {by_name[name]: part for part in report.members if (name := fold(part.before.name)) in by_name}
    ids = {part.after.id: who for who, part in fought.items()}
    for who, part in fought.items():
        member = fight.roster[who]
        rounds_counted = report.rounds - 1 if part.turn_to_come else report.rounds
        back = after_the_fight(member, part.before, moved(part.after, ids), rounds_counted)
        fight.roster[who] = _fitted(fight, member, back_with_the_party(back))
    return fought


def usual_awards(fight: Fight, fought: Mapping[int, MemberReport], treasure: int) -> dict[int, Award]:
    earned = [(fight.roster[who], Fraction(part.earned)) for who, part in fought.items()]
    return awards(fight.rules, earned, treasure)


def take_treasure(fight: Fight, text: str) -> Haul:
    haul = counted(fight, parse_treasure(fight.rules, text))
    worth, working, _ = haul
    if worth or working:
        fight.emit(kinds.TREASURE_FOUND, numbers=(worth,))
    if working:
        fight.emit(kinds.TREASURE_SUM, words=(working,))
    before = campaign_of(fight)
    fight.campaign = replace(before, treasure=min(limits.TREASURE, before.treasure + worth))
    return haul


def give_experience(fight: Fight, usual: Mapping[int, Award], typed: Mapping[int, int] = {}) -> None:
    """The `typed` figures overrule the game's. The one under the id 0 is for each full share."""
    given = {who: award.points for who, award in usual.items()}
    if 0 in typed:
        given = {who: int(typed[0] * share_of(fight.rules, fight.roster[who])) for who in usual}
    given |= {who: points for who, points in typed.items() if who}
    for index, who in enumerate(who for who in fight.order if given.get(who)):
        one = fight.roster[who]
        fight.roster[who] = with_xp(one, xp_of(one) + given[who])
        fight.emit(kinds.AWARD_MORE if index else kinds.AWARD, 0, who, (given[who],), words=(one.name,))
    alike: dict[str, list[str]] = {}
    for who, award in usual.items():
        if award.points and not typed.keys() & {0, who}:
            alike.setdefault(str(award), []).append(fight.roster[who].name)
    for working, names in alike.items():
        fight.emit(kinds.AWARD_SUM, words=(listed(names), working))


def leave_to_be_shared(fight: Fight, found: Iterable[str]) -> None:
    """Beside whatever lies there already. The players have only a plain name for a magic thing."""
    new = (taken_in(fight.rules, thing) for thing in things_in(fight.rules, found))
    things = with_more(things_in(fight.rules, campaign_of(fight).found), new)
    fight.campaign = replace(campaign_of(fight), found=tuple(map(str, things)))
    if things:
        fight.emit(kinds.GEAR_FOUND, words=(things_text(fight.rules, things),))


def _tell(fight: Fight, report: FightReport) -> None:
    link = report.link
    words = (link.title, report.outcome, report.outcome_for_players, report.result, link.id, link.session)
    for_players = (report.title_for_players,) if report.title_for_players else ()
    fight.emit(kinds.SETTLED, numbers=(campaign_of(fight).day, report.checksum), words=words + for_players)
    if report.fallen:
        fight.emit(kinds.FALLEN_FOES, words=(report.fallen, report.fallen_for_players))


def _finish_the_turn(fight: Fight, report: FightReport, fought: Mapping[int, MemberReport]) -> None:
    campaign = replace(campaign_of(fight), clock=campaign_of(fight).clock + report.turns * TURN)
    if report.turns:
        fight.emit(
            kinds.TURN_ENDS,
            numbers=(campaign.day,),
            words=(plural(report.turns, "turn"), campaign.clock_text().lower()),
        )
    for who, one in list(fight.roster.items()):
        if who in fought and fought[who].turn_to_come:
            count_turn(fight, who)
        elif who not in fought and not is_absent(one):  # the fight's rounds have yet to count for them
            effects = (
                replace(e, rounds=max(1, e.rounds - report.rounds)) if e.rounds else e for e in one.effects
            )
            fight.change(who, effects=tuple(effects))
    pass_rounds(fight, report.turns * report.rounds_per_turn - report.rounds)
    keep_time_left(fight, report.rounds_per_turn, fight.rules.rounds_per_turn)
    fight.campaign = campaign


def settle(
    fight: Fight,
    report: FightReport,
    treasure: str,
    typed_awards: Mapping[int, int],
    typed_hp: Mapping[int, int],
) -> None:
    """The typed figures overrule the fight's own."""
    _tell(fight, report)
    haul = take_treasure(fight, treasure)
    fought = bring_back(fight, report)
    for who, hp in typed_hp.items():
        fight.change(who, max_hp=max(hp, fight.roster[who].max_hp))
        if hp != fight.roster[who].hp:
            fight.set_hp(who, hp, fate="down")
    give_experience(fight, usual_awards(fight, fought, haul.worth), typed_awards)
    for index, who in enumerate(who for who in fought if fight.roster[who].status == "dead"):
        fight.emit(kinds.DIED_MORE if index else kinds.DIED, 0, who, words=(fight.roster[who].name,))
    if untaken := things_in(fight.rules, campaign_of(fight).found):
        fight.emit(kinds.GEAR_LEFT, words=(things_text(fight.rules, untaken),))
    fight.campaign = replace(campaign_of(fight), found=())
    leave_to_be_shared(fight, (*report.found, *haul.things))
    before = campaign_of(fight)
    fight.campaign = replace(before, days_rested=0, fights=before.fights + 1, present=None)
    _finish_the_turn(fight, report, fought)
