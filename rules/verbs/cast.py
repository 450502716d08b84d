"""Using a power, and defining one."""

from collections.abc import Iterable

from msgspec.structs import replace

from affray.rules.combat.action import ACTOR, FORCE, Action, NamedRoll, Slot
from affray.rules.combat.casting.steps import comes_off, tell_note, unleash, works
from affray.rules.combat.holdings import gear_of
from affray.rules.combat.power_points import after_paying, power_left
from affray.rules.combat.readiness import attack_modifiers, check_actor, spend_attacks, unable
from affray.rules.combat.scene import SUMMONED, Scene, declared_spell, referee_of
from affray.rules.combat.traits import after_a_use, traits_of, uses_from, uses_left
from affray.rules.errors import AffrayError
from affray.rules.model import kinds
from affray.rules.model.combatant import Combatant, Effect, changed
from affray.rules.model.command import Command
from affray.rules.model.effects import SPELLBOUND
from affray.rules.model.events import Term, total
from affray.rules.model.fields import Field, by_keyword
from affray.rules.model.names import index_named
from affray.rules.model.powers import POWER_NAME, Power, power_fields, power_table, summoned_by
from affray.rules.model.rulebook import Rulebook
from affray.rules.model.state import State
from affray.rules.text import in_quotes, keyword, listed, plural, suggestion
from affray.rules.things.thing import Thing, things_called
from affray.rules.verbs import using
from affray.rules.verbs.roster import bring_in

_ROLLS = (
    NamedRoll("works", 100),
    NamedRoll("chance", 100),
    NamedRoll("targets"),
    NamedRoll("hit", 20, each=True),
    NamedRoll("damage"),
    NamedRoll("heal"),
    NamedRoll("save", 20, each=True),
    NamedRoll("saved"),
    NamedRoll("lasts"),
    NamedRoll("count"),
    NamedRoll("charges"),
)
_MOD = Field("mod", "number", "added to the roll to hit if it is aimed, or else to each save", 0)
_SAVE_MOD = Field("save_mod", "number", "added to each save", 0)


def usable_things(rules: Rulebook, user: Combatant) -> list[Power]:
    things = gear_of(rules, user)
    powers = (rules.find_thing(thing.name) or using.power_to_rule_on(rules, thing) for thing in things)
    return list(dict.fromkeys(power for power in powers if power and power.does_something))


def _thing_for(rules: Rulebook, user: Combatant, power: Power) -> Thing | None:
    """The piece of gear that gives them the power, unless they have a use of it among their own."""
    if power.kind != "item" or uses_left(rules, user).get(power.name):
        return None
    return using.thing_to_use(rules, user, power)


def power_called(rules: Rulebook, user: Combatant, typed: str, shelf: Iterable[Power] = ()) -> Power:
    """One of their powers or things by its name or a part of it, or else any power by its whole name."""
    own = list(traits_of(rules, user.sheet).powers)
    if typed in own and (in_use := rules.powers.get(keyword(typed))):
        return in_use
    things = {power.name: power for power in usable_things(rules, user)}
    held = list(dict.fromkeys([*own, *things]))
    known = rules.stocked([typed], shelf).find_power(typed) or rules.find_thing(typed)
    if known and known.name in held:
        return known
    for names in (own, held):
        if (index := index_named(names, typed)) is not None:
            return things.get(names[index]) or rules.power(names[index])
    # A power that they lack gives way to one that they hold: "light" is still Cure Light Wounds.
    inside = [name for name in held if keyword(typed) and keyword(typed) in keyword(name)]
    if len(inside) == 1 and (not known or known.kind != "item"):
        return things.get(inside[0]) or rules.power(inside[0])
    if known is None and (carried := things_called(rules, gear_of(rules, user), typed)):
        raise AffrayError(f"{user.name} carries {carried[0].name}, but no rule says what using it does.")
    if known is None:
        raise AffrayError(f"{user.name} has no power {in_quotes(typed)}. {suggestion(typed, held)}")
    return known


