"""What a simulated combatant may do with its turn, and the policy that picks. docs/odds.md states it."""

from collections.abc import Iterator, Sequence

from affray.rules.combat.action import Action
from affray.rules.combat.casting.habits import is_chosen
from affray.rules.combat.morale import morale_groups
from affray.rules.combat.readiness import behind_a_front_rank
from affray.rules.combat.scene import Morale, Scene, declared_spell
from affray.rules.combat.traits import traits_of
from affray.rules.forecast.quick_dice import QuickDice
from affray.rules.forecast.repertoire import Playable, is_kept_for_later, repertoire
from affray.rules.game import game_of
from affray.rules.model.combatant import Combatant
from affray.rules.model.command import Command
from affray.rules.model.rulebook import Rulebook
from affray.rules.model.state import State
from affray.rules.verbs.cast import CAST, why_not
from affray.rules.verbs.declare import DECLARE

POLICIES = ("random", "focused", "thrifty")


class Moves:
    """The verbs of a turn in melee, or in a rear rank. The first that isn't barred is the one to use."""

    def __init__(self, rules: Rulebook, verbs: Sequence[str]) -> None:
        actions = map(game_of(rules).verbs.get, verbs)
        self._bars = [(action.verb, action.barred) for action in actions if action and action.barred]
        self.usual = verbs[0] if verbs else ""

    def next_verb(self, rules: Rulebook, one: Combatant) -> str:
        """Return the verb of their next blow, or "" if they have none left this round."""
        for verb, barred in self._bars:
            if not barred(rules, one):
                return verb
        return ""


def _special_actions(rules: Rulebook, one: Combatant) -> list[Action]:
    """List the actions that only some can take, such as turning undead, that they can."""
    return [action for action in game_of(rules).actions if action.is_for and action.is_for(rules, one)]


