"""What a simulated combatant may do with its turn, and the policy that picks."""

from collections.abc import Callable, Iterator

from affray.rules.combat.action import Action
from affray.rules.combat.fight import Fight
from affray.rules.combat.readiness import screened
from affray.rules.game import game_of
from affray.rules.model.combatant import Combatant
from affray.rules.model.command import Command
from affray.rules.model.rulebook import Rulebook

POLICIES = ("random", "focused")


def legal_moves(rules: Rulebook, combatant: Combatant) -> Iterator[Action]:
    game = game_of(rules)
    for verb in game.melee_verbs:
        action = game.verbs[verb]
        if action.barred and not action.barred(rules, combatant):
            yield action


class Tactics:
    def __init__(self, policy: str, random: Callable[[], float]) -> None:
        self._focused = policy == "focused"
        self._random = random
        self.foes: dict[str, list[int]] = {}  # for each side that stands

    def muster(self, fight: Fight) -> None:
        """Take note of who is standing."""
        standing = list(fight.active())
        sides = dict.fromkeys(one.side for one in standing)
        behind = screened(fight.rules, standing)
        self.foes = {
            side: [one.id for one in standing if one.side != side and one.id not in behind] for side in sides
        }

    def choose(self, fight: Fight, who: int) -> Command | None:
        """Their next command this turn, if there is one."""
        roster = fight.roster
        for action in legal_moves(fight.rules, roster[who]):
            foes = self.foes[roster[who].side]
            if self._focused:
                return Command(action.verb, (who,), (min(foes, key=lambda one: roster[one].hp),))
            return Command(action.verb, (who,), (foes[int(self._random() * len(foes))],))
        return None
