"""Gear changing hands, being lost, and being spent."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from affray.rules.combat.action import Action, NamedRoll, Slot
from affray.rules.combat.scene import Scene
from affray.rules.combat.traits import parse_holding, things_named, traits_of, uses_left
from affray.rules.dice.notation import parse_dice
from affray.rules.errors import AffrayError
from affray.rules.model import kinds
from affray.rules.model.combatant import Combatant, Effect
from affray.rules.model.command import Command
from affray.rules.model.durations import minutes_in, rounds_in
from affray.rules.model.events import total
from affray.rules.model.fields import Field
from affray.rules.model.powers import Power
from affray.rules.model.rulebook import Rulebook
from affray.rules.text import in_quotes, keyword, listed
from affray.rules.things.plain_names import as_held_by, as_players_know, is_magic, taken_in
from affray.rules.things.thing import (
    Thing,
    charges_of,
    has_charges,
    parse_thing,
    read_gear,
    read_plain_name,
    read_thing,
    recognised,
    things_in,
    things_text,
    with_more,
    without,
)


def gear_of(rules: Rulebook, one: Combatant) -> tuple[Thing, ...]:
    return traits_of(rules, one.sheet).gear


def set_gear(scene: Scene, who: int, gear: Iterable[Thing]) -> None:
    sheet = {name: value for name, value in scene.roster[who].sheet.items() if name != "gear"}
    try:
        texts = read_gear(list(map(str, gear)))
    except AffrayError as error:
        raise AffrayError(error.at(f"{scene.roster[who].name}'s gear")) from None
    scene.change(who, sheet={**sheet, "gear": texts} if texts else sheet)


def _exchange(scene: Scene, who: int, out: Iterable[Thing] = (), into: Iterable[Thing] = ()) -> None:
    set_gear(scene, who, without(with_more(gear_of(scene.rules, scene.roster[who]), into), out))


def things_called(rules: Rulebook, gear: Sequence[Thing], name: str, whole_name: bool = False) -> list[Thing]:
    """Those of that name, or else of the one name that begins with it or holds it."""
    wanted = recognised(rules, Thing(name))
    if (found := [thing for thing in gear if thing.key == wanted.key]) or whole_name:
        return found
    typed = keyword(name)
    found = [thing for thing in gear if keyword(thing.name).startswith(typed)]
    found = found or [thing for thing in gear if typed in keyword(thing.name)]
    if len(names := dict.fromkeys(thing.name for thing in found)) > 1:
        raise AffrayError(f"{in_quotes(name)} could be {listed(names)}. Say which.")
    return found


def _picked(held: Sequence[Thing], wanted: Thing) -> list[Thing]:
    """As many as are wanted, or as there are."""
    picked, number = [], wanted.number
    for thing in sorted(held, key=lambda thing: thing.known_as != wanted.known_as):
        if number and wanted.left in (None, thing.left):
            picked.append(thing._replace(number=min(number, thing.number)))
            number -= picked[-1].number
    return picked


def items_among_powers(rules: Rulebook, one: Combatant) -> list[Thing]:
    """A wand that is written among their powers can change hands too."""
    held = uses_left(rules, one).items()
    return [
        Thing(name, 1, left) if has_charges(rules, power) else Thing(name, left)
        for name, left in held
        if (power := rules.power(name)).kind == "item" and left
    ]


def carried_by(rules: Rulebook, one: Combatant) -> list[Thing]:
    return [*gear_of(rules, one), *items_among_powers(rules, one)]


def take_from_powers(scene: Scene, who: int, thing: Thing) -> None:
    one, rules = scene.roster[who], scene.rules
    powers = [text for text in one.sheet["powers"] if rules.power(parse_holding(text)[0]).name != thing.name]
    uses = {name: left for name, left in one.uses.items() if name != thing.name}
    scene.change(who, sheet={**one.sheet, "powers": tuple(powers)}, uses=uses)
    _exchange(scene, who, into=[thing])


def keep_what_is_known(scene: Scene, before: Combatant) -> None:
    """After a change of side, the players know as much of their things as they did."""
    rules, now = scene.rules, scene.roster[before.id]
    if rules.is_players(before.true_side) == rules.is_players(now.true_side):
        return
    if not any(is_magic(rules, thing) for thing in carried_by(rules, now)):
        return
    for item in items_among_powers(rules, now):
        take_from_powers(scene, now.id, item)
    known = (as_players_know(rules, before, thing) for thing in gear_of(rules, scene.roster[now.id]))
    set_gear(scene, now.id, with_more((), (as_held_by(rules, now, thing) for thing in known)))


def _take(scene: Scene, who: int, wanted: Thing) -> list[Thing]:
    rules, holder = scene.rules, scene.roster[who]
    if not (held := things_called(rules, gear_of(rules, holder), wanted.name)):
        if not (held := things_called(rules, items_among_powers(rules, holder), wanted.name)):
            carried = listed(thing.name for thing in gear_of(rules, holder)) or "nothing"
            raise AffrayError(f"{holder.name} has no {in_quotes(wanted.name)}. They carry {carried}.")
        take_from_powers(scene, who, held[0])
    picked = _picked(held, wanted)
    if sum(thing.number for thing in picked) < wanted.number:
        has = sum(thing.number for thing in held)
        raise AffrayError(f"{holder.name} has only {held[0].name} ×{has:,}.")
    _exchange(scene, who, out=picked)
    return picked


def _charged(scene: Scene, thing: Thing) -> list[Thing]:
    """With its charges rolled, if nobody has counted them yet."""
    power = scene.rules.find_thing(thing.name)
    if thing.left is not None or not (power and has_charges(scene.rules, power)):
        return [thing]
    dice = parse_dice(charges_of(scene.rules, power))
    if not dice.pool:
        return [thing._replace(left=dice.plus)]
    first = thing._replace(number=1, left=max(1, total(scene.throw_sum("charges", dice))))
    return [first, *([thing._replace(number=thing.number - 1)] if thing.number > 1 else [])]


def _from_the_find(scene: Scene, wanted: Thing) -> list[Thing]:
    """What the party has found and not yet shared out comes first, with its charges. The rest is new."""
    found = things_in(scene.rules, scene.campaign.found if scene.campaign else ())
    picked = _picked([thing for thing in found if thing.key == wanted.key], wanted)
    if scene.campaign and picked:
        scene.campaign = replace(scene.campaign, found=tuple(map(str, without(found, picked))))
    new = wanted._replace(number=wanted.number - sum(thing.number for thing in picked))
    if picked and picked[0].known_as:  # or one more of them would tell what they all are
        new = new.known_only_as(picked[0].known_as)
    return [charged for thing in with_more(picked, [new]) for charged in _charged(scene, thing)]


def _light_of(scene: Scene, who: int, things: Iterable[Thing]) -> Power | None:
    """The lantern among these, if it is burning and its bearer has no other."""
    one = scene.roster[who]
    for power in filter(None, (scene.rules.find_thing(thing.name) for thing in things)):
        kept = things_called(scene.rules, gear_of(scene.rules, one), power.name, whole_name=True)
        if power.burns and is_burning(one, power) and not any(thing.left == 0 for thing in kept):
            return power
    return None


def _give(scene: Scene, command: Command) -> None:
    scene.rules = scene.rules.stocked(things_named([command.text]), command.powers)
    wanted, givers = recognised(scene.rules, parse_thing(command.text)), command.args.get("from", ())
    if len(givers) > 1:
        raise AffrayError("from: name one, not several.")
    for who in command.who:
        if givers == (who,):
            raise AffrayError(f"{scene.roster[who].name} has it already.")
        if givers:
            taken = _take(scene, givers[0], wanted)
            known = (as_players_know(scene.rules, scene.roster[givers[0]], thing) for thing in taken)
            things = [as_held_by(scene.rules, scene.roster[who], thing) for thing in known]
        else:
            things = _from_the_find(scene, wanted)
        if known_as := command.args.get(KNOWN_AS.name, wanted.known_as):
            things = [thing.known_only_as(known_as) for thing in things]
        _exchange(scene, who, into=things)
        if givers:
            scene.emit(kinds.HANDED, givers[0], who, words=(things_text(scene.rules, things),))
        else:
            alike = (thing for thing in gear_of(scene.rules, scene.roster[who]) if thing.key == wanted.key)
            scene.emit(kinds.GAINS, 0, who, words=(things_text(scene.rules, alike),))
        if givers and (light := _light_of(scene, givers[0], things)):
            scene.place(who, _snuff(scene, givers[0], light)[-1])


def _lose(scene: Scene, command: Command) -> None:
    for who in command.who:
        things = _take(scene, who, recognised(scene.rules, parse_thing(command.text)))
        scene.emit(kinds.LOSES, 0, who, words=(things_text(scene.rules, things),))
        if light := _light_of(scene, who, things):
            _snuff(scene, who, light)


def _flames(one: Combatant, power: Power) -> list[Effect]:
    """The layers of their effects that are this lantern's, and not a secret that has the same name."""
    if not (power.burns and power.effect):
        return []
    name = keyword(power.effect.name)
    return [effect for effect in one.effects if effect.is_a(name) and effect.secret == power.secret]


