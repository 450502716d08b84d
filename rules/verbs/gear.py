"""Things changing hands: being given, shared out, taken up, put away and lost."""

import re
from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from affray.rules import limits
from affray.rules.combat.action import FORCE, Action, NamedRoll, Slot
from affray.rules.combat.holdings import (
    charged,
    exchange,
    gear_of,
    move_into_gear,
    set_gear,
    set_in_use,
    tell_of_change,
)
from affray.rules.combat.scene import Scene
from affray.rules.combat.traits import parse_holding, things_named, traits_of, uses_left
from affray.rules.english import singular
from affray.rules.errors import AffrayError
from affray.rules.model import kinds
from affray.rules.model.combatant import LIGHTS, Combatant, Effect
from affray.rules.model.command import Command
from affray.rules.model.fields import Field, plain_text
from affray.rules.model.names import Finder
from affray.rules.model.powers import Power
from affray.rules.model.rulebook import Rulebook
from affray.rules.party.hooks import campaign_of
from affray.rules.party.purses import add_money, money_text
from affray.rules.party.spoils import leave_lying
from affray.rules.party.treasure import fixed_sum, is_coins
from affray.rules.text import in_quotes, keyword, listed
from affray.rules.things.arms import Arm, arm_of
from affray.rules.things.equipment import in_the_way, on_the_sheet, why_not_use, with_the_useful
from affray.rules.things.foes import is_a_known_sort
from affray.rules.things.plain_names import as_held_by, as_players_know, is_magic
from affray.rules.things.thing import (
    Thing,
    has_charges,
    parse_thing,
    read_gear,
    read_plain_name,
    recognised,
    things_called,
    things_in,
    things_text,
    with_more,
    without,
)
from affray.rules.verbs.using import is_burning, put_out, snuff

_LIT = re.compile(r"(?i)(?:(?:a|the) )?(?:lit|burning) (.+)|(.+) \(lit\)")


def _picked(held: Sequence[Thing], wanted: Thing) -> list[Thing]:
    """As many as are wanted, or as there are."""
    picked, number = [], wanted.number
    for thing in sorted(held, key=lambda thing: thing.known_as != wanted.known_as):
        if number and wanted.left in (None, thing.left):
            picked.append(thing.so_many(min(number, thing.number)))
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
    exchange(scene, who, into=[thing])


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


def possessions_of(rules: Rulebook, one: Combatant) -> list[Thing]:
    """All that they could hand over: the arms on their sheet, their gear, and any wand among their powers."""
    return [*on_the_sheet(one.sheet).values(), *carried_by(rules, one)]


def _take(scene: Scene, who: int, wanted: Thing) -> list[Thing]:
    rules, holder = scene.rules, scene.roster[who]
    held = things_called(rules, possessions_of(rules, holder), wanted.name)
    if not held:
        carried = listed(thing.name for thing in possessions_of(rules, holder)) or "nothing"
        raise AffrayError(f"{holder.name} has no {in_quotes(wanted.name)}. They carry {carried}.")
    key = held[0].key
    if sum(thing.number for thing in gear_of(rules, holder) if thing.key == key) < wanted.number:
        for place, thing in on_the_sheet(holder.sheet).items():
            if thing.key == key:
                move_into_gear(scene, who, place)
        for thing in items_among_powers(rules, holder):
            if thing.key == key:
                take_from_powers(scene, who, thing)
    held = things_called(rules, gear_of(rules, scene.roster[who]), held[0].name, whole_name=True)
    picked = _picked(held, wanted)
    if sum(thing.number for thing in picked) < wanted.number:
        has = sum(thing.number for thing in held)
        raise AffrayError(f"{holder.name} has only {held[0].name} ×{has:,}.")
    return picked


def with_charges(scene: Scene, things: Iterable[Thing]) -> list[Thing]:
    return [one for thing in things for one in charged(scene, thing)]


def _words(name: str) -> set[str]:
    return {keyword(singular(word)) for word in re.findall(r"[+-]?\w+", name)}