class Tactics:
    """Chooses each turn's commands: any special actions and powers, and then any blows."""

    def __init__(self, policy: str, dice: QuickDice, state: State) -> None:
        rules = state.rules
        everyone = state.combatants.values()
        self.focused = policy == "focused"
        self._thrifty = policy == "thrifty"
        self._dice = dice
        self.in_melee = Moves(rules, game_of(rules).melee_verbs)
        self.from_the_rear = Moves(rules, game_of(rules).rear_verbs)
        self._specials = {one.id: _special_actions(rules, one) for one in everyone}
        self._untried: dict[int, list[Action]] = {}  # a special action is tried once in a fight
        self.with_powers = {
            one.id for one in everyone if self._specials[one.id] or repertoire(rules, one.sheet)
        }
        self.rear_rank = {one.id for one in everyone if traits_of(rules, one.sheet).rear}
        self._standing: list[int] = []
        self.behind: set[int] = set()  # those of the rear rank whose front rank stands
        self.foes: dict[str, list[int]] = {}  # for each side that stands, those within reach

    def begin_fight(self) -> None:
        """Make everyone's special actions available again."""
        self._untried = {who: actions.copy() for who, actions in self._specials.items() if actions}

    def note_standing(self, fight: Scene) -> None:
        """Take note of who is standing."""
        standing = [one for one in fight.roster.values() if one.status == "active"]
        self._standing = [one.id for one in standing]
        if self.rear_rank:
            self.behind = behind_a_front_rank(standing, self.rear_rank)
        self.foes = {one.side: [] for one in standing}
        behind = self.behind
        for side, foes in self.foes.items():
            for one in standing:
                if one.side != side and one.id not in behind:
                    foes.append(one.id)

    def note_fall(self, fight: Scene, fallen: Combatant) -> None:
        """Do as `note_standing` does, more quickly, when all that has changed is that one has fallen."""
        if self.rear_rank or len(self.foes) != 2:
            return self.note_standing(fight)
        self._standing.remove(fallen.id)
        for side, foes in self.foes.items():
            if side != fallen.side:
                foes.remove(fallen.id)
                if not foes:
                    del self.foes[fallen.side]
                return None

    def pick(self, fight: Scene, among: Sequence[int]) -> int:
        """Pick a target: the weakest if the policy is to focus, or else one at random."""
        if self.focused:
            return min(among, key=lambda one: fight.roster[one].hp)
        return among[int(self._dice.random() * len(among))]

    def _subjects(self, fight: Scene, user: Combatant, playable: Playable) -> list[int]:
        """List those that the power is worth using on, the likeliest first."""
        power = playable.power
        roster = fight.roster
        side = user.side
        worth = []
        if playable.purpose == "heal":
            for one in [user] if power.for_holder else roster.values():
                if one.side == side and 2 * one.hp <= one.max_hp and one.status in ("active", "down"):
                    worth.append(one)
            if len(worth) > 1:
                worth.sort(key=lambda one: one.hp / one.max_hp)
        else:
            lasting = power.effect.name if power.effect and not power.damage else ""
            for_allies = playable.purpose == "help"
            for who in [user.id] if power.for_holder else self._standing:
                one = roster[who]
                if (one.side == side) != for_allies or (one.effects and (one.helpless() or one.has(lasting))):
                    continue
                worth.append(one)
        return playable.open_to_it(fight.rules, worth) if worth else []

    def _caught(self, fight: Scene, playable: Playable, subjects: list[int]) -> list[int]:
        if playable.purpose == "harm":
            first = subjects.index(self.pick(fight, subjects))
            subjects = subjects[first:] + subjects[:first]
        catches = playable.catches
        if catches:
            return subjects[: max(1, self._dice.total(catches.pool) + catches.plus)]
        return subjects

    def _special(self, fight: Scene, one: Combatant) -> Command | None:
        rules = fight.rules
        for action in self._untried[one.id]:
            if action.suits and action.barred and not action.barred(rules, one):
                standing = map(fight.roster.__getitem__, self._standing)
                suited = [
                    other.id for other in standing if other.side != one.side and action.suits(rules, other)
                ]
                if suited:
                    self._untried[one.id].remove(action)
                    return Command(action.verb, (one.id,), tuple(suited), several=True)
        return None

    def declarations(self, fight: Scene) -> list[Command]:
        """Return a declaration, for each caster, of the spell that they would cast now."""
        if not fight.rules.options["declared_spells"]:
            return []
        commands = []
        for one in fight.active():
            if one.id in self.with_powers and not declared_spell(one):
                command = self._power(fight, one)
            else:
                command = None
            if command and fight.rules.power(command.text).kind == "spell":
                commands.append(Command(DECLARE.verb, command.who, text=command.text))
        return commands

    def choose_power(self, fight: Scene, who: int) -> Command | None:
        """Return the next special action or power of their turn, if there is one."""
        one = fight.roster[who]
        if one.status != "active":
            return None
        if self._untried.get(who):
            command = self._special(fight, one)
            if command:
                return command
        return self._power(fight, one)

    def _power(self, fight: Scene, one: Combatant) -> Command | None:
        rules = fight.rules
        has_acted = one.tally and fight.game.attack_spent(rules, one)
        for playable in repertoire(rules, one.sheet):
            power = playable.power
            if has_acted and not power.free:
                break  # the free ones come first
            if one.uses.get(power.name) == 0 or (power.often and not is_chosen(one, power)):
                continue
            if self._thrifty and is_kept_for_later(fight, one, playable):
                continue
            subjects = self._subjects(fight, one, playable)
            if subjects and not why_not(rules, one, power):
                named = tuple(self._caught(fight, playable, subjects))
                return Command(CAST.verb, (one.id,), named, power.name, several=True)
        return None

    def choose_blow(self, fight: Scene, who: int) -> Command | None:
        """Return the next blow or shot of their turn, if there is one."""
        one = fight.roster[who]
        moves = self.from_the_rear if who in self.behind else self.in_melee
        if one.status == "active":
            verb = moves.next_verb(fight.rules, one)
            if verb:
                return Command(verb, (who,), (self.pick(fight, self.foes[one.side]),))
        return None


def morale_checks(fight: Scene, morale: Morale, checked: dict[str, int]) -> Iterator[Command]:
    """Yield a morale check for each band of foes that has fallen to a mark since its last."""
    for counter, _, left in morale_groups(fight.roster, fight.removed):
        mark = fight.counters.get(counter, 0)
        if mark > checked.get(counter, 0):
            checked[counter] = mark
            unsure = [one for one in left if morale.applies(fight.rules, one)]
            if unsure and not fight.rules.is_players(left[0].side):
                yield Command("morale", text=left[0].kind, args={"side": left[0].side, "force": True})
