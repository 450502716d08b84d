"""Wounds, statuses and effects: the few ways to change a combatant, and what a game is asked about them."""

from collections.abc import Callable, Mapping, Sequence
from typing import ClassVar, Literal, Protocol

from msgspec.structs import replace

from affray.rules import limits
from affray.rules.combat.power_points import after_paying
from affray.rules.combat.traits import after_a_use, traits_of
from affray.rules.combat.working_copy import WorkingCopy
from affray.rules.dice.notation import parse_dice
from affray.rules.dice.sources import Dice
from affray.rules.errors import AffrayError
from affray.rules.model import kinds
from affray.rules.model.combatant import FELLED, LIGHTS, Combatant, Effect, Sheet, Status, changed
from affray.rules.model.effects import CONTROLLED, in_force, in_the_open, with_placed
from affray.rules.model.events import Check, Sum, total
from affray.rules.model.powers import Power
from affray.rules.model.rulebook import GameData, Rulebook
from affray.rules.model.state import State
from affray.rules.text import keyword
from affray.rules.things.arms import Arm

RISING = "rising"  # the effect on one who has fallen and will get up
HOLDING = "holding"  # a counter: they sustain an effect
LASTING = "lasting damage"  # a counter: points that can't be regenerated
WOUNDED = "rounds wounded"  # a counter, for those who are slow to begin regenerating
DRAINED_HALFWAY = "drained halfway"  # a counter: the last drain leaves them half of the level's experience
JUST_DEAD = "just dead"  # the effect on one whom a quick cure of its type would still bring back
SUMMONED = "summoned"  # a counter, and the effect that sends them away again
BY_ITEM = "by item"
# Tallies, which last for the round.
DECLARED = "declared "  # with a spell's name after it
SPOILED = "spoiled"
TIED = "tied"  # those who act at the same moment have the same number
FALLING = "falling"  # at 0 with a simultaneous turn to come; it holds who felled them


def declared_spell(combatant: Combatant) -> str:
    for name in combatant.tally:
        if name.startswith(DECLARED):
            return name.removeprefix(DECLARED)
    return ""


def lasting_damage(combatant: Combatant) -> int:
    return min(combatant.counters.get(LASTING, 0), combatant.max_hp - combatant.hp)


class Morale(Protocol):
    """A game's morale rule. A group has `left` of its `size` still fighting."""

    def applies(self, rules: Rulebook, combatant: Combatant) -> bool: ...

    def mark(self, rules: Rulebook, left: int, size: int, helpless: int) -> int:
        """How many of the marks that call for a check it has fallen to. The `helpless` are among the left."""

    def first_mark(self, rules: Rulebook) -> str:
        """To follow "checks only"."""

    def check(self, rules: Rulebook, combatant: Combatant, left: int, size: int) -> Check: ...


