"""Ending a campaign's fight: the foes leave, the members take their awards, and the turn runs out."""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import NamedTuple

from msgspec.structs import replace

from affray.rules.campaign.aftermath import back_with_the_party
from affray.rules.campaign.clock import at_pace, keep_time_left, pass_nights, pass_rounds
from affray.rules.campaign.outcome import FightOutcome
from affray.rules.combat.scene import DRAINED_HALFWAY, Scene
from affray.rules.combat.traits import check_sheet, is_absent, powers_of, traits_of, uses_from
from affray.rules.combat.upkeep import count_turn
from affray.rules.errors import AffrayError
from affray.rules.model import kinds
from affray.rules.model.combatant import Sheet, changed
from affray.rules.model.dungeon.places import Room
from affray.rules.model.durations import TURN
from affray.rules.model.rulebook import Rulebook
from affray.rules.model.tables import Row
from affray.rules.party.experience import Award, after_drain, awards
from affray.rules.party.hooks import campaign_of, campaign_rules
from affray.rules.party.spoils import give_experience, leave_to_be_shared, take_treasure
from affray.rules.party.treasure import is_coins
from affray.rules.text import keyword, listed, plural
from affray.rules.things.thing import things_in, things_text


class Terms(NamedTuple):
    """What the GM gives a settlement. The figures overrule the fight's own."""

    treasure: str
    gear: tuple[str, ...]  # found besides what the foes carried
    awards: Mapping[int, int]  # as `give_experience` takes them
    hp: Mapping[int, int]


def room_to_loot(outcome: FightOutcome, room: Room | None) -> Room | None:
    """The room, if the party has won it from its own monsters and it still holds something."""
    room = room and outcome.campaign.corrected(room)
    if room is None or outcome.result != "won" or not (room.treasure or room.gear):
        return None
    is_theirs = room.number == outcome.fight.room == outcome.campaign.room
    return room if is_theirs and not outcome.campaign.is_looted(room.number) else None


def rules_after(usual: Rulebook, of_the_fight: Rulebook, sheets: Iterable[Sheet]) -> Rulebook:
    """The campaign's rules, with any of the fight's powers and rows that these sheets can't do without."""
    sheets = list(sheets)
    held = (power for sheet in sheets for power in powers_of(of_the_fight, sheet))
    rules = usual.with_powers(power for power in held if keyword(power.name) not in usual.powers)
    rows: dict[str, dict[str, Row]] = {}
    for field in (field for field in rules.game.fields if field.table):
        theirs = of_the_fight.tables[field.table]
        for sheet in sheets:
            label = theirs.label(str(sheet.get(field.name, "")))
            if label and not rules.tables[field.table].label(label):
                rows.setdefault(field.table, {})[label] = theirs.rows[label]
    return rules.amended({}, rows) if rows else rules


def leave_the_field(scene: Scene, outcome: FightOutcome) -> None:
    """Leave only the party, under the campaign's rules. Effects still count the fight's rounds."""
    party, own_rules, usual = outcome.state.party(), scene.rules, outcome.usual_rules()
    survivors = (one for band in outcome.survivors() for one in band.survivors)
    sheets = [*(one.sheet for one in (*outcome.fighters, *survivors)), {"gear": outcome.found()}]
    scene.rules = rules_after(usual, own_rules, sheets)
    for one in outcome.fighters:
        try:
            check_sheet(scene.rules, one.sheet)
        except AffrayError as error:
            scene.rules = Rulebook(usual.game, own_rules.options, own_rules.tables, scene.rules.powers)
            why = f"the campaign keeps this fight's house rules, which their sheet needs. {error.problems[0]}"
            scene.emit(kinds.WARNING, one.id, words=(why,))
    hit_dice = dict(zip(outcome.fight.members, outcome.fight.hit_dice, strict=True))
    scene.roster = {}
    for one in party:
        halfway = DRAINED_HALFWAY in one.counters
        if one.id in scene.aside:
            one = at_pace(one, usual.rounds_per_turn, own_rules.rounds_per_turn)
        else:
            one = changed(back_with_the_party(one, hit_dice), side=outcome.campaign.side)
            one = changed(one, uses=uses_from(scene.rules, one.sheet, (), one.uses))
        if traits_of(scene.rules, one.sheet).hit_dice.whole < hit_dice[one.id]:
            one = after_drain(scene.rules, one, halfway)
        scene.roster[one.id] = one
    scene.removed, scene.aside, scene.usual_rules = {}, {}, None
    scene.order, scene.usual_order = tuple(scene.roster), ()
    scene.round, scene.turn, scene.counters = 0, 0, {}
    scene.campaign = replace(campaign_of(scene), present=None)


def usual_awards(scene: Scene, outcome: FightOutcome, treasure: int) -> dict[int, Award]:
    """Each member's award by the game's rules. The party must have left the field."""
    earned = outcome.earned()
    shares = [(scene.roster[one.id], earned.get(one.id, Fraction())) for one in outcome.fighters]
    return awards(scene.rules, shares, treasure)


def _rest_of_the_turn(outcome: FightOutcome) -> int:
    """How many of the fight's rounds are left of its last turn."""
    return outcome.turns * outcome.state.rules.rounds_per_turn - outcome.state.round