def _found_like(found: Sequence[Thing], wanted: Thing, room: str) -> list[Thing]:
    """Those of that name, or else of the one name that has each of its words. The nearest come first."""
    like = [thing for thing in found if thing.key == wanted.key]
    like = like or [
        thing for thing in found if _words(wanted.name) <= _words(f"{thing.name} {thing.known_as}")
    ]
    like.sort(key=lambda thing: thing.room != (wanted.room or room))
    names = dict.fromkeys(thing.name for thing in like if thing.room == like[0].room)
    if len({Thing(name).key for name in names}) > 1:
        raise AffrayError(f"{in_quotes(wanted.name)} could be {listed(names)}. Say which, or add new.")
    return [thing for thing in like if thing.key == like[0].key]


def _from_the_find(scene: Scene, wanted: Thing) -> list[Thing]:
    """What the party has found and not yet shared out comes first, with its charges. The rest is new."""
    if not scene.campaign:
        return [wanted]
    found = things_in(scene.rules, scene.campaign.found)
    picked = _picked(_found_like(found, wanted, scene.campaign.room), wanted)
    if picked:
        scene.campaign = replace(scene.campaign, found=tuple(map(str, without(found, picked))))
    new = wanted._replace(number=wanted.number - sum(thing.number for thing in picked))
    if picked and picked[0].known_as and new.key == picked[0].key:  # or one more would tell what they all are
        new = new.known_only_as(picked[0].known_as)
    return list(with_more((), (thing._replace(room="") for thing in (*picked, new))))


def _left_to_the_gm(rules: Rulebook, thing: Thing) -> list[str]:
    """List whatever of a magic thing no rule covers."""
    arm, power = arm_of(rules, thing), rules.find_thing(thing.name)
    is_ruled = power and (power.does_something or power.counts_as)
    notes = []
    if arm and (arm.magic or arm.plus):
        if arm.unruled and not is_ruled:
            notes.append(f"what “{arm.unruled}” does in {thing.name}.")
        for bane in arm.banes:
            if not is_a_known_sort(rules, bane.foe):
                notes.append(f"which foes are “{bane.foe}”. Only those with that name or tag are counted.")
    elif is_magic(rules, thing) and not is_ruled:
        notes.append(f"what {thing.name} does." + (f" {power.about}" if power and power.about else ""))
    return notes


def receive(scene: Scene, who: int, things: Sequence[Thing]) -> None:
    exchange(scene, who, into=things)
    for note in dict.fromkeys(note for thing in things for note in _left_to_the_gm(scene.rules, thing)):
        scene.emit(kinds.POWER_NOTE, words=(note,))


def _lantern_among(scene: Scene, who: int, things: Iterable[Thing]) -> Power | None:
    """The one among these that is burning, if its bearer has no other that could be."""
    one = scene.roster[who]
    kept = without(gear_of(scene.rules, one), things)
    for thing in things:
        power = scene.rules.find_thing(thing.name)
        has_another = any(other.key == thing.key and other.left == 0 for other in kept)
        if power and power.burns and thing.left == 0 and is_burning(one, power) and not has_another:
            return power
    return None


def _flames(one: Combatant, name: str) -> list[Effect]:
    return [effect for effect in one.effects if effect.is_a(name) and not effect.secret]


def _burning_torch(scene: Scene, who: int, text: str) -> str:
    """The name of the light that is meant, if it is a burning one that is no longer among their gear."""
    lit, one = _LIT.fullmatch(text), scene.roster[who]
    thing = recognised(scene.rules, parse_thing((lit[1] or lit[2]) if lit else text))
    power, name = scene.rules.find_thing(thing.name), keyword(thing.name)
    is_lit = name in LIGHTS and _flames(one, name)
    is_held = any(held.key == thing.key for held in gear_of(scene.rules, one))
    if lit and not is_lit and not (power and is_burning(one, power)):
        raise AffrayError(f"{one.name} has no {thing.name} that is lit.")
    if is_lit and (not is_held or (lit and not (power and power.burns))):
        return name
    return ""


def _wanted(scene: Scene, text: str) -> Thing:
    lit = _LIT.fullmatch(text)
    if lit and scene.rules.find_thing(lit[1] or lit[2]):  # a lantern's oil is in its flame while it burns
        return recognised(scene.rules, parse_thing(lit[1] or lit[2]))._replace(left=0)
    return recognised(scene.rules, parse_thing(text))


