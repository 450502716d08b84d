"""How a campaign's fight has come out: who won, who fell, what was earned and found, and who is left."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from typing import Literal

from msgspec.structs import replace

from affray.rules.campaign.aftermath import out_of_the_fight, rules_for
from affray.rules.campaign.clock import at_pace
from affray.rules.combat.kills import Kill, kills_among
from affray.rules.combat.scene import RISING, SUMMONED
from affray.rules.combat.sight import as_known, public_name, title_for_players
from affray.rules.errors import AffrayError, WrongTime
from affray.rules.model.combatant import FELLED, Combatant, changed
from affray.rules.model.command import Named
from affray.rules.model.dungeon.meetings import Band
from affray.rules.model.durations import seconds_in
from affray.rules.model.fields import NO_WORDS, YES_WORDS
from affray.rules.model.names import Finder
from affray.rules.model.rulebook import Rulebook
from affray.rules.model.state import State
from affray.rules.party.experience import shares_experience
from affray.rules.party.hooks import campaign_rules
from affray.rules.party.treasure import for_a_band
from affray.rules.text import fold, in_quotes, listed, names_meant, plural, without_number

Result = Literal["won", "lost", "fled", "broken off", "not fought"]
NOTHING_TO_SETTLE = "There is no fight to settle: the last one is settled already, or none has begun."


def _result(state: State, side: str) -> Result:
    ours = [one for one in state.combatants.values() if fold(one.true_side) == fold(side)]
    if not any(one.status == "active" and fold(one.side) == fold(side) for one in ours):
        return "fled" if any(one.status == "fled" for one in ours) else "lost"
    if any(fold(standing) != fold(side) for standing in state.sides_fighting()):
        return "broken off" if state.round else "not fought"
    had_foes = len(ours) < len(state.combatants)
    return "won" if state.round or had_foes else "not fought"


def _sentence(state: State, side: str) -> str:
    """The result in words."""
    result = _result(state, side)
    if not state.round:
        return {
            "fled": "The party fled before a blow was struck.",
            "won": f"Won by {side}.",
            "lost": "The party was overcome.",
        }.get(result, "It never came to blows.")
    rounds = plural(state.round, state.rules.game.round_word.lower())
    if result == "fled":
        return f"The party fled after {rounds}."
    if result == "broken off":
        return f"Broken off after {rounds}."
    winners = [side] if result == "won" else state.sides_standing()
    if not winners:
        return f"Nobody was left standing after {rounds}."
    return f"Won by {listed(winners)} after {rounds}."


def _count_of(names: Sequence[str]) -> str:
    counts = Counter(map(without_number, names))
    return listed(name if count == 1 else f"{count} {name}" for name, count in counts.items())


class FightOutcome:
    """Of the campaign's present fight, as it stands.

    `defeated` is what the GM has typed for the foes who count as beaten although they live.
    """

    def __init__(self, state: State, defeated: str = "", named: Named | None = None) -> None:
        if not (state.campaign and state.campaign.present):
            raise WrongTime(NOTHING_TO_SETTLE)
        self.state = state
        self.campaign, self.fight = state.campaign, state.campaign.present
        self.result = _result(state, self.campaign.side)
        self.fighters = [one for one in state.party() if one.id not in state.aside]
        self.foes = self._foes_in(state)
        self.defeated = self._defeated(defeated, Finder(state, named))

    def _is_ours(self, side: str) -> bool:
        return fold(side) == fold(self.campaign.side)

    def _foes_in(self, state: State) -> list[Combatant]:
        everyone = (*state.combatants.values(), *state.removed.values())
        return [
            one for one in everyone if not self._is_ours(one.true_side) and one.id not in self.fight.members
        ]

    @property
    def turns(self) -> int:
        """How many turns the fight took: its rounds, rounded up to a whole turn."""
        return -(-self.state.round // self.state.rules.rounds_per_turn)

    def usual_rules(self) -> Rulebook:
        """The campaign's own rules. One that began in this fight has the fight's, as they now stand."""
        if not self.fight.began:
            return rules_for(self.state.party(), self.state)
        assert self.state.usual_rules
        return self.state.usual_rules

    def has_turn_to_come(self, member: Combatant) -> bool:
        """Whether their effects have yet to count the last round."""
        return member.id == self.state.turn or member.last_round < self.state.round

    def words(self) -> tuple[str, ...]:
        """The words of a `kinds.SETTLED` event: the title and the result, for the GM and for the players."""
        title, side = self.fight.title, self.campaign.side
        for_players = _sentence(as_known(self.state), side)
        their_title = title_for_players(title, self.state, self.foes)
        return title, _sentence(self.state, side), for_players, self.result, their_title

    def fallen(self) -> tuple[str, str]:
        """The fallen foes, counted by kind: for the GM, and for the players."""
        known = self._foes_in(as_known(self.state))
        return (
            _count_of([one.name for one in self.foes if one.status in FELLED]),
            _count_of([public_name(one) for one in known if one.status in FELLED]),
        )

    def those_who_will_rise(self) -> list[str]:
        """A sentence for each kind of foe that is only down, and that settling now would count as slain."""
        by_kind: dict[str, list[Combatant]] = {}
        for one in self.foes:
            if one.status == "down" and one.has(RISING) and one.id in self.state.combatants:
                by_kind.setdefault(one.kind, []).append(one)
        sentences = []
        for alike in by_kind.values():
            soonest = min(effect.rounds for one in alike for effect in one.effects if effect.name == RISING)
            when = plural(soonest, self.state.rules.game.duration_word)
            ends = " or ".join(alike[0].sheet.get("regenerate_except", ()))
            unless = f" unless finished with {ends}" if ends else ""
            sentences.append(
                f"Only down, though counted as slain: {listed(one.name for one in alike)} "
                f"will rise in {when}{unless}."
            )
        return sentences

    def overcome(self) -> list[Combatant]:
        """The foes who live, but were put to sleep, charmed, captured or driven off."""
        return [
            one
            for one in self.foes
            if one.id in self.state.combatants
            and one.status not in FELLED
            and SUMMONED not in one.counters
            and (one.status != "active" or one.helpless() or self._is_ours(one.side))
        ]

    def _defeated(self, typed: str, finder: Finder) -> list[Combatant]:
        """Those of the overcome that the GM counts: all, none, or some by name."""
        offered = self.overcome()
        if not finder.is_name(typed) and fold(typed) in ("", "all", *YES_WORDS, *NO_WORDS):
            return offered if fold(typed) in ("all", *YES_WORDS) else []
        names = [typed] if finder.is_name(typed) else [name.strip() for name in typed.split(",")]
        named: list[Combatant] = []
        for name in names:
            of_that_kind = [one for one in offered if fold(one.kind) in names_meant(name)]
            named += of_that_kind or finder.several(name) or [finder.one(name)]
        counted = [one for one in offered if one in named]
        if not counted:
            overcome = "put to sleep, charmed, captured or driven off"
            raise AffrayError(f"defeated: {in_quotes(typed)} is nobody who was {overcome}.")
        return counted

    def earned(self) -> dict[int, Fraction]:
        """Each member's experience for foes. The credit for those who live is shared."""
        rules = self.state.rules
        game, everyone = campaign_rules(rules), [*self.fighters, *self.foes]
        kills = kills_among((*self.state.combatants.values(), *self.state.removed.values()))
        earned = game.experience(rules, everyone, kills)
        sharing = [one for one in self.fighters if shares_experience(rules, one)]
        unfelled = [one for one in self.defeated if all(kill.victim.id != one.id for kill in kills)]
        for victor in sharing if unfelled else ():
            theirs = game.experience(rules, everyone, [Kill(one, victor.id) for one in unfelled])
            for who, points in theirs.items():
                earned[who] = earned.get(who, Fraction()) + points / len(sharing)
        return earned

    def unclaimed(self) -> list[Combatant]:
        """The foes who fell to nobody's blow, in a game that gives a foe's experience to its victor."""
        rules, everyone = self.state.rules, [*self.fighters, *self.foes]
        game, kills = campaign_rules(rules), [kill for kill in kills_among(self.foes) if not kill.victor]

        def earns(victor: int) -> bool:
            credited = [kill._replace(victor=victor) for kill in kills]
            return any(game.experience(rules, everyone, credited).values())

        if earns(0) or not any(earns(one.id) for one in self.fighters):
            return []
        return [kill.victim for kill in kills]

    def on_the_beaten(self, field: str = "gear") -> tuple[str, ...]:
        """The `gear` or the `purse` of the fallen, and of those who were overcome and didn't get away."""
        standing = self._standing()
        held = [one for one in self.overcome() if one.status != "fled" and one not in standing]
        beaten = [one for one in self.foes if one.status in FELLED or one in held]
        return tuple(text for one in beaten for text in one.sheet.get(field, ()))

    def found(self, field: str = "gear") -> tuple[str, ...]:
        """What the party can take from them."""
        return () if self.result in ("fled", "lost") else self.on_the_beaten(field)

    def _standing(self) -> list[Combatant]:
        """The foes who hold the field. Those who count as beaten would earn their experience twice."""
        if self.result == "won":
            return []
        return [
            one
            for one in self.foes
            if one.id in self.state.combatants
            and one.status == "active"
            and SUMMONED not in one.counters
            and one not in self.defeated
        ]

    def survivors(self) -> tuple[Band, ...]:
        """Those who hold the field, as they are left."""
        standing = {one.id: one for one in self._standing()}
        pace, usual_pace = self.state.rules.rounds_per_turn, self.usual_rules().rounds_per_turn
        by_kind: dict[str, list[Combatant]] = {}
        for one in standing.values():
            # Left to themselves, they break out of whatever can be escaped.
            effects = tuple(replace(effect, mid_turn=False) for effect in one.effects if not effect.escape)
            one = out_of_the_fight(changed(one, effects=effects, known_as=""), standing)
            by_kind.setdefault(one.kind, []).append(at_pace(one, pace, usual_pace))
        left_at = self.campaign.clock + seconds_in(self.state.round, "round", pace)
        return tuple(Band(kind, len(alike), tuple(alike), left_at) for kind, alike in by_kind.items())

    def hoards(self) -> dict[str, str]:
        """The treasure that the book gives the beaten foes, with whose it is."""
        beaten = [one for one in self.foes if self.result == "won" and one.id in self.state.combatants]
        found = {}
        for field, where in (("carries", "carried"), ("hoard", "in a lair")):
            owners = [one for one in beaten if field in one.sheet]
            numbers = Counter(one.sheet[field] for one in owners)
            for one in owners:
                found[for_a_band(one.sheet[field], numbers[one.sheet[field]])] = f"{one.kind}, {where}"
        return found

    def strangers(self) -> list[Combatant]:
        """The party's allies who are not members, and so stay behind."""
        allies = (one for one in self.state.combatants.values() if self._is_ours(one.true_side))
        return [one for one in allies if one.id not in self.fight.members and SUMMONED not in one.counters]
