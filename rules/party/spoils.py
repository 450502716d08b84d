"""Taking treasure, gear and experience, after a fight or between fights."""

import re
from collections.abc import Iterable, Mapping
from fractions import Fraction

from msgspec.structs import replace

from affray.rules.combat.action import NamedRoll
from affray.rules.combat.scene import Scene
from affray.rules.model import kinds
from affray.rules.model.campaign import Campaign
from affray.rules.model.events import EventKind
from affray.rules.model.money import figure
from affray.rules.model.rulebook import Rulebook
from affray.rules.party.experience import Award, awards, share_of, with_xp, xp_of
from affray.rules.party.finds import ITEM_ROLL
from affray.rules.party.hoards import Haul, with_its_magic
from affray.rules.party.hooks import campaign_of
from affray.rules.party.purses import THE_PARTY, add_money
from affray.rules.party.treasure import parse_treasure
from affray.rules.text import listed
from affray.rules.things.plain_names import taken_in, texts_for_players
from affray.rules.things.thing import Thing, things_in, things_text, with_more

FIND_ROLLS = (NamedRoll(ITEM_ROLL, each=True), NamedRoll("charges", each=True))


def tell_of_money(scene: Scene, kind: EventKind, *sums: Fraction) -> None:
    """An event's numbers are whole, so sums with a fraction are given in words as well."""
    exact = any(worth.denominator > 1 for worth in sums)
    scene.emit(kind, numbers=tuple(map(int, sums)), words=tuple(map(figure, sums)) if exact else ())


def take_treasure(scene: Scene, texts: Iterable[str]) -> Haul:
    """Roll and count what was found, and add its money to the party's."""
    haul = with_its_magic(scene, [part for text in texts for part in parse_treasure(scene.rules, text)])
    if haul.money or (haul.working and not haul.things):
        tell_of_money(scene, kinds.TREASURE_FOUND, haul.worth)
        if haul.working:
            scene.emit(kinds.TREASURE_SUM, words=(haul.working,))
    add_money(scene, THE_PARTY, haul.money)
    return haul


def take_and_award(scene: Scene, treasure: Iterable[str], things: Iterable[str]) -> None:
    """Take a find between fights, and give out the experience for it."""
    haul = take_treasure(scene, treasure)
    leave_to_be_shared(scene, (*haul.things, *things))
    shares = [(one, Fraction()) for one in scene.roster.values()]
    give_experience(scene, awards(scene.rules, shares, int(haul.worth)))


def give_experience(scene: Scene, usual: Mapping[int, Award], typed: Mapping[int, int] = {}) -> None:
    """The `typed` figures overrule the game's. The one under the id 0 is for each full share."""
    given = {who: award.points for who, award in usual.items()}
    if 0 in typed:
        given = {who: int(typed[0] * share_of(scene.rules, scene.roster[who])) for who in usual}
    given |= {who: points for who, points in typed.items() if who}
    for index, who in enumerate(who for who in scene.order if given.get(who)):
        one = scene.roster[who]
        scene.roster[who] = with_xp(one, xp_of(one) + given[who])
        scene.emit(kinds.AWARD_MORE if index else kinds.AWARD, 0, who, (given[who],), words=(one.name,))
    alike: dict[str, list[str]] = {}
    for who, award in usual.items():
        if award.points and not typed.keys() & {0, who}:
            alike.setdefault(str(award), []).append(scene.roster[who].name)
    for working, names in alike.items():
        scene.emit(kinds.AWARD_SUM, words=(listed(names), working))


def leave_lying(scene: Scene, things: Iterable[Thing]) -> None:
    """In the present room, beside whatever lies there already."""
    campaign = campaign_of(scene)
    room = re.sub("[()]", "", campaign.room)
    lying = with_more(things_in(scene.rules, campaign.found), (one._replace(room=room) for one in things))
    scene.campaign = replace(campaign, found=tuple(map(str, lying)))


def lying_here(rules: Rulebook, campaign: Campaign) -> list[Thing]:
    """What nobody has taken, less what the party has left in other rooms."""
    return [thing for thing in things_in(rules, campaign.found) if thing.room in ("", campaign.room)]


def leave_to_be_shared(scene: Scene, found: Iterable[str]) -> None:
    """The players have only a plain name for a magic thing."""
    new = [taken_in(scene.rules, thing) for thing in things_in(scene.rules, found)]
    if new:
        leave_lying(scene, new)
        here = [thing._replace(room="") for thing in lying_here(scene.rules, campaign_of(scene))]
        new_names = {thing.name for thing in new}
        here.sort(key=lambda thing: thing.name not in new_names)  # a long list is cut short
        scene.emit(kinds.GEAR_FOUND, words=(things_text(scene.rules, here),))
        known = texts_for_players(scene.rules, new)
        if known:
            scene.emit(kinds.FINDS, words=(listed(known),))