def _hand_over_flame(scene: Scene, giver: int, taker: int, name: str) -> None:
    if _flames(scene.roster[taker], name):  # two flames would be taken for one
        raise AffrayError(f"{scene.roster[taker].name} has a lit {name} already.")
    flames = _flames(scene.roster[giver], name)
    scene.set_effects(giver, tuple(one for one in scene.roster[giver].effects if one not in flames))
    scene.emit(kinds.HANDS_A_LIGHT, giver, taker, words=(name,))
    for flame in flames:
        scene.place(taker, flame)


def _hand_over(scene: Scene, giver: int, taker: int, text: str, known_as: str) -> None:
    rules = scene.rules
    if flame := _burning_torch(scene, giver, text):
        return _hand_over_flame(scene, giver, taker, flame)
    taken = _take(scene, giver, wanted := _wanted(scene, text))
    lantern = _lantern_among(scene, giver, taken)
    if lantern and is_burning(scene.roster[taker], lantern):  # two flames would be taken for one
        unlit = put_out(scene, giver, lantern)
        taken, lantern = list(with_more(without(taken, [unlit._replace(left=0)]), [unlit])), None
    known = (as_players_know(rules, scene.roster[giver], thing) for thing in taken)
    things = [as_held_by(rules, scene.roster[taker], thing) for thing in known]
    if known_as or wanted.known_as:
        things = [thing.known_only_as(known_as or wanted.known_as) for thing in things]
    # A burning lantern is not empty, although its oil is counted in its flame.
    told = [thing._replace(left=None) if lantern and thing.left == 0 else thing for thing in things]
    scene.emit(kinds.HANDED, giver, taker, words=(things_text(rules, told),))
    exchange(scene, giver, out=taken)
    receive(scene, taker, things)
    if lantern:
        scene.place(taker, snuff(scene, giver, lantern)[-1])
    return None


def _give_one(scene: Scene, who: int, text: str, known_as: str = "", new: bool = False) -> None:
    rules = scene.rules
    if is_coins(rules, text):
        add_money(scene, who, fixed_sum(rules, text))
        return scene.emit(kinds.GAINS_MONEY, 0, who, words=(money_text(rules, fixed_sum(rules, text)),))
    lit = _LIT.fullmatch(text)
    if lit and keyword(lit[1] or lit[2]) in LIGHTS:
        raise AffrayError(f"Say with from= who hands over the {text}, or give an unlit one and use it.")
    wanted = recognised(rules, parse_thing(text))
    things = with_charges(scene, [wanted] if new else _from_the_find(scene, wanted))
    if known_as or wanted.known_as:
        things = [thing.known_only_as(known_as or wanted.known_as) for thing in things]
    keys = {thing.key for thing in things}
    alike = (thing for thing in with_more(gear_of(rules, scene.roster[who]), things) if thing.key in keys)
    scene.emit(kinds.GAINS, 0, who, words=(things_text(rules, alike),))
    return receive(scene, who, things)


def _give(scene: Scene, command: Command) -> None:
    texts, givers = read_gear(command.text), command.args.get("from", ())
    scene.rules = scene.rules.stocked(things_named(texts), command.powers)
    known_as = command.args.get(KNOWN_AS.name, "")
    if len(givers) > 1:
        raise AffrayError("from: name one, not several.")
    for who in command.who:
        if givers == (who,):
            raise AffrayError(f"{scene.roster[who].name} has it already.")
        for text in texts:
            if givers and is_coins(scene.rules, text):
                raise AffrayError(f"{in_quotes(text)} is money. Move it with pay.")
            if givers:
                _hand_over(scene, givers[0], who, text, known_as)
            else:
                _give_one(scene, who, text, known_as, command.args.get(_NEW.name, False))


def _share(scene: Scene, command: Command) -> None:
    if not command.args:
        raise AffrayError('Say who takes what, as in: share ana="Sword +1, rope" bor=potion')
    finder = Finder(scene.state(), command.named)
    for name, listing in command.args.items():
        for text in read_gear(listing):
            wanted, campaign = recognised(scene.rules, parse_thing(text)), campaign_of(scene)
            lying = _found_like(things_in(scene.rules, campaign.found), wanted, campaign.room)
            if sum(thing.number for thing in lying) < wanted.number:
                raise AffrayError(f"{in_quotes(text)} is not among the things that were found.")
            scene.rules = scene.rules.stocked([lying[0].name], command.powers)
            _give_one(scene, finder.one(name).id, text)