def why_not(rules: Rulebook, user: Combatant, power: Power) -> str | None:
    """Why the rules forbid them this power now, worded to follow their name."""
    game, left = referee_of(rules), uses_left(rules, user)
    if thing := _thing_for(rules, user, power):
        if spent := using.why_spent(rules, user, power, thing):
            return spent
    elif power.name not in left:
        return f"doesn't have {power.name}"
    elif left[power.name] == 0:
        return f"has no {'charge' if power.kind == 'item' else 'use'} of {power.name} left"
    if power.cost and (points := power_left(rules, user)) < power.cost:
        return f"has {plural(points, 'Power Point')}, and {power.name} costs {power.cost:,}"
    for effect in user.effects:
        if power.is_a_spell and effect.is_a(*SPELLBOUND):
            return f"is {effect.name}"
    if power.free:
        return unable(user) or (
            f"has used {power.name} this round" if f"used {power.name}" in user.tally else None
        )
    if (declared := declared_spell(user)) and power.kind == "spell" and declared != power.name:
        return f"has declared {declared}"
    return game.attack_spent(rules, user) or game.power_barred(rules, user, power)


def why_not_now(state: State | Scene, user: Combatant, power: Power) -> str | None:
    """Once the foes are beaten, someone who has struck this round may still drink a potion."""
    everyone = (state.combatants if isinstance(state, State) else state.roster).values()
    if not power.hostile:
        foes = {one.status for one in everyone if one.side != user.side}
        if foes and "active" not in foes:
            user = changed(user, tally={})
    return why_not(state.rules, user, power)


def _barred(rules: Rulebook, user: Combatant) -> str | None:
    powers = [*map(rules.power, traits_of(rules, user.sheet).powers), *usable_things(rules, user)]
    reasons = [why_not(rules, user, power) for power in powers]
    return None if None in reasons else next(iter(reasons), "has no powers")


def within_reach(state: State | Scene, command: Command, power: Power) -> list[int]:
    """Those named, less the dead and any in a group who have left the fight."""
    roster = state.combatants if isinstance(state, State) else state.roster
    gone = () if power.can_raise else ("dead", "fled") if command.several else ("dead",)
    named = [who for who in command.targets or command.who if roster[who].status not in gone]
    if not named:
        raise AffrayError(
            f"{listed(roster[who].name for who in command.targets or command.who)}: already dead or gone."
        )
    return named


def _spend(scene: Scene, who: int, power: Power) -> None:
    user = scene.roster[who]
    told = ""
    if thing := _thing_for(scene.rules, user, power):
        told = using.spend(scene, who, power, thing)
    elif left := uses_left(scene.rules, user).get(power.name):
        scene.change(who, uses=after_a_use(scene.rules, user, power.name))
        told = f" ({left - 1} left)"
    if power.cost:
        scene.change(who, counters=after_paying(scene.rules, user, power.cost))
        points = power_left(scene.rules, scene.roster[who])
        told += f" for {plural(power.cost, 'Power Point')} ({points:,} left)"
    if power.free:
        scene.count_for_round(who, **{f"used {power.name}": 1})
    else:
        spend_attacks(scene, who)
    if declared_spell(user) and (power.kind == "spell" or not power.free):
        scene.drop_declaration(who)
    using.tell_of_use(scene, who, power, thing, told)


def _summon(scene: Scene, command: Command, power: Power) -> None:
    user, (dice, name) = scene.roster[command.who[0]], summoned_by(power)
    if not command.entries:
        raise AffrayError(f"There is no library to find {in_quotes(name)} in.")
    terms = scene.throw_sum("count", dice, user.id, "how many come")
    if dice.pool:
        scene.emit(kinds.POWER_ROLLS, sums=(terms,), words=("How many",))
    given = {"side": user.side, "count": max(1, total(terms)), "real_dice": False}
    rounds = scene.rounds_of(power.lasts, "lasts", user.id) if power.lasts else 0
    leaving = Effect(SUMMONED, rounds, then="fled" if rounds else "")
    for who in bring_in(scene, command.entries[:1], given | {"effects": (leaving,)}, command.powers):
        scene.count_for_fight(who, SUMMONED, 1)


