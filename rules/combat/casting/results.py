"""What a power does to those that it has reached."""

from msgspec.structs import replace

from affray.rules.combat.casting.drain import can_be_drained, drain
from affray.rules.combat.casting.reach import tell_unaffected
from affray.rules.combat.entries import named_effect
from affray.rules.combat.saving_throws import roll_save
from affray.rules.combat.scene import Scene, referee_of
from affray.rules.combat.traits import immunities, keywords, traits_of
from affray.rules.dice.notation import parse_dice
from affray.rules.model import kinds
from affray.rules.model.combatant import Combatant, Effect
from affray.rules.model.events import Check, Sum, Term, total
from affray.rules.model.powers import Amount, Power, band_of
from affray.rules.model.rulebook import Rulebook
from affray.rules.text import keyword


def save_against(rules: Rulebook, one: Combatant, power: Power) -> Check | None:
    save = power.save
    if isinstance(save, tuple):
        band = band_of(save, traits_of(rules, one.sheet).hit_dice)
        save = save[-1 if band is None else band][1]
    if save.isdigit():
        return Check((Term(int(save)),), label=power.name)
    return referee_of(rules).saving_throw(rules, one, save) if save not in ("", "none") else None


class Results:
    """One use of a power. Each of its dice is rolled once for all, when it is first wanted."""

    def __init__(self, scene: Scene, user: int, power: Power, damage_roll: str = "damage") -> None:
        self.fight = scene
        self.user = user
        self.power = power
        self.damage = self._amount(damage_roll, "Damage", power.damage)
        self.healing = self._amount("heal", "Healing", power.heal)
        self._rolled_if_saved: int | None = None
        self._rolled_rounds: int | None = None

    def _amount(self, name: str, label: str, amount: Amount | None) -> int:
        if not amount:
            return 0
        scene, user = self.fight, self.fight.roster[self.user]
        if amount.own_hp:
            terms: Sum = (Term(user.hp, "own hit points"),)
        else:
            dice = amount.dice
            if amount.per_level:
                dice = dice.times(max(1, scene.game.caster_level(scene.rules, user.sheet)))
            elif amount.how_many:
                count = total(scene.throw_sum("count", amount.how_many, user.id, "how many dice"))
                dice = dice.times(max(1, count))
            terms = scene.throw_sum(name, dice, user.id, f"for {self.power.name}")
        scene.emit(kinds.POWER_ROLLS, sums=(terms,), words=(label,))
        return max(0, total(terms))

    def _damage_if_saved(self) -> int:
        saved = self.power.saved
        if saved in ("none", "half"):
            return self.damage // 2 if saved == "half" else 0
        if self._rolled_if_saved is None:
            dice = parse_dice(saved.removeprefix("half or "))
            self._rolled_if_saved = self._amount("saved", "For a made save", Amount(dice))
        rolled = self._rolled_if_saved
        return min(rolled, self.damage // 2) if saved.startswith("half") else rolled

    def _rounds(self) -> int:
        scene, effect, lasts = self.fight, self.power.effect, self.power.lasts
        assert effect
        if self._rolled_rounds is None and lasts:
            self._rolled_rounds = scene.rounds_of(lasts, "lasts", self.user)
        elif self._rolled_rounds is None:
            self._rolled_rounds = scene.timed(effect, self.user).rounds
        return self._rolled_rounds

    def _effect_on(self, who: int) -> Effect | None:
        power, roster = self.power, self.fight.roster
        return (power.foe_effect if roster[who].side != roster[self.user].side else None) or power.effect

    def fall_on(self, who: int, save_modifiers: Sum = ()) -> None:
        scene, power = self.fight, self.power
        if power.cancels and scene.end_effects(who, lambda held: held.is_ended_by(power.cancels)):
            return
        saved = False
        if check := save_against(scene.rules, scene.roster[who], power):
            modifiers = (Term(power.save_mod, power.name), *save_modifiers)
            saved = roll_save(scene, who, check, "save", modifiers, each=True, against=power.name)
        if (damage := self._damage_if_saved() if saved else self.damage) or (power.damage and not saved):
            scene.emit(kinds.TAKES if check else kinds.DAMAGED, 0, who, (damage,))
            scene.harm(who, damage, self.user, types=keywords([power.type] if power.type else []))
        self._mend(who, saved)
        if not saved and scene.roster[who].status != "dead":
            self._afflict(who)

    def _mend(self, who: int, saved: bool) -> None:
        scene, power = self.fight, self.power
        raising = power.status == "active" and not saved
        if scene.roster[who].status == "dead" and not raising:
            return
        if power.heal or raising:
            if (bonus := scene.game.healing_bonus(scene, scene.roster[who], power)) is None:
                return
            if raising:
                scene.befall(who, "active")
            if power.heal:
                scene.heal(who, self.healing + bonus)
        if power.ends:
            scene.end_effects(who, lambda held: held.is_ended_by(power.ends))

    def _afflict(self, who: int) -> None:
        scene, power = self.fight, self.power
        effect = self._effect_on(who)
        drains = power.drain and can_be_drained(scene, who)  # before its own effect can make them a statue
        if effect and keyword(effect.name) in immunities(scene.rules, scene.roster[who]):
            tell_unaffected(scene, {who: f"being immune to {effect.name}"})
        elif effect:
            harm = effect.type or (power.type if effect.each_round else "")
            effect = replace(effect, rounds=self._rounds(), lasts="", source=self.user, type=harm)
            scene.place(who, named_effect(scene.game, effect))
        if drains:
            drain(scene, who, power.drain, self.user)
        if power.status and power.status != "active":
            scene.befall(who, power.status, self.user)
