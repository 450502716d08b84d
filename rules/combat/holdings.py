"""Changing what someone carries, and keeping what they have in use in step with it."""

from collections.abc import Iterable, Sequence

from affray.rules.combat.scene import Scene
from affray.rules.combat.traits import traits_of
from affray.rules.dice.notation import parse_dice
from affray.rules.english import plural_of, singular
from affray.rules.errors import AffrayError
from affray.rules.model import kinds
from affray.rules.model.combatant import Combatant
from affray.rules.model.events import total
from affray.rules.model.rulebook import Rulebook
from affray.rules.things.arms import Arm
from affray.rules.things.equipment import WORN, on_the_sheet, usual_choice, why_not_use, with_the_useful
from affray.rules.things.supplies import ammunition_in
from affray.rules.things.thing import Place, Thing, charges_of, has_charges, read_gear, with_more, without

_OUT_OF_SHOT = "out of shot"  # a counter


def gear_of(rules: Rulebook, one: Combatant) -> tuple[Thing, ...]:
    return traits_of(rules, one.sheet).gear


def charged(scene: Scene, thing: Thing, each: bool = False) -> list[Thing]:
    """With its charges rolled, if nobody has counted them yet. `each` is as for any roll."""
    power = scene.rules.find_thing(thing.name)
    if thing.left is not None or not (power and has_charges(scene.rules, power)):
        return [thing]
    dice = parse_dice(charges_of(scene.rules, power))
    if not dice.pool:
        return [thing._replace(left=dice.plus)]
    first = thing._replace(number=1, left=max(1, total(scene.throw_sum("charges", dice, each=each))))
    return [first, *([thing._replace(number=thing.number - 1)] if thing.number > 1 else [])]


def sorted_by_use(rules: Rulebook, one: Combatant) -> tuple[list[Thing], list[Thing], list[Thing]]:
    """Their gear and the arms on their sheet: what is in hand, what is worn, and the rest."""
    traits = traits_of(rules, one.sheet)
    rest = with_more(on_the_sheet(one.sheet).values(), traits.gear)
    in_hand, worn = list[Thing](), list[Thing]()
    for arm in traits.equipment.in_use:
        like_it = [thing for thing in rest if thing.key == Thing(arm.name).key]
        if like_it:
            used = like_it[0] if arm.place == "ammunition" else like_it[0].so_many(1)
            (worn if arm.place in WORN else in_hand).append(used)
            rest = without(rest, [used])
    return in_hand, worn, list(rest)


def set_gear(scene: Scene, who: int, gear: Iterable[Thing]) -> None:
    sheet = {name: value for name, value in scene.roster[who].sheet.items() if name != "gear"}
    try:
        texts = read_gear(list(map(str, gear)))
    except AffrayError as error:
        raise AffrayError(error.at(f"{scene.roster[who].name}'s gear")) from None
    scene.change(who, sheet=scene.rules.shared({**sheet, "gear": texts} if texts else sheet))


def set_in_use(scene: Scene, who: int, in_use: Sequence[Arm]) -> None:
    """The sheet names them only if they are not the usual choice."""
    before = scene.roster[who].sheet
    sheet = {name: value for name, value in before.items() if name != "equipped"}
    usual = usual_choice(scene.rules, sheet, traits_of(scene.rules, before).equipment.arms)
    if set(usual) != set(in_use):
        sheet["equipped"] = tuple(dict.fromkeys(arm.name for arm in in_use))
    if sheet != before:
        scene.change(who, sheet=sheet)


def tell_of_change(scene: Scene, who: int, before: Sequence[Arm], now: Sequence[Arm]) -> None:
    """What they have taken up, and in place of what."""
    one = scene.roster[who]
    still_held = traits_of(scene.rules, one.sheet).equipment.arms
    for arm in before:
        if arm not in now and arm in still_held:
            scene.emit(kinds.PUTS_AWAY, who, words=(arm.name,))
    for arm in now:
        if arm not in before:
            scene.emit(kinds.PUTS_ON if arm.place in WORN else kinds.TAKES_UP, who, words=(arm.name,))
            if uncounted := scene.game.what_is_not_counted(scene.rules, one.sheet, arm):
                scene.emit(kinds.POWER_NOTE, words=(uncounted,))


def _identity(arm: Arm) -> tuple[str, bool]:
    return Thing(arm.name).key, arm.on_the_sheet


def _identities(arms: Iterable[Arm]) -> set[tuple[str, bool]]:
    return set(map(_identity, arms))


def exchange(scene: Scene, who: int, out: Iterable[Thing] = (), into: Iterable[Thing] = ()) -> None:
    """A new arm is taken up if it fills an empty place or betters one of its sort. So is a spare one."""
    rules, before = scene.rules, traits_of(scene.rules, scene.roster[who].sheet)
    set_gear(scene, who, without(with_more(before.gear, into), out))
    one = scene.roster[who]
    arms = traits_of(rules, one.sheet).equipment.arms
    if arms == before.equipment.arms:
        return
    # The last of some Arrows +1 is an Arrow +1, and is no new thing.
    had, used = _identities(before.equipment.arms), _identities(before.equipment.in_use)
    kept = [arm for arm in arms if _identity(arm) in used]
    emptied = {arm.place for arm in before.equipment.in_use if _identity(arm) not in _identities(arms)}
    new = [arm for arm in arms if _identity(arm) not in had]
    in_use = with_the_useful(rules, one.sheet, kept, [*new, *(arm for arm in arms if arm.place in emptied)])
    set_in_use(scene, who, in_use)
    tell_of_change(scene, who, kept, in_use)
    for arm in new:
        if arm not in in_use:
            reason = why_not_use(rules, one.sheet, arm)
            scene.emit(kinds.ONLY_CARRIED, who, words=(arm.name, f": {one.name} {reason}" if reason else ""))


def move_into_gear(scene: Scene, who: int, place: Place) -> None:
    """An arm that is written on the sheet becomes a thing like any other, so that it can change hands."""
    before = scene.roster[who].sheet
    traits, thing = traits_of(scene.rules, before), on_the_sheet(before)[place]
    scene.change(who, sheet={name: value for name, value in before.items() if name != place})
    set_gear(scene, who, with_more(traits.gear, [thing]))
    were_in_use = {Thing(arm.name).key for arm in traits.equipment.in_use}
    arms = traits_of(scene.rules, scene.roster[who].sheet).equipment.arms
    set_in_use(scene, who, [arm for arm in arms if Thing(arm.name).key in were_in_use])


def spend_a_shot(scene: Scene, who: int) -> None:
    """For one who has ammunition listed. Having none left stops nobody, but the log says so."""
    one = scene.roster[who]
    traits = traits_of(scene.rules, one.sheet)
    if not (scene.narrated or traits.equipment.at("ammunition")):  # no figure turns on ordinary arrows
        return
    quiver = ammunition_in(scene.rules, traits.gear, traits.equipment)
    if not quiver:
        if _OUT_OF_SHOT in one.counters:
            scene.emit(kinds.NONE_LEFT, who, words=("ammunition",))
        return
    shot = quiver[0]
    exchange(scene, who, out=[shot.so_many(1)])
    if shot.number == 1:
        scene.emit(kinds.NONE_LEFT, who, words=(plural_of(singular(shot.name)),))
        scene.count_for_fight(who, _OUT_OF_SHOT, 1)
