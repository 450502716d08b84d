"""Taking treasure, gear and experience, after a fight or between fights."""

from collections.abc import Iterable, Mapping

from msgspec.structs import replace

from affray.rules import limits
from affray.rules.combat.fight import Fight
from affray.rules.combat.plain_names import taken_in
from affray.rules.combat.things import things_in, things_text, with_more
from affray.rules.model import kinds
from affray.rules.party.experience import Award, share_of, with_xp, xp_of
from affray.rules.party.hooks import campaign_of
from affray.rules.party.treasure import Haul, counted, parse_treasure
from affray.rules.text import listed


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
