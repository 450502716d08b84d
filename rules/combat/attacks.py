"""What every game's attacks share: who may act, who may be struck, and a group striking as one step."""

from collections.abc import Callable
from itertools import chain, cycle, islice

from affray.rules.combat.action import FORCE, Action, Bar, NamedRoll, Slot
from affray.rules.combat.casting.steps import set_off
from affray.rules.combat.holdings import spend_a_shot
from affray.rules.combat.readiness import check_actor, screened
from affray.rules.combat.scene import SUMMONED, Referee, Scene
from affray.rules.combat.traits import EVERYTHING, Blow, Traits, immunities, keywords, traits_of
from affray.rules.combat.wards import break_wards, has_a_blade, takes_an_image, ward_against
from affray.rules.dice.notation import parse_dice
from affray.rules.errors import AffrayError
from affray.rules.model import kinds
from affray.rules.model.combatant import FELLED, Combatant, is_animal
from affray.rules.model.command import Command
from affray.rules.model.effects import in_force
from affray.rules.model.events import Sum
from affray.rules.model.fields import Field
from affray.rules.model.rulebook import Rulebook
from affray.rules.model.state import State
from affray.rules.text import keyword
from affray.rules.things.equipment import bane_terms
from affray.rules.things.foes import sorts_in_a_name

Strike = Callable[[Scene, Combatant, Combatant, Command], object]
"""One blow or shot. It returns something true for a hit that sets off the routine's riders."""

RIDER_ROLLS = (
    NamedRoll("chance", 100, True),
    NamedRoll("save", 20, True),
    NamedRoll("lasts"),
    NamedRoll("rider"),
    NamedRoll("saved"),
)

TOGETHER = Field(
    "together",
    "flag",
    "in a group's attack, each keeps to one target until it falls",
    label="one target each",
)


def next_blow(game: Referee, rules: Rulebook, attacker: Combatant) -> Blow | None:
    routine = traits_of(rules, attacker.sheet).routine
    return routine[attacker.tally.get(game.blows_tally, 0) % len(routine)] if routine else None


def _sorts_of(rules: Rulebook, foe: Combatant) -> list[str]:
    """List all that a magic weapon might call them."""
    traits = traits_of(rules, foe.sheet)
    spell_list, slots = rules.game.spell_slots(rules, foe.sheet)
    sorts = [*sorts_in_a_name(rules, foe.kind), foe.sheet.get("profession", ""), *traits.tags]
    if any(slots):
        sorts.append(spell_list)  # an elf who casts a magic user's spells is one
    if any(slots) or any(rules.power(name).kind == "spell" for name in traits.powers):
        sorts.append("spell user")
    if traits.regenerate:
        sorts.append("regenerating")
    return sorts


def against_this_foe(rules: Rulebook, attacker: Combatant, target: Combatant, shot: bool) -> tuple[Sum, Sum]:
    """What a weapon such as a Sword +1, +3 vs undead adds to hit and to damage, beyond its usual plus."""
    equipment = traits_of(rules, attacker.sheet).equipment
    for arm in equipment.in_use:
        if arm.banes:
            return bane_terms(rules, equipment, shot, _sorts_of(rules, target))
    return (), ()


def _weapon_types(rules: Rulebook, attacker: Combatant, shot: bool) -> frozenset[str]:
    types = traits_of(rules, attacker.sheet).weapon_types(shot)
    for effect in attacker.effects:
        types |= keywords(effect.weapon_type)
    return types


def extra_damage(scene: Scene, attacker: Combatant) -> Sum:
    """Roll the dice that the attacker's effects add to a hit."""
    terms: Sum = ()
    for effect in in_force(attacker.effects):
        if effect.extra_damage:
            terms += scene.throw_sum(
                "extra", parse_dice(effect.extra_damage), attacker.id, f"for {effect.name}"
            )
    return terms


