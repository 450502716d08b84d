"""What a power does to those that it has reached."""

from msgspec.structs import replace

from affray.rules.combat.casting.drain import can_be_drained, drain
from affray.rules.combat.casting.reach import HEALING, can_be_revived, saved_counter, tell_unaffected
from affray.rules.combat.entries import named_effect
from affray.rules.combat.saving_throws import roll_save
from affray.rules.combat.scene import DRAINED_HALFWAY, Scene, referee_of
from affray.rules.combat.traits import EVERYTHING, immunities, keywords, traits_of
from affray.rules.dice.notation import parse_dice
from affray.rules.model import kinds
from affray.rules.model.combatant import Combatant, Effect
from affray.rules.model.events import Check, Sum, Term, total
from affray.rules.model.powers import Amount, Power, band_of
from affray.rules.model.rulebook import Rulebook
from affray.rules.text import keyword

_RESISTANCE_BONUS = 2  # to the save


def _kind_of_save(rules: Rulebook, one: Combatant, power: Power) -> str:
    if isinstance(power.save, str):
        return power.save
    band = band_of(power.save, traits_of(rules, one.sheet).hit_dice)
    return power.save[-1 if band is None else band][1]


def _resistance(one: Combatant, power: Power) -> str:
    """Name the effect by which they resist the power's type of harm, if there is one."""
    for effect in one.effects:
        if keyword(power.type) in keywords(effect.resists):
            return effect.name
    return ""


def save_against(rules: Rulebook, one: Combatant, power: Power) -> Check | None:
    save = _kind_of_save(rules, one, power)
    if save.isdigit():
        return Check((Term(int(save)),), label=power.name)
    return referee_of(rules).saving_throw(rules, one, save) if save not in ("", "none") else None


