"""The marching order, and who begins a fight in the rear."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from affray.rules.combat.scene import Scene
from affray.rules.combat.traits import is_absent
from affray.rules.model.combatant import Combatant, changed
from affray.rules.model.command import Entry
from affray.rules.model.dungeon.places import Group
from affray.rules.model.state import State

_SHOOTERS = re.compile(r"(?i)\b(?:archer|slinger|(?:cross|long)?bowm[ae]n|arbalester)s?\b")


def marching_order(state: State) -> list[list[Combatant]]:
    """The ranks of those who are with the party. Whoever has no place yet goes behind the rest."""
    assert state.campaign
    places = {who: place for place, rank in enumerate(state.campaign.ranks) for who in rank}
    ranks: dict[int, list[Combatant]] = {}
    for one in state.party():
        if one.status in ("dead", "captured") or is_absent(one):
            continue
        if places:
            place = places.get(one.id, len(places))
        else:  # no order has been given, so their sheets say who is in the rear
            place = int(one.sheet.get("rear", False))
        ranks.setdefault(place, []).append(one)
    return [ranks[place] for place in sorted(ranks)]


def order_text(ranks: Sequence[Sequence[Combatant]]) -> str:
    return "; then ".join(", ".join(one.name for one in rank) for rank in ranks)


def in_formation(state: State) -> dict[int, Combatant]:
    """The party, with all in the rear but the first rank that has anyone on their feet."""
    party = dict(state.combatants)
    if not (state.campaign and state.campaign.ranks):
        return party
    is_behind = False
    for rank in marching_order(state):
        for one in rank:
            if one.sheet.get("rear", False) != is_behind:
                sheet = {name: value for name, value in one.sheet.items() if name != "rear"}
                party[one.id] = changed(one, sheet=sheet | ({"rear": True} if is_behind else {}))
        is_behind = is_behind or any(one.status == "active" and not one.helpless() for one in rank)
    return party


def set_marching_order(scene: Scene, ranks: Sequence[Sequence[int]]) -> None:
    """Put the party in these ranks, and the roster in their order."""
    assert scene.campaign
    scene.campaign = replace(scene.campaign, ranks=tuple(tuple(rank) for rank in ranks if rank))
    scene.order = tuple(dict.fromkeys([*(who for rank in ranks for who in rank), *scene.order]))
    scene.roster = in_formation(scene.state())


def _ranks_without(scene: Scene, who: int) -> list[list[int]]:
    """The ranks as the GM gave them, with any newcomers behind. The absent keep their places."""
    assert scene.campaign
    others = [one for one in scene.order if one != who]
    ranks = [[one for one in others if one in rank] for rank in scene.campaign.ranks]
    newcomers = [one for one in others if not any(one in rank for rank in ranks)]
    return [rank for rank in (*ranks, newcomers) if rank]


def join_the_rank_of(scene: Scene, who: int, other: int) -> None:
    """Keep the marching order in step with a move to a place beside another."""
    if scene.campaign and scene.between_fights and scene.campaign.ranks:
        ranks = [{*rank, who} if other in rank else {*rank} for rank in _ranks_without(scene, who)]
        set_marching_order(scene, [[one for one in scene.order if one in rank] for rank in ranks])


def follow_the_sheet(scene: Scene, who: int, rear: bool) -> None:
    """Keep the marching order in step with `rear` being set between fights."""
    if not (scene.campaign and scene.between_fights and scene.campaign.ranks):
        return
    first, *behind = _ranks_without(scene, who) or [[]]
    if not rear:
        set_marching_order(scene, [[*first, who], *behind])
    elif who in scene.campaign.ranks[0]:
        set_marching_order(scene, [first, *behind, [who]])


def in_their_rank(group: Group) -> Entry:
    """The fields of a key's monsters. Archers begin in the rear, unless the GM has said otherwise."""
    entry = group.entry
    if _SHOOTERS.search(group.name) or ("missile" in entry and "weapon" not in entry):
        return {"rear": True, **entry}
    return entry
