"""Reading a fight for its settlement: what it did to the members, and what it earned them."""

from collections import Counter
from collections.abc import Iterable, Mapping
from fractions import Fraction

from affray.rules.campaign.clock import at_pace
from affray.rules.campaign.crossing import differing, rows_needed
from affray.rules.campaign.experience import Award, shares_experience
from affray.rules.campaign.settling import bring_back, usual_awards
from affray.rules.combat.fight import SUMMONED
from affray.rules.combat.gear import things_in, things_text
from affray.rules.combat.traits import powers_of
from affray.rules.dice.sources import SeededDice
from affray.rules.engine import fight_from
from affray.rules.errors import AffrayError
from affray.rules.game import Kill, game_of
from affray.rules.log.recap import Recap
from affray.rules.model.campaign import FightLink, FightReport, MemberReport, Result
from affray.rules.model.combatant import FELLED, HELPLESS, Combatant, Sheet, changed
from affray.rules.model.dungeon.meetings import Band
from affray.rules.model.durations import seconds_in
from affray.rules.model.effects import in_force
from affray.rules.model.fields import NO_WORDS, YES_WORDS
from affray.rules.model.names import Finder
from affray.rules.model.powers import Power, power_table
from affray.rules.model.state import State
from affray.rules.text import fold, listed, names_meant, plural, shown, without_number
from affray.saves.sessions.playback import GMPlayback, PlayersPlayback
from affray.saves.sessions.salvage import Saved


def _participants(party: State, fight: Saved) -> list[tuple[Combatant, Combatant]]:
    """Each member who took part, as they went in and as they came out."""
    history = fight.history
    start, final = history.start, history.state
    # A member is known by the name that they began under, so a change of name follows them home.
    ids = {fold(name): one.id for one in final.combatants.values() for name in (*one.former_names, one.name)}
    carried = set(fight.heading.carried) if fight.heading.campaign else set()
    went_in = {fold(one.name): one for one in start.combatants.values() if one.name in carried}
    left_before_the_start = history.state_at(history.prepared()).removed
    pairs = []
    for member in party.combatants.values():
        before = went_in.get(fold(member.name))
        who = before.id if before else ids.get(fold(member.name))
        if who and who not in left_before_the_start and member.status != "dead":
            before = before or at_pace(member, party.rules.rounds_per_turn, start.rules.rounds_per_turn)
            pairs.append((before, final.anyone(who)))
    return pairs


def _result(final: State, side: str) -> Result:
    ours = [one for one in final.combatants.values() if fold(one.true_side) == fold(side)]
    foes_stand = any(fold(standing) != fold(side) for standing in final.sides_fighting())
    if not any(one.status == "active" and fold(one.side) == fold(side) for one in ours):
        return "fled" if any(one.status == "fled" for one in ours) else "lost"
    if foes_stand:
        return "broken off" if final.round else "not fought"
    had_foes = any(fold(one.true_side) != fold(side) for one in final.combatants.values())
    return "won" if final.round or had_foes else "not fought"


def _outcome(result: Result, recap: Recap, final: State, side: str) -> str:
    rounds = plural(final.round, final.rules.game.round_word.lower())
    if result == "fled":
        return (
            f"The party fled after {rounds}." if final.round else "The party fled before a blow was struck."
        )
    if result == "broken off":
        return f"Broken off after {rounds}."
    if final.round and len(final.sides_standing()) > 1:
        return f"Won by {side} after {rounds}."
    if final.round:
        return recap.outcome
    return {"won": f"Won by {side}.", "lost": "The party was overcome."}.get(
        result, "It never came to blows."
    )


def _fallen(recap: Recap, side: str) -> str:
    foes = (one.name for one in recap.scores if one.status in FELLED and fold(one.side) != fold(side))
    counts = Counter(map(without_number, foes))
    return listed(name if count == 1 else f"{count} {name}" for name, count in counts.items())


def _powers_to_keep(party: State, fight: Saved, sheets: Iterable[Sheet]) -> list[Power]:
    """Those that they gained, and their own that the GM changed. A foe's of the same name stays behind."""
    start, final = fight.history.start.rules, fight.history.state.rules
    held = {power: None for sheet in sheets for power in powers_of(final, sheet)}
    had = {power.name for one in party.combatants.values() for power in powers_of(party.rules, one.sheet)}
    return [
        power
        for power in held
        if power not in party.rules.powers.values()
        and (power.name not in had or start.find_power(power.name) == party.rules.find_power(power.name))
    ]


