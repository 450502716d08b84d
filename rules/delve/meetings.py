"""Meetings: who and how many, how far, surprise and reaction, and how each one ends."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from affray.rules import limits
from affray.rules.campaign.clock import pass_seconds
from affray.rules.combat.scene import Scene
from affray.rules.combat.surprise import roll_surprise, stealth_of
from affray.rules.combat.traits import is_absent, is_alive_and_present
from affray.rules.delve.tables import games_wanderers, own_wanderers, roll_for_monsters
from affray.rules.delve.terrain import is_for_outdoors, terrains_of
from affray.rules.dice.notation import parse_dice, parse_multiplied, span
from affray.rules.errors import AffrayError
from affray.rules.model import kinds
from affray.rules.model.campaign import FirstSight
from affray.rules.model.combatant import LIGHTS, Combatant, is_animal
from affray.rules.model.dungeon.meetings import FOES, Band, Ending, Meeting, RoomMemory
from affray.rules.model.dungeon.places import Group
from affray.rules.model.durations import TURN
from affray.rules.model.events import Term, total
from affray.rules.model.rulebook import Rulebook
from affray.rules.party.hooks import campaign_of, campaign_rules
from affray.rules.party.load import on_their_feet
from affray.rules.text import fold, listed, names_meant

REACTION = "reaction"  # a roll that a meeting makes only if its dice are typed
_FEET = 10  # to each point of the roll for distance
_FEET_OUTDOORS = 30


def meeting_text(meeting: Meeting) -> str:
    """Describe a meeting in a line: who, how far, who is surprised, and their reaction."""
    if meeting.distance:
        distance = f"{meeting.distance:,} feet away"
    else:
        distance = ""
    if meeting.surprised:
        surprise = f"{listed(meeting.surprised)} surprised"
    else:
        surprise = ""
    return "; ".join(filter(None, (str(meeting), distance, surprise, meeting.reaction)))


def present_meeting(scene: Scene) -> Meeting:
    """Return the present meeting. Raises AffrayError if there is none."""
    meeting = campaign_of(scene).meeting
    if meeting is None:
        raise AffrayError("There is no meeting just now.")
    return meeting


def _first_sight(scene: Scene, band: Band) -> FirstSight:
    """Take it from the band's own figures, or the GM's monster of its name, or else the bestiary's."""
    if band.figures:
        return FirstSight.of(band.figures.entry)
    own = campaign_of(scene).first_sights
    for name in (fold(band.name), *sorted(names_meant(band.name))):
        if name in own:
            return own[name]
    return FirstSight.of(scene.game.built_in_creature(band.name))


def set_meeting(scene: Scene, meeting: Meeting) -> None:
    """Make this the present meeting, and log it with whatever the GM must rule on for its monsters."""
    count = sum(band.count for band in meeting.monsters)
    if count + len(scene.roster) > limits.COMBATANTS:
        raise AffrayError(f"{count:,} monsters and the party are over the limit of {limits.COMBATANTS:,}.")
    before = campaign_of(scene).meeting
    scene.campaign = replace(campaign_of(scene), meeting=meeting)
    scene.emit(kinds.MEETING, words=(meeting_text(meeting),))
    told = {band.name for band in before.monsters} if before else set()
    for band in meeting.monsters:
        notes = _first_sight(scene, band).notes
        if notes and band.name not in told:
            told.add(band.name)
            scene.emit(kinds.MONSTER_NOTE, words=(band.name, notes))


def _typed_outright(scene: Scene, name: str) -> int:
    """Take the next figure that the GM typed under that name, or return 0."""
    waiting = scene.typed.get(name)
    if not waiting:
        return 0
    figure = int(waiting.popleft())
    if figure < 1:
        raise AffrayError(f"{name}: {figure} is out of range. Use at least 1.")
    return figure


def counted(scene: Scene, groups: Sequence[Group], doubled: bool = False) -> tuple[Band, ...]:
    """Roll how many there are of each group. A count that the GM typed is used as it is."""
    if len(groups) == 1:
        faces = scene.typed.get("count", ())
        if len(faces) > 1:
            raise AffrayError(f"count: give the one number, and not {listed(faces)}.")
    bands = []
    for group in groups:
        count = _typed_outright(scene, "count")
        if not count:
            dice, times = parse_multiplied(group.count)
            terms = scene.gm_throws("number", dice, f"how many {group.name}", each=True)
            count = max(1, total(terms)) * times * (2 if doubled else 1)
            more = (f", times {times}" if times > 1 else "") + (
                ", doubled for a large party" if doubled else ""
            )
            if dice.pool or more:
                scene.emit(kinds.NUMBER_MET, sums=(terms,), words=(group.name, more))
        bands.append(Band(group.name, count, figures=group if group.entry else None))
    return tuple(bands)


def with_its_survivors(band: Band, earlier: Sequence[Band]) -> Band:
    """The band, with the survivors and any figures of the earlier band of its name."""
    alike = [one for one in earlier if fold(one.name) in names_meant(band.name)] or [band]
    same = next((one for one in alike if one.count == band.count), alike[0])
    survivors = same.survivors[: band.count]
    return replace(band, survivors=survivors, left_at=same.left_at, figures=band.figures or same.figures)


