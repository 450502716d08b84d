"""The state of a lone fight or of a campaign. Nothing in it is ever changed in place."""

from collections.abc import Mapping
from typing import Literal

from msgspec import Struct

from affray.rules.model.campaign import Campaign
from affray.rules.model.combatant import Combatant, Effect
from affray.rules.model.rulebook import Rulebook

_LONG_FIGHT = 20  # rounds


class State(Struct, frozen=True):
    rules: Rulebook
    combatants: Mapping[int, Combatant] = {}  # by id, in roster order: those in the fight, or else the party
    removed: Mapping[int, Combatant] = {}  # since a fight last began or was settled
    order: tuple[int, ...] = ()
    usual_order: tuple[int, ...] = ()  # set only while someone is acting late
    round: int = 0
    turn: int = 0  # whose turn it is, or 0
    counters: Mapping[str, int] = {}
    campaign: Campaign | None = None  # a lone fight has none
    aside: Mapping[int, Combatant] = {}  # members who take no part in the campaign's present fight
    usual_rules: Rulebook | None = None  # the campaign's, while its present fight has the `rules`

    @property
    def between_fights(self) -> bool:
        return self.campaign is not None and self.campaign.present is None

    def fight_title(self, of_the_file: str) -> str:
        """The title of a campaign's present fight, or else the file's own."""
        return self.campaign.present.title if self.campaign and self.campaign.present else of_the_file

    def find(self, who: int) -> Combatant | None:
        """The one who has that id, whether they are on the roster, removed or aside."""
        return self.combatants.get(who) or self.removed.get(who) or self.aside.get(who)

    def anyone(self, who: int) -> Combatant:
        """As `find`, for an id that is sure to be known. Raises KeyError if it is not."""
        return self.combatants.get(who) or self.removed.get(who) or self.aside[who]

    def party(self) -> list[Combatant]:
        """A campaign's members in marching order, whether or not they are in a fight."""
        assert self.campaign
        if self.campaign.present:
            return list(filter(None, map(self.find, self.campaign.present.members)))
        return [self.combatants[who] for who in self.order]

    def waiting(self) -> list[Combatant]:
        """Those whose turn is still to come this round, in order."""
        in_order = (self.combatants[who] for who in self.order)
        return [
            c
            for c in in_order
            if c.status == "active" and c.last_round < max(1, self.round) and not c.helpless()
        ]

    def sides(self) -> list[str]:
        return list(dict.fromkeys(c.side for c in self.combatants.values()))

    def sides_standing(self) -> list[str]:
        return list(dict.fromkeys(c.side for c in self.combatants.values() if c.status == "active"))

    def sides_fighting(self) -> list[str]:
        """Those with someone who is neither out of the fight nor helpless."""
        able = (one for one in self.combatants.values() if one.status == "active" and not one.helpless())
        return list(dict.fromkeys(one.side for one in able))

    def is_fight_over(self) -> bool:
        """Whether only one side can fight, or none. A campaign's fight may be over before it starts."""
        had_foes = len({one.true_side for one in self.combatants.values()}) > 1
        return bool(self.round or (self.campaign and had_foes)) and len(self.sides_fighting()) < 2

    def progress(self) -> Literal["prepared", "under way", "won", "lost"]:
        sides = self.sides_standing()
        if not self.round:
            return "prepared"
        if len(sides) > 1:
            return "under way"
        return "won" if any(map(self.rules.is_players, sides)) else "lost"

    def is_told_in_turns(self, effect: Effect) -> bool:
        """Whether its time is told in turns and hours: between fights, or if it would outlast a fight."""
        return self.between_fights or effect.rounds > _LONG_FIGHT

    def described(self, effect: Effect) -> str:
        in_turns = self.is_told_in_turns(effect)
        return effect.described(self.rules.game.duration_word, self.rules.rounds_per_turn if in_turns else 0)

    def round_title(self) -> str:
        game = self.rules.game
        if self.campaign and self.between_fights:
            return self.campaign.clock_text()
        if not self.round:
            return "Not started"
        clock = game.clock(self.round)
        return f"{game.round_word} {self.round}" + (f" ({clock})" if clock else "")