def overcome(final: State, side: str) -> list[Combatant]:
    """The foes who live, but were put to sleep, charmed, captured or driven off."""
    foes = (one for one in final.combatants.values() if fold(one.true_side) != fold(side))
    return [
        one
        for one in foes
        if one.status not in FELLED
        and SUMMONED not in one.counters
        and (one.status != "active" or one.helpless() or fold(one.side) == fold(side))
    ]


def _defeated(final: State, side: str, typed: str) -> list[Combatant]:
    """Those of the overcome that the GM counts: all, none, or some by name."""
    offered, finder = overcome(final, side), Finder(final)
    if not finder.is_name(typed) and fold(typed) in ("", "all", *YES_WORDS, *NO_WORDS):
        return offered if fold(typed) in ("all", *YES_WORDS) else []
    names = [typed] if finder.is_name(typed) else [name.strip() for name in typed.split(",")]
    named: list[Combatant] = []
    for name in names:
        of_that_kind = [one for one in offered if fold(one.kind) in names_meant(name)]
        named += of_that_kind or finder.several(name) or [finder.one(name)]
    if not (counted := [one for one in offered if one in named]):
        raise AffrayError(
            f"defeated: {shown(typed)} is nobody who was put to sleep, charmed, captured or driven off."
        )
    return counted


def _earned(
    final: State,
    members: list[Combatant],
    others: list[Combatant],
    kills: list[Kill],
    defeated: list[Combatant],
) -> dict[int, Fraction]:
    """In a game that rewards whoever felled a foe, the credit for those who live is shared."""
    game, everyone = game_of(final.rules), [*members, *others]
    earned = game.experience(final.rules, everyone, kills)
    sharing = [one for one in members if shares_experience(final.rules, one)]
    unfelled = [one for one in defeated if all(kill.victim.id != one.id for kill in kills)]
    for victor in sharing if unfelled else ():
        for who, points in game.experience(
            final.rules, everyone, [Kill(one, victor.id) for one in unfelled]
        ).items():
            earned[who] = earned.get(who, Fraction()) + points / len(sharing)
    return earned


def _found(others: Iterable[Combatant], defeated: list[Combatant], result: Result) -> tuple[str, ...]:
    """What the fallen carried, and those who were overcome and didn't get away."""
    beaten = (one for one in others if one.status in FELLED or (one in defeated and one.status != "fled"))
    return (
        ()
        if result in ("fled", "lost")
        else tuple(text for one in beaten for text in one.sheet.get("gear", ()))
    )


def _helplessness(one: Combatant, final: State, began: int) -> tuple[str, int]:
    effect = next((effect for effect in in_force(one.effects) if effect.is_a(*HELPLESS)), None)
    if effect is None or effect.escape or effect.sustained:  # those don't outlast the fight
        return "", 0
    ends = began + seconds_in(final.round + effect.rounds, "round", final.rules.rounds_per_turn)
    return effect.name, ends if effect.rounds else 0


def _survivors(
    final: State, side: str, result: Result, began: int, defeated: list[Combatant]
) -> tuple[Band, ...]:
    """The foes who hold the field. The fight `began` at that second on the campaign's clock."""
    by_kind: dict[str, list[Combatant]] = {}
    for one in final.combatants.values() if result != "won" else ():
        if one in defeated:  # or they would earn their experience a second time
            continue
        if one.status == "active" and fold(one.true_side) != fold(side) and SUMMONED not in one.counters:
            by_kind.setdefault(one.kind, []).append(one)
    bands = []
    for kind, alike in by_kind.items():
        wounds = tuple((one.hp, one.max_hp) for one in alike)
        helpless = tuple(_helplessness(one, final, began) for one in alike)
        bands.append(Band(kind, len(alike), wounds, helpless if any(name for name, _ in helpless) else ()))
    return tuple(bands)