def surprised_sides(scene: Scene, bands: Sequence[Band]) -> tuple[str, ...]:
    """Roll for surprise, in a game that has it, and return the surprised sides."""
    if not scene.game.low_roll_surprises:
        return ()
    campaign = campaign_of(scene)
    present = [one for one in scene.roster.values() if not is_absent(one)]
    theirs = (_first_sight(scene, band).surprises for band in bands)
    stealth = {
        campaign.side: stealth_of(one.sheet for one in present if one.status == "active"),
        FOES: stealth_of({} if highest is None else {"surprises": highest} for highest in theirs),
    }
    has_a_light = any(effect.is_a(*LIGHTS) and not effect.secret for one in present for effect in one.effects)
    if has_a_light and campaign.depth and scene.game.light_spoils_surprise:
        scene.emit(kinds.SEEN_COMING)
        stealth[campaign.side] = 0
    return tuple(roll_surprise(scene, dict.fromkeys(stealth, 0), stealth, scene.rules.options["own_dice"]))


def _distance(scene: Scene, surprised: bool) -> int:
    """Roll the distance in feet. A typed figure that the dice could not show is taken as feet."""
    outdoors = bool(campaign_of(scene).outdoors)
    table = scene.rules.tables["distance_outdoors" if outdoors else "distance"]
    feet = _FEET_OUTDOORS if outdoors else _FEET
    dice = parse_dice(str(table.named("surprised" if surprised else "usual")[0]))
    typed = scene.typed.get("distance")
    if typed and len(typed) == 1 and not span(dice.pool)[0] <= int(typed[0]) <= span(dice.pool)[1]:
        figure = _typed_outright(scene, "distance")
        return figure * feet if figure < _FEET else figure
    terms = scene.gm_throws("distance", dice, "in tens of yards" if outdoors else "in tens of feet")
    scene.emit(
        kinds.DISTANCE_OUTDOORS if outdoors else kinds.DISTANCE, sums=(terms,), stand_in=table.stand_in
    )
    return max(1, total(terms)) * feet


def charisma_bonus(rules: Rulebook, one: Combatant) -> int:
    """What their Charisma adds to a reaction."""
    if "charisma" not in one.sheet:
        return 0
    return int(rules.tables["charisma"].at(one.sheet["charisma"])[0])


def speakers(rules: Rulebook, everyone: Iterable[Combatant]) -> list[Combatant]:
    """Those who could speak for the party, the most winning first."""
    able = (one for one in on_their_feet(everyone) if rules.is_players(one.side) and not one.helpless())
    people = (one for one in able if not is_animal(one.sheet))
    return sorted(people, key=lambda one: -charisma_bonus(rules, one))


def roll_reaction(scene: Scene, roll_name: str, mod: int = 0, speaker: int = 0) -> str:
    """Roll on the reaction table, log the result and return it. The party puts its best speaker forward."""
    rules = scene.rules
    table = rules.tables["reaction"]
    speaking = [scene.roster[speaker]] if speaker else speakers(rules, scene.roster.values())[:1]
    charm = [Term(charisma_bonus(rules, one), f"{one.name}'s Charisma") for one in speaking]
    terms = (*scene.gm_throws(roll_name, table.dice), *charm, Term(mod, "mod"))
    (reaction,) = table.at(total(terms))
    stand_in = table.stand_in or (rules.tables["charisma"].stand_in and any(term.value for term in charm))
    scene.emit(kinds.REACTION, sums=(terms,), words=(reaction,), stand_in=stand_in)
    return str(reaction)


def meet_wanderers(scene: Scene, groups: Sequence[Group], doubled: bool = False) -> None:
    """Begin a meeting with these monsters, rolling their number, surprise and distance."""
    let_go(scene)
    bands = counted(scene, groups, doubled)
    surprised = surprised_sides(scene, bands)
    distance = _distance(scene, bool(surprised))
    if scene.typed.get(REACTION):
        reaction = roll_reaction(scene, REACTION)
    else:
        reaction = ""
    set_meeting(scene, Meeting(bands, distance, surprised, reaction))


def wander(scene: Scene) -> bool:
    """Roll for wandering monsters, and return whether there was a table to roll on."""
    campaign = campaign_of(scene)
    depth, terrains = max(1, campaign.depth), terrains_of(scene.rules)
    own = own_wanderers([one for one in campaign.tables if not is_for_outdoors(one.name, terrains)], depth)
    table = own or games_wanderers(scene, depth)
    if table is None:
        return False
    groups = roll_for_monsters(scene, table)
    if groups:
        members = sum(map(is_alive_and_present, scene.roster.values()))
        meet_wanderers(scene, groups, doubled=not own and 0 < scene.rules.options["large_party"] < members)
    return True


def remember(scene: Scene, number: str, **changes: object) -> None:
    """Change what the campaign remembers of a room."""
    campaign = campaign_of(scene)
    memory = replace(campaign.known_rooms.get(number, RoomMemory()), **changes)
    memories = {**campaign.memories, campaign.adventure: {**campaign.known_rooms, number: memory}}
    scene.campaign = replace(campaign, memories=memories)


def let_go(scene: Scene, ending: Ending = "") -> None:
    """End any meeting. With no `ending`, monsters whose reaction was rolled were talked past."""
    meeting = campaign_of(scene).meeting
    if meeting is None:
        return
    scene.campaign = replace(campaign_of(scene), meeting=None)
    if meeting.pursuing:  # the settlement has told how it ended
        return
    ending = ending or ("talked past" if meeting.reaction else "avoided")
    scene.emit(kinds.TALKED_PAST if ending == "talked past" else kinds.AVOIDED, words=(str(meeting),))
    if meeting.room:
        remember(scene, meeting.room, ending=ending, survivors=() if meeting.as_keyed else meeting.monsters)
    if ending == "talked past" and campaign_rules(scene.rules).talk_takes_a_turn:
        scene.emit(kinds.TALK_TAKES_A_TURN)
        pass_seconds(scene, TURN)
        scene.campaign = replace(campaign_of(scene), turns_active=campaign_of(scene).turns_active + 1)