def _snuff(scene: Scene, who: int, power: Power) -> list[Effect]:
    flames = _flames(scene.roster[who], power)
    scene.end_effects(who, lambda held: held in flames)
    return flames


def is_burning(one: Combatant, power: Power) -> bool:
    return bool(_flames(one, power))


def thing_to_use(rules: Rulebook, user: Combatant, power: Power) -> Thing | None:
    """The one that is already begun, while it has anything left."""
    held = (thing for thing in gear_of(rules, user) if thing.name == power.name)
    return min(held, key=lambda thing: (thing.left == 0, thing.left is None), default=None)


def _fuel(rules: Rulebook, user: Combatant, power: Power) -> list[Thing]:
    return things_called(rules, gear_of(rules, user), power.burns, whole_name=True)


def why_spent(rules: Rulebook, user: Combatant, power: Power, thing: Thing) -> str | None:
    """Worded to follow their name."""
    if thing.left != 0 or is_burning(user, power):
        return None
    if power.burns:
        return None if _fuel(rules, user, power) else f"has no {power.burns} for the {power.name}"
    return f"has no charge of {power.name} left"


def spend(scene: Scene, who: int, power: Power, thing: Thing) -> str:
    """One use of it. Returns what the log adds about what is left."""
    if thing.left is None and not has_charges(scene.rules, power):
        if charges_of(scene.rules, power) == "0":
            return ""
        _exchange(scene, who, out=[thing._replace(number=1)])
        return f" ({thing.number - 1} left)"
    before = _charged(scene, thing._replace(number=1))[0]
    left = max(0, (before.left or 0) - 1)
    _exchange(scene, who, out=[thing._replace(number=1)], into=[before._replace(left=left)])
    return f" ({left} left)"