class Results:
    """One use of a power. Each of its dice is rolled once for all, when it is first wanted."""

    def __init__(self, scene: Scene, user: int, power: Power, damage_roll: str = "damage") -> None:
        self.fight = scene
        self.user = user
        self.power = power
        self._dice_of_damage = 0
        self.damage = self._amount(damage_roll, "Damage", power.damage) if power.damage else 0
        self.healing = self._amount("heal", "Healing", power.heal) if power.heal else 0
        self._rolled_if_saved: int | None = None
        self._rolled_rounds: int | None = None

    def _amount(self, name: str, label: str, amount: Amount) -> int:
        scene, user = self.fight, self.fight.roster[self.user]
        if amount.own_hp:
            terms: Sum = (Term(user.hp, "own hit points"),)
            count = traits_of(scene.rules, user.sheet).hit_dice.whole
        else:
            dice = amount.at_level(scene.game.caster_level(scene.rules, user.sheet))
            if amount.how_many:
                count = total(scene.throw_sum("count", amount.how_many, user.id, "how many dice"))
                dice = dice.times(max(1, count))
            terms = scene.throw_sum(name, dice, user.id, f"for {self.power.name}")
            count = len(dice.pool)
        if amount is self.power.damage:
            self._dice_of_damage = count
        scene.emit(kinds.POWER_ROLLS, sums=(terms,), words=(label,))
        return max(0, total(terms))

    def _damage_to(self, who: int, saved: bool) -> int:
        """Work out what one victim takes, after any resistance and their save."""
        scene, power, victim = self.fight, self.power, self.fight.roster[who]
        damage = self.damage
        if _resistance(victim, power) and (not saved or power.saved.startswith("half")):
            # The players may give only a total, so it is the total that keeps 1 for each die.
            damage = min(damage, max(self._dice_of_damage, damage - self._dice_of_damage))
            if damage < self.damage:
                scene.emit(kinds.RESISTED, 0, who, (self.damage - damage,), words=(power.type,))
        if saved:
            damage = self._damage_if_saved(damage)
        half_from = traits_of(scene.rules, victim.sheet).half_from
        if damage and (EVERYTHING in half_from or keyword(power.type) in half_from):
            damage //= 2
            scene.emit(kinds.HALVED, 0, who, (damage,))
        return damage

    def _damage_if_saved(self, damage: int) -> int:
        saved = self.power.saved
        if saved in ("none", "half"):
            return damage // 2 if saved == "half" else 0
        if self._rolled_if_saved is None:
            dice = parse_dice(saved.removeprefix("half or "))
            self._rolled_if_saved = self._amount("saved", "For a made save", Amount(dice))
        rolled = self._rolled_if_saved
        return min(rolled, damage // 2) if saved.startswith("half") else rolled

    def _rounds(self) -> int:
        scene, effect, lasts = self.fight, self.power.effect, self.power.lasts
        assert effect
        if self.power.lasts_for:
            sheet = scene.roster[self.user].sheet
            level = scene.game.caster_level(scene.rules, sheet)
            lasts = self.power.duration_for(scene.game.spell_slots(scene.rules, sheet)[0], level)
        if self._rolled_rounds is None and lasts:
            self._rolled_rounds = scene.rounds_of(lasts, "lasts", self.user)
        elif self._rolled_rounds is None:
            self._rolled_rounds = scene.timed(replace(effect, images=""), self.user).rounds
        return self._rolled_rounds

    def _effect_on(self, who: int) -> Effect | None:
        power, roster = self.power, self.fight.roster
        return (power.foe_effect if roster[who].side != roster[self.user].side else None) or power.effect

    def _saves(self, who: int, check: Check, modifiers: Sum) -> bool:
        scene, power, one = self.fight, self.power, self.fight.roster[who]
        if "always_saves" in one.sheet and keyword(power.type) in keywords(one.sheet["always_saves"]):
            scene.emit(kinds.ALWAYS_SAVES, 0, who, words=(power.type,))
            return True
        modifiers = (Term(power.save_mod, power.name), *modifiers)
        modifiers += scene.game.save_bonus(scene.rules, one, power, _kind_of_save(scene.rules, one, power))
        if resistance := _resistance(one, power):
            modifiers += (Term(_RESISTANCE_BONUS, resistance),)
        saved = roll_save(scene, who, check, "save", modifiers, each=True, against=power.name)
        if saved and power.one_save and not scene.between_fights:
            scene.count_for_fight(who, saved_counter(power), 1)
        return saved

    def fall_on(self, who: int, save_modifiers: Sum = ()) -> None:
        scene, power = self.fight, self.power
        if power.cancels and scene.end_effects(who, lambda held: held.is_ended_by(power.cancels)):
            return
        check = save_against(scene.rules, scene.roster[who], power)
        saved = check is not None and self._saves(who, check, save_modifiers)
        damage = self._damage_to(who, saved) if power.damage or power.saved != "none" else 0
        if damage or (power.damage and not saved):
            scene.emit(kinds.TAKES if check else kinds.DAMAGED, 0, who, (damage,))
            scene.harm(who, damage, self.user, types=keywords([power.type] if power.type else []))
        if power.heal or power.ends or power.can_raise:
            self._mend(who, saved)
        if not saved and scene.roster[who].status != "dead":
            self._afflict(who)

    def _mend(self, who: int, saved: bool) -> None:
        scene, power = self.fight, self.power
        raising = power.status == "active" and not saved
        if can_be_revived(scene.roster[who], power):
            scene.befall(who, "active")
        was_dead = scene.roster[who].status == "dead"
        if was_dead and not raising:
            return
        if power.heal or raising:
            if (bonus := scene.game.healing_bonus(scene, scene.roster[who], power)) is None:
                return
            if raising:
                scene.befall(who, "active")
            if power.heal and HEALING not in immunities(scene.rules, scene.roster[who]):
                scene.heal(who, self.healing + bonus)
            if was_dead and power.raised:
                scene.place(who, power.raised)
        if power.ends:
            scene.end_effects(who, lambda held: held.is_ended_by(power.ends))

    def _afflict(self, who: int) -> None:
        scene, power = self.fight, self.power
        effect = self._effect_on(who)
        drains = power.drain and can_be_drained(scene, who)  # before its own effect can make them a statue
        if effect and keyword(effect.name) in immunities(scene.rules, scene.roster[who]):
            tell_unaffected(scene, {who: f"being immune to {effect.name}"})
        elif effect:
            harm = effect.type or (power.type if effect.each_round or effect.then else "")
            effect = replace(effect, rounds=self._rounds(), lasts="", source=self.user, type=harm)
            scene.place(who, named_effect(scene.game, effect))
        if drains:
            drain(scene, who, power.drain, self.user)
            scene.count_for_fight(who, DRAINED_HALFWAY, int(power.halfway))
        if power.status and power.status != "active":
            scene.befall(who, power.status, self.user, power.type)