def _why_harmless(rules: Rulebook, attacker: Combatant, target: Combatant, shot: bool) -> str:
    types, only = _weapon_types(rules, attacker, shot), traits_of(rules, target.sheet).harmed_only_by
    if target.effects and not shot and (ward := ward_against(rules, target, attacker)):
        return f"{target.name} is {ward}, and can't be touched"
    if only and not types & keywords(only):
        return f"only {' or '.join(only)} harms {target.name}"
    if immune := immunities(rules, target):
        names = [EVERYTHING, "weapons", *(["missiles"] if shot else [])]
        names += [] if "magic" in types else [f"normal {name}" for name in names]
        names += [*sorted(types if types <= immune else ()), *sorted(traits_of(rules, attacker.sheet).tags)]
        return next((f"{target.name} is immune to {name}" for name in names if keyword(name) in immune), "")
    return ""


def harmless(scene: Scene, attacker: Combatant, target: Combatant, shot: bool = False) -> bool:
    """Whether a hit does nothing. If so, the log says why."""
    if reason := _why_harmless(scene.rules, attacker, target, shot):
        scene.emit(kinds.HARMLESS, words=(reason,))
    return bool(reason)


def _does_half(victim: Traits, types: frozenset[str]) -> bool:
    """Not if the weapon has another type that harms them in full, as a flaming sword does a mummy."""
    if EVERYTHING in victim.half_from:
        return True
    return bool(types & victim.half_from) and not (types - victim.half_from) & keywords(victim.harmed_only_by)


def wound_with_weapon(
    scene: Scene, attacker: Combatant, who: int, damage: int, slay: bool = False, shot: bool = False
) -> int:
    types, victim = _weapon_types(scene.rules, attacker, shot), scene.roster[who]
    sleep = next((effect.name for effect in victim.effects if effect.blade_kills), "")
    if (
        sleep
        and not shot
        and has_a_blade(scene.rules, attacker, next_blow(scene.game, scene.rules, attacker))
    ):
        scene.emit(kinds.BLADE_KILLS, words=(sleep,))
        slay = True
    elif _does_half(traits_of(scene.rules, victim.sheet), types):
        damage //= 2
        scene.emit(kinds.HALVED, 0, who, (damage,))
    return scene.harm(who, damage, attacker.id, slay=slay, types=types)


def check_target(scene: Scene, command: Command, who: int, whom: int) -> None:
    attacker, target = scene.roster[who], scene.roster[whom]
    if target.status != "active":
        if target.status == "dead":
            raise AffrayError(f"{target.name} is already dead.")
        scene.forbid(command, f"{target.name} is out of the fight ({target.status})")
    if who == whom:
        scene.forbid(command, f"{attacker.name} is both attacker and target")


def strike_once(scene: Scene, command: Command, blow: Strike, barred: Bar, who: int, whom: int) -> None:
    attacker, target = scene.roster[who], scene.roster[whom]
    check_target(scene, command, who, whom)
    check_actor(scene, command, barred, who)
    if attacker.last_target != whom:
        scene.change(who, last_target=whom)
    scene.involved = (who, whom)
    whom = scene.game.one_who_is_struck(scene, who, whom)
    target = scene.roster[whom] if whom else target
    scene.involved, scene.facing = (who, target.id), {who: target.id, target.id: who}
    if not whom or (target.effects and takes_an_image(scene, who, whom)):
        tally = scene.game.blows_tally
        scene.count_for_round(who, **{tally: attacker.tally.get(tally, 0) + 1})
    elif blow(scene, attacker, target, command) and (made := next_blow(scene.game, scene.rules, attacker)):
        for rider in made.riders:
            set_off(scene, who, scene.rules.power(rider), whom)
    if command.verb == "shoot":
        spend_a_shot(scene, who)
    elif attacker.effects:
        break_wards(scene, who, target)
    scene.involved, scene.facing = (), {}
    if attacker.effects:
        scene.note_attack(who)


def _hangs_back(rules: Rulebook, one: Combatant) -> bool:
    """Whether it is a beast of burden, or an animal of the party's, with no attack of its own."""
    sheet = one.sheet
    if not is_animal(sheet) or sheet.keys() & {"damage", "routine", "weapon", "damage_rating"}:
        return False
    return "pack" in sheet or (rules.is_players(one.true_side) and SUMMONED not in one.counters)


