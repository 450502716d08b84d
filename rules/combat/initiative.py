"""Rolling for the turn order. Sorting is stable, so ties keep the order they had."""

from functools import lru_cache
from itertools import groupby

from affray.rules.combat.scene import TIED, Scene
from affray.rules.dice.notation import D6
from affray.rules.model import kinds
from affray.rules.model.events import Term, total
from affray.rules.text import listed


def side_rollers(scene: Scene) -> dict[str, int]:
    """Each side that is standing, with a member who rolls real dice if it has one."""
    rollers: dict[str, int] = {}
    for combatant in scene.roster.values():
        if combatant.status == "active" and (combatant.side not in rollers or combatant.real_dice):
            rollers[combatant.side] = combatant.id
    return rollers


def _act_together(scene: Scene, tied: list[int], score: int, names: list[str]) -> None:
    for who in tied:
        scene.count_for_round(who, **{TIED: score})
    scene.emit(kinds.SIMULTANEOUS, words=(listed(names),))


def _ranked_sides(scene: Scene, rollers: dict[str, int], tied: bool = False) -> list[str]:
    if len(rollers) < 2:
        return list(rollers)
    rolls: dict[str, int] = {}
    need = "again after a tie" if tied else "higher goes first"
    for side, who in rollers.items():
        rolls[side] = scene.roll("initiative", D6, who, need, each=True, side=side)
        if scene.narrated:
            first = kinds.SIDE_INITIATIVE_AGAIN if tied else kinds.SIDE_INITIATIVE
            kind = kinds.SIDE_INITIATIVE_MORE if len(rolls) > 1 else first
            scene.emit(kind, numbers=(rolls[side],), words=(side,))
    sides = sorted(rolls, key=rolls.__getitem__, reverse=True)
    if len(set(rolls.values())) == len(sides):
        return sides
    if scene.rules.options["ties"] == "simultaneous":
        for roll in dict.fromkeys(rolls.values()):
            if len(together := [side for side in rolls if rolls[side] == roll]) > 1:
                _act_together(
                    scene, [one.id for one in scene.active() if one.side in together], roll, together
                )
        return sides
    ranked: list[str] = []
    for _, equals in groupby(sides, rolls.__getitem__):
        ranked += _ranked_sides(scene, {side: rollers[side] for side in equals}, tied=True)
    return ranked


@lru_cache(maxsize=64)
def _by_side(
    order: tuple[int, ...], side_of_each: tuple[str, ...], ranked: tuple[str, ...]
) -> tuple[int, ...]:
    """Those whose side has nobody standing go last."""
    ranks = {side: rank for rank, side in enumerate(ranked)}
    rank_of = {who: ranks.get(side, len(ranks)) for who, side in zip(order, side_of_each, strict=True)}
    return tuple(sorted(order, key=rank_of.__getitem__))


def _individual_scores(scene: Scene, order: tuple[int, ...]) -> dict[int, int]:
    sums, die = {}, scene.rules.options["initiative_die"]
    for combatant in scene.active():
        roll = scene.roll("initiative", (die,), combatant.id, "higher goes first", each=True)
        sums[combatant.id] = (Term(roll, f"d{die}"), *scene.game.initiative_bonus(scene.rules, combatant))
    scores = {who: total(terms) for who, terms in sums.items()}
    if scene.narrated:
        for index, who in enumerate(
            sorted(filter(scores.__contains__, order), key=scores.__getitem__, reverse=True)
        ):
            scene.emit(kinds.INITIATIVE_MORE if index else kinds.INITIATIVE, who, sums=(sums[who],))
    if scene.rules.options["ties"] == "simultaneous":
        by_score: dict[int, list[int]] = {}
        for who, score in scores.items():
            by_score.setdefault(score, []).append(who)
        for score, tied in by_score.items():
            if len(tied) > 1:
                _act_together(scene, tied, score, [scene.roster[who].name for who in tied])
    return scores


def rolled_order(scene: Scene, order: tuple[int, ...]) -> tuple[int, ...]:
    method = scene.rules.options["initiative"]
    if method == "side":
        roster = scene.roster
        side_of_each = tuple([roster[who].side for who in order])
        return _by_side(order, side_of_each, tuple(_ranked_sides(scene, side_rollers(scene))))
    if method == "individual":
        scores = _individual_scores(scene, order)
        return tuple(sorted(order, key=lambda who: (who not in scores, -scores.get(who, 0))))
    return order