def _cast(scene: Scene, command: Command) -> None:
    (who,) = command.who
    power = power_called(scene.rules, scene.roster[who], command.text, command.powers)
    if scene.rules.powers.get(keyword(power.name)) is not power and power.note != using.WHAT_IT_DOES:
        scene.rules = scene.rules.with_powers([power])
    named = within_reach(scene, command, power)
    check_actor(scene, command, lambda _, user: why_not_now(scene, user, power), who)
    if power.burns and (lantern := _thing_for(scene.rules, scene.roster[who], power)):
        spend_attacks(scene, who)
        using.light_or_put_out(scene, who, power, lantern)
        return
    scene.involved, scene.by_item, scene.secretly = (who,), power.kind == "item", power.secret
    _spend(scene, who, power)
    if (
        scene.roster[who].effects
        and power.hostile
        and any(scene.roster[one].side != scene.roster[who].side for one in named)
    ):
        scene.note_attack(who)
    if power.is_a_spell and scene.roster[who].effects:
        scene.end_effects(who, lambda held: held.until_spell)
    if works(scene, who, power) and comes_off(scene, who, power):
        if power.is_a_spell and power.hostile and len(named) == 1 and named != [who]:
            named = list(filter(None, [scene.game.one_who_is_struck(scene, who, named[0])]))
        if power.summons:
            _summon(scene, command, power)
        save_mod = command.args.get("save_mod", 0) + (0 if power.aimed else command.args.get("mod", 0))
        tell_note(scene, power)
        unleash(
            scene, who, power, named, attack_modifiers(scene.roster[who], command), (Term(save_mod, "mod"),)
        )
    scene.involved, scene.by_item, scene.secretly = (), False, False


def _define(scene: Scene, command: Command) -> None:
    known = by_keyword(power_fields(scene.game.saves))
    if any(keyword(key) == "name" for key in command.args):
        raise AffrayError("name: it comes straight after power, as in: power Dart damage=d6")
    before = scene.rules.stocked([command.text], command.powers).find_power(command.text)
    table = power_table(replace(before, origin="house", ruling="")) if before else {"name": command.text}
    given = {
        known[keyword(key)].name if keyword(key) in known else key: raw for key, raw in command.args.items()
    }
    power = scene.game.own_power({key: raw for key, raw in (table | given).items() if raw != ""})
    scene.rules = scene.rules.with_powers([power])
    if scene.usual_rules:  # the GM's own change outlasts the fight
        scene.usual_rules = scene.usual_rules.with_powers([power])
    for one in scene.roster.values():
        scene.change(one.id, uses=uses_from(scene.rules, one.sheet, (), one.uses))
    scene.emit(kinds.POWER_DEFINED, words=(power.name,))


CAST = Action(
    "cast",
    "Cast or use",
    "z",
    _cast,
    (ACTOR, Slot("power", "POWER", POWER_NAME), Slot("target", "TARGETS", several=True, optional=True)),
    (_MOD, _SAVE_MOD, FORCE),
    _ROLLS,
    _barred,
    starts_fight=True,
    aliases=("use",),
    when="always",
    needs=("powers", "summoned"),
    does="uses a power or a thing, and is also spelt use",
)
ACTIONS = (
    CAST,
    Action(
        "power",
        "Give or define a power",
        "Y",
        _define,
        (Slot("value", "NAME", POWER_NAME),),
        open_args="KEY=VALUE",
        when="always",
        needs=("powers",),
        does="defines or changes a power",
    ),
)