def _as_seen_in_use(rules: Rulebook, user: Combatant, power: Power, thing: Thing | None) -> Thing:
    if thing or power.name in uses_left(rules, user):
        return as_players_know(rules, user, thing or Thing(power.name))
    return taken_in(rules, Thing(power.name))  # it was forced, and may be anyone's


def tell_of_use(scene: Scene, who: int, power: Power, thing: Thing | None, what_is_left: str) -> None:
    words = (power.name, what_is_left)
    known_as = thing.known_as if thing else ""
    if power.kind == "item" and not power.secret and scene.narrated:
        known_as = _as_seen_in_use(scene.rules, scene.roster[who], power, thing).known_as
    if known_as:
        # The players see it used, even if what it does is a secret.
        secretly, scene.secretly = scene.secretly, False
        scene.emit(kinds.USES_UNIDENTIFIED, who, words=(*words, known_as), stand_in=power.stand_in)
        scene.secretly = secretly
    else:
        kind = kinds.USES_SECRETLY if power.secret else kinds.CASTS if power.kind == "spell" else kinds.USES
        scene.emit(kind, who, words=words, stand_in=power.stand_in)


def put_out(scene: Scene, who: int, power: Power) -> None:
    """A lantern keeps the oil that it has not burnt."""
    one = scene.roster[who]
    rounds = max(effect.rounds for effect in _snuff(scene, who, power))
    if lit := [thing for thing in gear_of(scene.rules, one) if thing.name == power.name and thing.left == 0]:
        unlit = lit[0]._replace(number=1, left=minutes_in(rounds, scene.rules.rounds_per_turn))
        _exchange(scene, who, out=[lit[0]._replace(number=1)], into=[unlit])


def light_or_put_out(scene: Scene, who: int, power: Power, thing: Thing) -> None:
    """While a lantern burns, its oil is the time left on its effect. A new one with no flask is full."""
    assert power.effect and power.lasts
    if is_burning(scene.roster[who], power):
        known_as = as_players_know(scene.rules, scene.roster[who], thing).known_as
        scene.emit(kinds.PUTS_OUT, who, words=("light" if known_as else power.name,))
        return put_out(scene, who, power)
    fuel = [] if thing.left else _fuel(scene.rules, scene.roster[who], power)[:1]
    if thing.left:
        rounds = rounds_in(thing.left, "minute", scene.rules.rounds_per_turn)
    else:
        rounds = scene.rounds_of(power.lasts, "lasts", who)
    lit = thing._replace(number=1, left=0)
    _exchange(scene, who, out=[one._replace(number=1) for one in (thing, *fuel)], into=[lit])
    filled = f", filled with {fuel[0].name} ({fuel[0].number - 1} left)" if fuel else ""
    tell_of_use(scene, who, power, thing, filled)
    return scene.place(who, replace(power.effect, rounds=rounds))


_WHO = Slot("subjects", "WHO", several=True)
_THING = Slot("value", "THING", Field("thing", "own", "such as 6 Torch or Sword +1", reader=read_thing))
_FROM = Field("from", "combatants", "who hands it over")
KNOWN_AS = Field("as", "own", "all that the players know of it, such as a potion", reader=read_plain_name)
ACTIONS = (
    Action(
        "give",
        "Give gear",
        "",
        _give,
        (_WHO, _THING),
        (_FROM, KNOWN_AS),
        (NamedRoll("charges"),),
        when="always",
        needs=("powers",),
    ),
    Action("lose", "Lose gear", "", _lose, (_WHO, _THING), when="always"),
)