class Referee(GameData):
    """What the shared mechanisms ask of a game, and the moments at which it may step in."""

    blows_tally: ClassVar[str] = "blows"  # under which a round's blows are counted
    low_roll_surprises: ClassVar[Literal["", "its own side", "the other side"]] = ""
    light_spoils_surprise: ClassVar[bool] = False  # a party that carries one surprises no wanderers
    morale: ClassVar[Morale | None] = None
    rounds_to_revive: ClassVar[Mapping[str, int]] = {}  # after a death by each type of harm

    def saving_throw(self, rules: Rulebook, combatant: Combatant, kind: str) -> Check:
        """What they need on a d20 for one of the `saves`."""
        raise NotImplementedError

    def save_bonus(self, rules: Rulebook, combatant: Combatant, power: Power, kind: str) -> Sum:
        """What they add to that kind of saving throw because it is against this power."""
        return ()

    def one_who_is_struck(self, scene: "Scene", who: int, whom: int) -> int:
        """The true victim of a blow, a shot or a spell that is meant for `whom`, or 0 if it is lost."""
        return whom

    def can_act(self, rules: Rulebook, combatant: Combatant) -> bool:
        raise NotImplementedError

    def usual_blows(self, rules: Rulebook, combatant: Combatant) -> int:
        """How many a round, without haste or slow."""
        return 1

    def attack_spent(self, rules: Rulebook, combatant: Combatant) -> str | None:
        """Why they can do nothing in place of an attack, worded to follow their name."""
        raise NotImplementedError

    def power_barred(self, rules: Rulebook, combatant: Combatant, power: Power) -> str | None:
        return None

    def what_is_not_counted(self, rules: Rulebook, sheet: Sheet, arm: Arm) -> str:
        """What the GM must see to when they take it up, if their sheet keeps it from counting in full."""
        return ""

    def caster_level(self, rules: Rulebook, sheet: Sheet) -> int:
        return traits_of(rules, sheet).hit_dice.whole

    def working_roll(self, rules: Rulebook, caster: Combatant, power: Power) -> Check | None:
        """What a d100 must be at or under for the power to work, if it can fail."""
        return None

    def aim(
        self, scene: "Scene", attacker: Combatant, target: Combatant, modifiers: Sum, melee: bool
    ) -> bool:
        """Roll `hit` for an aimed power, as for a blow or else a missile at medium range."""
        raise AffrayError(f"{self.title} has no aimed powers.")

    def healing_bonus(self, scene: "Scene", patient: Combatant, power: Power) -> int | None:
        """What they add to a power that heals or raises them, or None if it fails on them."""
        return 0

    def initiative_bonus(self, rules: Rulebook, combatant: Combatant) -> Sum:
        return ()

    def out_of_order(self, rules: Rulebook, roster: Mapping[int, Combatant]) -> dict[int, int]:
        """Those who act last this round whatever the dice say (1), or first (-1)."""
        return {}

    def hp_changed(self, scene: "Scene", before: Combatant, wound: int) -> None:
        """After any change of hit points; `wound` is the damage, if it counts as one."""

    def begin_turn(self, scene: "Scene", who: int) -> None:
        """When the turn has come to them."""

    def end_turn(self, scene: "Scene", who: int) -> None:
        """When their turn passes, before their effects count it."""

    def end_round(self, scene: "Scene") -> None:
        """The game's end-of-round rules."""


def referee_of(rules: Rulebook) -> Referee:
    assert isinstance(rules.game, Referee)
    return rules.game