def report_of(party: State, link: FightLink, fight: Saved, defeated: str = "") -> FightReport:
    assert party.campaign
    side, history, final = party.campaign.side, fight.history, fight.history.state
    pairs, recap = _participants(party, fight), GMPlayback(history).recap()
    members = [after for _, after in pairs]
    others = [
        one
        for one in (*final.combatants.values(), *final.removed.values())
        if fold(one.true_side) != fold(side)
    ]
    counted = _defeated(final, side, defeated)
    earned = _earned(final, members, others, recap.kills, counted)
    as_seen = PlayersPlayback(history)
    result, players_recap, title = _result(final, side), as_seen.recap(), as_seen.title(link.title)
    found = _found(others, overcome(final, side), result)
    return FightReport(
        link,
        history.checksum_at(history.position),
        final.round,
        final.rules.rounds_per_turn,
        result,
        _outcome(result, recap, final, side),
        _fallen(recap, side),
        _outcome(_result(as_seen.known, side), players_recap, as_seen.known, side),
        _fallen(players_recap, side),
        tuple(
            MemberReport(
                changed(before, sheet=differing(before.sheet, after.sheet)),
                changed(after, sheet=differing(after.sheet, before.sheet), tally={}),
                str(earned.get(after.id, Fraction())),
                after.id == final.turn or after.last_round < final.round,
            )
            for before, after in pairs
        ),
        tuple(
            map(
                power_table, _powers_to_keep(party, fight, [*(one.sheet for one in members), {"gear": found}])
            )
        ),
        rows_needed(members, final.rules, party.rules),
        found,
        _survivors(final, side, result, party.campaign.clock, counted),
        title_for_players="" if title == link.title else title,
    )


class Settlement:
    """What settling would do, for the GM to look over first."""

    def __init__(self, party: State, report: FightReport, final: State, defeated: str) -> None:
        self.report, self._final = report, final
        self._party = fight_from(party, SeededDice(0), narrated=False)
        self._fought = bring_back(self._party, report)
        self.rules = self._party.rules
        assert party.campaign
        self.overcome, self.defeated = (
            overcome(final, party.campaign.side),
            _defeated(final, party.campaign.side, defeated),
        )
        self.names_before = {who: one.name for who, one in party.combatants.items()}
        self.members = [self._party.roster[who] for who in party.order]

    def awards(self, treasure: int) -> Mapping[int, Award]:
        return usual_awards(self._party, self._fought, treasure)

    def _rest_of_the_turn(self) -> tuple[list[str], list[str]]:
        """What will harm or kill before the fight's last turn is out, and what will only end."""
        report, word = self.report, self.rules.game.duration_word
        rest_of_turn = report.turns * report.rounds_per_turn - report.rounds
        grave, slight = list[str](), list[str]()
        for who, part in self._fought.items():
            one = self._party.roster[who]
            for effect in one.effects:
                left = effect.rounds - (part.turn_to_come and not effect.mid_turn)
                ends = effect.rounds and left <= rest_of_turn
                if effect.each_round and (rounds := left if ends else rest_of_turn):
                    harm = f"{effect.each_round} from {effect.name}"
                    grave.append(f"{one.name} will take {harm} a {word}, for {plural(rounds, word)}.")
                if ends and effect.then not in ("", "active"):
                    when = f"in {plural(effect.rounds, word)}, when {effect.name} runs out"
                    grave.insert(0, f"{one.name} will be {effect.then} {when}.")
                elif ends:
                    slight.append(f"{one.name}'s {effect.name}")
        return grave, slight

    def is_dangerous(self) -> bool:
        return bool(self._rest_of_the_turn()[0])

    def warnings(self) -> list[str]:
        grave, slight = self._rest_of_the_turn()
        return [*grave, f"Running out before the turn ends: {listed(slight)}."] if slight else grave

    def notes(self) -> list[str]:
        assert self._party.campaign
        ours, side = {part.after.id for part in self._fought.values()}, fold(self._party.campaign.side)
        allies = (one for one in self._final.combatants.values() if fold(one.true_side) == side)
        strangers = [one.name for one in allies if one.id not in ours and SUMMONED not in one.counters]
        return [f"Not members, so they stay behind: {listed(strangers)}."] if strangers else []

    def hoards(self) -> dict[str, str]:
        """The treasure that the book gives the beaten foes, with whose it is."""
        foes = self._final.combatants.values() if self.report.result == "won" else ()
        return {
            one.sheet[field]: f"{one.kind}, {where}"
            for field, where in (("carries", "carried"), ("hoard", "in a lair"))
            for one in foes
            if field in one.sheet and not self.rules.is_players(one.true_side)
        }

    def found(self) -> str:
        texts = (*self.report.found, *(self.report.room.gear if self.report.room else ()))
        return things_text(self.rules, things_in(self.rules, texts))