def _strike_as_group(scene: Scene, command: Command, blow: Strike, barred: Bar, melee: bool) -> None:
    first_event = len(scene.events)
    ranked = (
        melee
        and len(command.targets) > 1
        and any(traits_of(scene.rules, scene.roster[one].sheet).rear for one in command.targets)
    )
    dealing = cycle(command.targets)

    named = set(command.targets)

    def deal(who: int, made: int) -> int:
        earlier = command.earlier_targets.get((who, made), ())
        if made and command.args.get(TOGETHER.name):
            earlier += (scene.roster[who].last_target,)
        dealt = chain((one for one in earlier if one in named), islice(dealing, len(command.targets)))
        spared = {who, *(screened(scene.rules, scene.roster.values()) if ranked else ())}
        return next((one for one in dealt if one not in spared and scene.roster[one].status == "active"), 0)

    attackers, blows = 0, list[tuple[int, int]]()
    fighters = [who for who in command.who if not _hangs_back(scene.rules, scene.roster[who])]
    for who in fighters or command.who:
        made = 0
        forced = command.args.get("force") and scene.roster[who].status == "active"
        while (not barred(scene.rules, scene.roster[who]) or (forced and not made)) and (
            whom := deal(who, made)
        ):
            strike_once(scene, command, blow, barred, who, whom)
            blows.append((who, whom))
            made += 1
        attackers += bool(made)
    if not blows:
        standing = [scene.roster[who] for who in command.who if scene.roster[who].status == "active"]
        if standing and all(barred(scene.rules, one) for one in standing):
            check_actor(scene, command, barred, standing[0].id)
        if standing and ranked and any(scene.roster[one].status == "active" for one in command.targets):
            raise AffrayError("They are all in the rear rank. Name one alone to reach them.")
        raise AffrayError(f"None of those {'targets' if standing else 'attackers'} is still standing.")
    events = scene.events[first_event:]
    damage = sum(event.numbers[0] for event in events if event.is_a(kinds.HARM, kinds.LAST_HARM))
    hits = sum(kind.tone == "hit" and not kind.joins for kind in (scene.game.kinds[e.kind] for e in events))
    felled = sum(event.kind in FELLED for event in events)
    scene.emit(kinds.GROUP, numbers=(attackers, hits, len(blows), damage, felled, *chain(*blows)))


def strike_action(
    verb: str,
    title: str,
    key: str,
    blow: Strike,
    barred: Bar,
    choices: tuple[Field, ...],
    rolls: tuple[NamedRoll, ...],
    has_odds: bool = True,
    melee: bool = True,
) -> Action:
    """An action of the form `verb WHO TARGET`. Each `blow` must use up something that `barred` counts."""

    def run(scene: Scene, command: Command) -> None:
        if command.several:
            _strike_as_group(scene, command, blow, barred, melee)
        else:
            strike_once(scene, command, blow, barred, command.who[0], command.targets[0])

    slots = (Slot("actor", "WHO", several=True), Slot("target", "TARGET", several=True))
    return Action(
        verb,
        title,
        key,
        run,
        slots,
        (*choices, TOGETHER, FORCE),
        rolls,
        barred,
        True,
        has_odds=has_odds,
        melee=melee,
    )


def likely_targets(state: State, attacker: Combatant, melee: bool = True) -> list[Combatant]:
    """Everyone who can be attacked: the last target, then enemies who are attacking them, then the rest."""
    others = [c for c in state.combatants.values() if c.status == "active" and c.id != attacker.id]
    behind = screened(state.rules, others) if melee else ()
    return sorted(
        others,
        key=lambda c: (
            c.side == attacker.side,
            c.true_side == attacker.true_side,  # a friend under a charm
            c.id in behind,
            c.id != attacker.last_target,
            c.hidden,
            bool(c.helpless()),
            c.last_target != attacker.id,
        ),
    )