class Scene(WorkingCopy):
    """Everyone at hand as one command changes them, in a fight or between fights."""

    def __init__(self, game: Referee, state: State, dice: Dice, narrated: bool = True) -> None:
        super().__init__(state, dice, narrated)
        self.game = game
        self.rounds_rolled = 0  # between fights, in this one command

    def set_hp(self, who: int, hp: int, wound: int = 0, source: int = 0, fate: Status | None = None) -> None:
        """Change hit points, felling or raising as that requires."""
        before = self.roster[who]
        self.roster[who] = changed(before, hp=hp)
        if hp == 0 and wound and not fate and self._acts_at_this_moment(before):
            self.count_for_round(who, **{FALLING: source})
            self.emit(kinds.FALLING, source, who)
        elif hp == 0 and before.status != "dead":
            self._fell(who, source, fate)
        elif hp > 0 and not wound and before.status in ("dead", "down"):
            self.set_status(who, "active")
        self.game.hp_changed(self, before, wound)

    def _acts_at_this_moment(self, one: Combatant) -> bool:
        """Whether their turn is still to come, and is simultaneous with the present one."""
        if TIED not in one.tally or one.status != "active" or one.helpless() or not self.turn:
            return False
        return one.last_round < self.round and one.tally[TIED] == self.roster[self.turn].tally.get(TIED)

    def let_fall(self, who: int) -> None:
        """One who was left standing for a simultaneous turn has had it."""
        one = self.roster[who]
        if FALLING in one.tally and not one.hp and one.status not in FELLED:
            self._fell(who, one.tally[FALLING], None)

    def drop_declaration(self, who: int) -> None:
        tally = self.roster[who].tally
        self.change(who, tally={name: n for name, n in tally.items() if not name.startswith(DECLARED)})

    def spoil_spell(self, who: int) -> None:
        """After a wound or a failed save, their declared spell is lost, and their round with it."""
        one = self.roster[who]
        if not (spell := declared_spell(one)) or self._acts_at_this_moment(one):
            return
        self.drop_declaration(who)
        if not one.tally.get(self.game.blows_tally):  # or else they have given it up to do something else
            paid = after_paying(self.rules, one, self.rules.power(spell).cost)
            self.change(who, uses=after_a_use(self.rules, one, spell), counters=paid)
            self.count_for_round(who, **{SPOILED: 1})
            if one.status == "active":
                self.emit(kinds.SPOILED, 0, who, words=(spell,))

    def _fell(self, who: int, source: int, fate: Status | None) -> None:
        victim = self.roster[who]
        rises = None if fate else traits_of(self.rules, victim.sheet).rises
        self.set_status(who, fate or ("down" if rises else self.rules.options["at_zero"]), source)
        if rises and not victim.has(RISING):
            self.place(who, Effect(RISING, self.rounds_of(rises, "rises", who), then="active", secret=True))

    def harm(
        self,
        who: int,
        damage: int,
        source: int = 0,
        *,
        wound: bool = True,
        slay: bool = False,
        types: frozenset[str] = frozenset(),
    ) -> int:
        """Deal damage, and return what is left over beyond the victim's hit points."""
        victim = self.roster[who]
        hp = victim.hp
        if wound:
            self.wounds.append((who, damage))
        left = 0 if slay or damage > hp else hp - damage
        if types and damage and types & (traits := traits_of(self.rules, victim.sheet)).regenerate_except:
            self.count_for_fight(who, LASTING, lasting_damage(victim) + hp - left)
            slay = slay or bool((traits.rises or victim.sheet.get("escapes")) and not left)
        escapes = not left and hp and not slay and victim.sheet.get("escapes")
        if escapes:
            left = 1
        if left < hp or slay:
            if self.narrated:
                self.emit(kinds.HARM if left else kinds.LAST_HARM, source, who, (hp - left, left))
            self.set_hp(who, left, damage if wound else 0, source, "dead" if slay else None)
            if victim.effects and wound:
                self.lift(who, "asleep")
            if victim.tally and wound:
                self.spoil_spell(who)
        if escapes:
            self.set_status(who, "fled", source)
        return damage - hp if damage > hp else 0

    def heal(self, who: int, amount: int) -> None:
        patient = self.roster[who]
        hp = min(patient.max_hp, patient.hp + amount)
        self.emit(kinds.HEALED, 0, who, (hp - patient.hp, hp, patient.max_hp))
        if amount:
            self.set_hp(who, hp)
            self.count_for_fight(who, LASTING, lasting_damage(self.roster[who]))

    def befall(self, who: int, status: Status, source: int = 0, cause: str = "") -> None:
        """A status, with the hit points that go with it. The `cause` is a type of harm."""
        one = self.roster[who]
        if status in FELLED and one.status != "dead":
            if one.hp:
                self.emit(kinds.LAST_HARM, source, who, (one.hp, 0))
            self.set_hp(who, 0, source=source, fate=status)
            rounds = self.game.rounds_to_revive.get(keyword(cause))
            if rounds and status == "dead" and not self.game.is_creature(one.sheet):
                self.place(who, Effect(JUST_DEAD, rounds, type=cause, secret=True))
        elif status == "active" and not one.hp:
            traits = traits_of(self.rules, one.sheet)
            hp = (traits.rises_with or one.max_hp // 2) if one.has(RISING) else 1
            self.set_hp(who, max(1, min(hp, one.max_hp - lasting_damage(one))))
        elif one.status != "dead":
            self.set_status(who, status, source)

    def set_status(self, who: int, status: Status, source: int = 0) -> None:
        before = self.roster[who]
        if before.status == status:
            return
        self.standing_changed = True
        if status in FELLED and not self.between_fights:
            victor = source or before.felled_by or 0
            self.roster[who] = changed(before, status=status, felled_by=victor, felled_by_item=self.by_item)
        elif status == "active":
            self.roster[who] = changed(before, status=status, felled_by=None, felled_by_item=False)
        else:
            self.roster[who] = changed(before, status=status)
        if before.effects and status in ("dead", "active"):
            # A light burns on beside the dead.
            lasting = (one for one in before.effects if status == "active" or one.is_a(*LIGHTS))
            self.set_effects(who, tuple(one for one in lasting if one.name not in (RISING, JUST_DEAD)))
        if status == "active":
            self.seat(who)
        if self.narrated:
            self.emit(kinds.KINDS[status], source, who, words=(BY_ITEM,) if self.by_item else ())
        if status != "active" and HOLDING in before.counters:
            self.let_go(who)

    def let_go(self, holder: int) -> None:
        """End whatever they were sustaining."""
        self.count_for_fight(holder, HOLDING, 0)
        for who in list(self.roster):
            self.end_effects(who, lambda held: held.sustained and held.source == holder)

    def set_effects(self, who: int, effects: tuple[Effect, ...]) -> None:
        """The controlled change sides, and change back."""
        one = self.roster[who]
        side = home = one.true_side
        for effect in effects:
            side = effect.side or side
        self.roster[who] = changed(one, effects=effects, side=side, home_side=home if side != home else "")
        self.standing_changed |= side != one.side or self.roster[who].helpless() != one.helpless()

    def seat(self, who: int) -> None:
        """One who joins the fighting acts this round only if their place is still to come."""
        if self.turn and self.order.index(who) < self.order.index(self.turn):
            self.change(who, last_round=self.round)

    def timed(self, effect: Effect, roller: int = 0) -> Effect:
        """With its duration and its images rolled, if they were left to dice, and its time in rounds."""
        if effect.images and not effect.images.isdigit():
            terms = self.throw_sum("count", parse_dice(effect.images), roller, "how many images")
            effect = replace(effect, images=str(max(1, total(terms))))
        if not effect.lasts:
            return effect
        return replace(effect, rounds=self.rounds_of(effect.lasts, "lasts", roller), lasts="")

    def place(self, who: int, effect: Effect) -> None:
        bearer, effect = self.roster[who], self.timed(effect)
        if effect.is_a(CONTROLLED) and effect.source:
            effect = replace(effect, side=self.roster[effect.source].side)
        if effect.sustained and effect.source:
            self.count_for_fight(effect.source, HOLDING, 1)
        credited = effect.sustained or effect.each_round or effect.drain or effect.then
        effect = replace(
            effect, mid_turn=bool(effect.rounds) and who == self.turn, source=effect.source if credited else 0
        )
        if len(effects := with_placed(bearer.effects, effect)) > limits.EFFECTS:
            raise AffrayError(f"{bearer.name} is at the limit of {limits.EFFECTS} effects.")
        self.set_effects(who, effects)
        if effect.rounds and bearer.status != "active":
            self.seat(who)
        if self.narrated:
            layers = [held for held in reversed(effects) if held.is_a(keyword(effect.name))]
            told = ", over ".join(self.described(held) for held in layers)
            kind = kinds.SECRET_EFFECT if effect.secret else kinds.EFFECT
            self.emit(kind, 0, who, words=(layers[0].name, told))

    def lift(self, who: int, name: str) -> None:
        """End an effect, if they have it."""
        self.end_effects(who, lambda held: held.is_a(keyword(name)))

    def end_effects(self, who: int, is_over: Callable[[Effect], object]) -> bool:
        """End some layers of their effects. Returns whether there were any."""
        effects = self.roster[who].effects
        if not (ending := [held for held in effects if is_over(held)]):
            return False
        self.set_effects(who, tuple(held for held in effects if held not in ending))
        self.tell_of_ends(who, ending)
        return True

    def tell_of_ends(self, who: int, ended: Sequence[Effect]) -> None:
        """For the players an effect ends with its last open layer, whatever secret one goes on."""
        left = self.roster[who].effects
        lasting = {keyword(held.name): held for held in in_force(left)}
        still_open = {keyword(held.name) for held in in_the_open(left)}
        were_open = dict.fromkeys(held.name for held in ended if not held.secret)
        for name in were_open | dict.fromkeys(held.name for held in ended):
            if name in were_open and keyword(name) not in still_open:
                self.emit(kinds.EFFECT_ENDS, 0, who, words=(name,))
            elif keyword(name) not in lasting:
                self.emit(kinds.SECRET_EFFECT_ENDS, 0, who, words=(name,))
            if keyword(name) in lasting:
                self.emit(kinds.EFFECT_WANES, 0, who, words=(self.described(lasting[keyword(name)]),))

    def note_attack(self, who: int) -> None:
        """End whatever lasts only until they attack."""
        self.end_effects(who, lambda held: held.until_attack)