def _finish_the_turn(scene: Scene, outcome: FightOutcome) -> None:
    campaign = replace(campaign_of(scene), clock=campaign_of(scene).clock + outcome.turns * TURN)
    if outcome.turns:
        words = (plural(outcome.turns, "turn"), campaign.clock_text().lower())
        scene.emit(kinds.TURN_ENDS, numbers=(campaign.day,), words=words)
    for one in outcome.fighters:
        if outcome.has_turn_to_come(one):
            count_turn(scene, one.id)
    for one in map(scene.roster.__getitem__, outcome.state.aside):
        if not is_absent(one):  # the fight's rounds have yet to count for them
            rounds = outcome.state.round
            effects = (replace(e, rounds=max(1, e.rounds - rounds)) if e.rounds else e for e in one.effects)
            scene.change(one.id, effects=tuple(effects))
    pass_rounds(scene, _rest_of_the_turn(outcome))
    keep_time_left(scene, outcome.state.rules.rounds_per_turn, scene.rules.rounds_per_turn)
    scene.campaign = campaign
    pass_nights(scene, campaign.day - outcome.campaign.day)


def settle(scene: Scene, outcome: FightOutcome, terms: Terms) -> None:
    """End the fight: give out its treasure and experience, and play out the rest of its last turn."""
    scene.emit(kinds.SETTLED, numbers=(outcome.campaign.day,), words=outcome.words())
    if any(outcome.fallen()):
        scene.emit(kinds.FALLEN_FOES, words=outcome.fallen())
    for warning in outcome.those_who_will_rise():
        scene.emit(kinds.WILL_RISE, words=(warning,))
    leave_the_field(scene, outcome)
    on_the_fallen = (*outcome.found(), *terms.gear)
    coins = [text for text in on_the_fallen if is_coins(scene.rules, text)]
    things = [text for text in on_the_fallen if text not in coins]
    haul = take_treasure(scene, (terms.treasure, *coins, *outcome.found("purse")))
    for who, hp in terms.hp.items():
        scene.change(who, max_hp=max(hp, scene.roster[who].max_hp))
        if hp != scene.roster[who].hp:
            scene.set_hp(who, hp, fate="down")
    give_experience(scene, usual_awards(scene, outcome, int(haul.worth)), terms.awards)
    if not (terms.awards or campaign_rules(scene.rules).has_experience_rule):
        scene.emit(kinds.NO_AWARD, words=(scene.game.title,))
    dead = [one.id for one in outcome.fighters if scene.roster[one.id].status == "dead"]
    for index, who in enumerate(dead):
        scene.emit(kinds.DIED_MORE if index else kinds.DIED, 0, who, words=(scene.roster[who].name,))
    leave_to_be_shared(scene, (*things, *haul.things))
    campaign = campaign_of(scene)
    scene.campaign = replace(campaign, days_rested=0, fights=campaign.fights + 1)
    _finish_the_turn(scene, outcome)


class Settlement:
    """What settling would do, for the GM to look over first. It changes the working copy that it is given."""

    def __init__(self, scene: Scene, defeated: str, room: Room | None) -> None:
        self.outcome = FightOutcome(scene.state(), defeated)
        self.room = room_to_loot(self.outcome, room)
        leave_the_field(scene, self.outcome)
        self._scene = scene
        self.rules = scene.rules
        self.members = list(scene.roster.values())

    def awards(self, treasure: int) -> Mapping[int, Award]:
        """Each member's award, given that much treasure."""
        return usual_awards(self._scene, self.outcome, treasure)

    def _before_the_turn_ends(self) -> tuple[list[str], list[str]]:
        """What will harm or kill before the fight's last turn is out, and what will only end."""
        rest_of_turn, word = _rest_of_the_turn(self.outcome), self.rules.game.duration_word
        grave, slight = list[str](), list[str]()
        for fighter in self.outcome.fighters:
            one = self._scene.roster[fighter.id]
            for effect in one.effects:
                left = effect.rounds - (self.outcome.has_turn_to_come(fighter) and not effect.mid_turn)
                ends = effect.rounds and left <= rest_of_turn
                rounds = left if ends else rest_of_turn
                if effect.each_round and rounds:
                    harm = f"{effect.each_round} from {effect.name}"
                    grave.append(f"{one.name} will take {harm} a {word}, for {plural(rounds, word)}.")
                if ends and effect.then not in ("", "active"):
                    when = f"in {plural(effect.rounds, word)}, when {effect.name} runs out"
                    grave.insert(0, f"{one.name} will be {effect.then} {when}.")
                elif ends:
                    slight.append(f"{one.name}'s {effect.name}")
        return grave, slight

    def is_dangerous(self) -> bool:
        """Whether an effect will harm or fell a member before the turn is out."""
        return bool(self._before_the_turn_ends()[0])

    def warnings(self) -> list[str]:
        """What effects will do before the turn is out, the gravest first."""
        grave, slight = self._before_the_turn_ends()
        return [*grave, f"Running out before the turn ends: {listed(slight)}."] if slight else grave

    def notes(self) -> list[str]:
        """Tells of foes who will rise again or who earn nothing, and of allies who will stay behind."""
        notes = self.outcome.those_who_will_rise()
        unclaimed = listed((one.name for one in self.outcome.unclaimed()), 3)
        if unclaimed:
            notes.append(f"Only the victor earns for a foe, and no member's blow felled {unclaimed}.")
        strangers = [one.name for one in self.outcome.strangers()]
        if strangers:
            notes.append(f"Not members, so they stay behind: {listed(strangers)}.")
        return notes

    def found(self) -> str:
        """The gear that there will be to share out, in words."""
        texts = (*self.outcome.found(), *(self.room.gear if self.room else ()))
        return things_text(self.rules, things_in(self.rules, texts))
