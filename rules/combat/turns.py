"""Turns and rounds. The turn belongs to a combatant, and each has at most one a round."""

from collections.abc import Callable

from affray.rules.combat.casting.habits import habits_of, roll_habits
from affray.rules.combat.initiative import rolled_order
from affray.rules.combat.scene import FALLING, TIED, Scene
from affray.rules.combat.upkeep import count_turn, end_of_round
from affray.rules.errors import AffrayError
from affray.rules.model import kinds
from affray.rules.model.combatant import Combatant, changed

Order = tuple[int, ...]
NEW_INITIATIVE = "initiative changed"  # a counter of the fight, until the next round begins


def start(scene: Scene) -> None:
    if scene.round:
        raise AffrayError("The fight has already started.")
    if not any(scene.active()):
        raise AffrayError("Nobody is here to fight. Add a combatant first.")
    open_round(scene, roll=True)
    give_turn(scene)


def next_turn(scene: Scene) -> None:
    if not scene.round:
        start(scene)
        return
    _finish_turn(scene, scene.turn)
    if not give_turn(scene):
        _end_round(scene)


def pass_round(scene: Scene) -> None:
    if not scene.round:
        start(scene)
        return
    _finish_turn(scene, scene.turn)
    for who in scene.order:
        if (combatant := scene.roster[who]).last_round == scene.round:
            continue
        if combatant.status == "active":
            _finish_turn(scene, who)
        elif combatant.effects:
            count_turn(scene, who)
    _end_round(scene)


def hand_on(scene: Scene) -> None:
    if not give_turn(scene):
        _end_round(scene)


def give_turn(scene: Scene) -> bool:
    roster, this_round, place = scene.roster, scene.round, scene.passed
    for who in scene.order[place:]:
        place += 1
        combatant = roster[who]
        if combatant.effects:
            if combatant.last_round == this_round or _is_passed_over(scene, combatant):
                continue
        elif combatant.status != "active" or combatant.last_round == this_round:
            continue
        roster[who] = changed(combatant, last_round=this_round)
        scene.turn, scene.passed = who, place
        if scene.narrated:
            scene.emit(kinds.TURN, who)
        scene.game.begin_turn(scene, who)
        if "powers" in combatant.sheet and habits_of(scene.rules, combatant.sheet):
            roll_habits(scene, roster[who])
        return True
    return False


def _is_passed_over(scene: Scene, bearer: Combatant) -> bool:
    """The helpless and the fallen have no turn, but time passes for their effects."""
    if bearer.status == "active":
        if not (helpless := bearer.helpless()):
            return False
        scene.emit(kinds.PASSED_OVER, bearer.id, words=(helpless,))
    elif not any(effect.rounds for effect in bearer.effects):
        return True
    scene.change(bearer.id, last_round=scene.round)
    count_turn(scene, bearer.id)
    return True


def _finish_turn(scene: Scene, who: int) -> None:
    if who:
        scene.game.end_turn(scene, who)
        if FALLING in scene.roster[who].tally:
            scene.let_fall(who)
        if scene.roster[who].effects:
            count_turn(scene, who)


def take_up_turn(scene: Scene, who: int) -> None:
    """Go on from the middle of their turn, in a round whose earlier turns were played elsewhere."""
    scene.turn, scene.passed = who, scene.order.index(who) + 1


def let_the_falling_fall(scene: Scene) -> None:
    if scene.rules.options["ties"] == "simultaneous":
        for who in list(scene.roster):
            scene.let_fall(who)


def close_round(scene: Scene) -> None:
    scene.turn = 0
    let_the_falling_fall(scene)
    end_of_round(scene)
    scene.game.end_round(scene)
    clear_tallies(scene)


def clear_tallies(scene: Scene) -> None:
    roster = scene.roster
    for combatant in roster.values():
        if combatant.tally:
            roster[combatant.id] = changed(combatant, tally={})


def _end_round(scene: Scene) -> None:
    close_round(scene)
    open_round(scene, scene.rules.options["reroll_initiative"])
    give_turn(scene)


def open_round(scene: Scene, roll: bool) -> None:
    scene.round, scene.passed = scene.round + 1, 0
    if scene.narrated:
        scene.emit(kinds.ROUND, 0, 0, (scene.round,))
    order = scene.usual_order or scene.order
    if NEW_INITIATIVE in scene.counters:
        scene.counters = {name: count for name, count in scene.counters.items() if name != NEW_INITIATIVE}
        order, roll = tuple(scene.roster), True
    if roll:
        order = rolled_order(scene, order)
    scene.order, scene.usual_order = order, ()
    if moved := scene.game.out_of_order(scene.rules, scene.roster):
        scene.order, scene.usual_order = tuple(sorted(order, key=lambda who: moved.get(who, 0))), order
        for who in moved:
            if TIED in (tally := scene.roster[who].tally):
                scene.change(who, tally={name: count for name, count in tally.items() if name != TIED})


def rearrange(scene: Scene, change: Callable[[Order], Order]) -> None:
    """Make the same change to this round's order and to the one that later rounds return to."""
    scene.order, scene.passed = change(scene.order), 0
    if scene.usual_order:
        scene.usual_order = change(scene.usual_order)


def admit(scene: Scene, newcomers: Order) -> None:
    """Newcomers, all of one side, go last in that side; last of all when the order is as listed."""
    side = scene.roster[newcomers[0]].side

    def insert(order: Order) -> Order:
        place = len(order)
        if scene.rules.options["initiative"] != "listed":
            allies = [index for index, who in enumerate(order) if scene.roster[who].side == side]
            place = allies[-1] + 1 if allies else place
        return order[:place] + newcomers + order[place:]

    rearrange(scene, insert)
    if scene.turn and scene.order.index(newcomers[0]) < scene.order.index(scene.turn):
        for who in newcomers:  # their place has gone by
            scene.change(who, last_round=scene.round)