def _lose(scene: Scene, command: Command) -> None:
    if command.args.get(_HERE.name) and not scene.campaign:
        raise AffrayError("here: only a campaign keeps what lies on the floor.")
    for who in command.who:
        for text in read_gear(command.text):
            if flame := _burning_torch(scene, who, text):
                scene.end_effects(who, _flames(scene.roster[who], flame).__contains__)
                continue
            things = _take(scene, who, _wanted(scene, text))
            if lantern := _lantern_among(scene, who, things):
                unlit = put_out(scene, who, lantern)
                things = list(with_more(without(things, [unlit._replace(left=0)]), [unlit]))
            scene.emit(kinds.LOSES, 0, who, words=(things_text(scene.rules, things),))
            exchange(scene, who, out=things)
            if command.args.get(_HERE.name):
                leave_lying(scene, (as_players_know(scene.rules, scene.roster[who], one) for one in things))


def _arm_called(rules: Rulebook, one: Combatant, arms: Sequence[Arm], typed: str) -> Arm:
    named = things_called(rules, [Thing(arm.name) for arm in arms], typed)
    if named:
        return next(arm for arm in arms if arm.name == named[0].name)
    if carried := things_called(rules, carried_by(rules, one), typed):
        raise AffrayError(f"{carried[0].name} is no weapon, shield, armour or ring, so it is only carried.")
    theirs = listed(arm.name for arm in arms) or "none"
    raise AffrayError(f"{one.name} has no {in_quotes(typed)}. Their arms: {theirs}.")


def _equip(scene: Scene, command: Command) -> None:
    rules = scene.rules
    for who in command.who:
        one = scene.roster[who]
        arms, before = traits_of(rules, one.sheet).equipment
        arm = _arm_called(rules, one, arms, command.text)
        if command.args.get(_OFF.name):
            if arm not in before:
                raise AffrayError(f"{one.name} is not using {arm.name}.")
            now = [other for other in before if other.name != arm.name]
        else:
            if arm in before:
                raise AffrayError(f"{one.name} is using {arm.name} already.")
            if reason := why_not_use(rules, one.sheet, arm):
                scene.forbid(command, f"{one.name} can't use {arm.name}: {one.name} {reason}")
            displaced = in_the_way(before, arm)
            now = [*(other for other in before if other not in displaced), arm]
            if any(other.two_handed for other in displaced):  # which frees a hand
                now = with_the_useful(rules, one.sheet, now, (one for one in arms if one.place == "shield"))
        set_in_use(scene, who, now)
        tell_of_change(scene, who, before, now)


def _read_things(raw: object) -> str:
    text = plain_text(raw, limits.TEXT_LENGTH)
    if not read_gear(text):
        raise AffrayError('Name a thing, such as "6 Torch" or "rope".')
    return text


WHO = Slot("subjects", "WHO", several=True)
THINGS = Slot("value", "THING", Field("thing", "own", "such as 6 Torch, Sword +1", reader=_read_things))
CHARGES = NamedRoll("charges")
KNOWN_AS = Field("as", "own", "all that the players know of it, such as a potion", reader=read_plain_name)
_FROM = Field("from", "combatants", "who hands it over")
_NEW = Field("new", "flag", "it is a new one, although one like it was found")
_HERE = Field("here", "flag", "it is left lying here, and can be taken again")
_OFF = Field("off", "flag", "they put it away")
ACTIONS = (
    Action(
        "give",
        "Give gear",
        "",
        _give,
        (WHO, THINGS),
        (_FROM, KNOWN_AS, _NEW),
        (CHARGES,),
        when="always",
        needs=("powers",),
        changes_loads=True,
        does="gives a thing that was found, one that from= holds, or else a new one",
    ),
    Action(
        "share",
        "Share out",
        "",
        _share,
        open_args="WHO=THINGS",
        when="between fights",
        needs=("powers",),
        changes_loads=True,
        does='shares out the finds, as in share ana="Sword +1, rope"',
    ),
    Action(
        "lose",
        "Lose gear",
        "",
        _lose,
        (WHO, THINGS),
        (_HERE,),
        when="always",
        changes_loads=True,
        does="takes a thing away, or leaves it here",
    ),
    Action(
        "equip",
        "Equip",
        "",
        _equip,
        (WHO, Slot("value", "THING", Field("thing", "name", "such as Sword +1"))),
        (_OFF, FORCE),
        when="always",
        does="takes up or puts on a thing",
    ),
)
