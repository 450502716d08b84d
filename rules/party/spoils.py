"""Taking treasure, gear and experience, after a fight or between fights."""

from collections.abc import Iterable, Mapping

from msgspec.structs import replace

from affray.rules import limits
from affray.rules.combat.scene import Scene
from affray.rules.model import kinds
from affray.rules.party.experience import Award, share_of, with_xp, xp_of
from affray.rules.party.hooks import campaign_of
from affray.rules.party.treasure import Haul, counted, parse_treasure
from affray.rules.text import listed
from affray.rules.things.plain_names import taken_in
from affray.rules.things.thing import things_in, things_text, with_more


def take_treasure(scene: Scene, text: str) -> Haul:
    haul = counted(scene, parse_treasure(scene.rules, text))
    worth, working, _ = haul
    if worth or working:
        scene.emit(kinds.TREASURE_FOUND, numbers=(worth,))
    if working:
        scene.emit(kinds.TREASURE_SUM, words=(working,))
    before = campaign_of(scene)
    scene.campaign = replace(before, treasure=min(limits.TREASURE, before.treasure + worth))
    return haul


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


def leave_to_be_shared(scene: Scene, found: Iterable[str]) -> None:
    """Beside whatever lies there already. The players have only a plain name for a magic thing."""
    new = (taken_in(scene.rules, thing) for thing in things_in(scene.rules, found))
    things = with_more(things_in(scene.rules, campaign_of(scene).found), new)
    scene.campaign = replace(campaign_of(scene), found=tuple(map(str, things)))
    if things:
        scene.emit(kinds.GEAR_FOUND, words=(things_text(scene.rules, things),))
