"""Beginning a campaign's fight: the members who can fight stay on the roster, and their foes join it."""

from collections import Counter
from collections.abc import Sequence

from msgspec.structs import replace

from affray.rules.campaign.aftermath import out_of_the_fight, renumbered, rounds_later
from affray.rules.campaign.clock import at_pace, keep_time_left
from affray.rules.campaign.marching import in_formation, in_their_rank
from affray.rules.combat import entries
from affray.rules.combat.scene import Scene
from affray.rules.combat.surprise import catch_unready
from affray.rules.combat.traits import check_sheet, is_alive_and_present, names_to_stock, traits_of
from affray.rules.errors import AffrayError
from affray.rules.model import kinds
from affray.rules.model.aliases import introduced
from affray.rules.model.campaign import PresentFight
from affray.rules.model.combatant import Combatant, changed
from affray.rules.model.command import Command, Prepared
from affray.rules.model.dungeon.meetings import FOES, Band, Meeting, fight_title
from affray.rules.model.dungeon.places import Group
from affray.rules.model.durations import TURN
from affray.rules.model.names import Namer
from affray.rules.model.rulebook import Rulebook
from affray.rules.party.hooks import campaign_of
from affray.rules.text import fold

NO_MEETING = "There is no meeting to fight. Name an encounter, or roll for wanderers."


def present_fight(rules: Rulebook, title: str, began: int, party: Sequence[Combatant]) -> PresentFight:
    """The record of a fight that this party goes into."""
    hit_dice = tuple(traits_of(rules, one.sheet).hit_dice.whole for one in party)
    return PresentFight(title, began, tuple(one.id for one in party), hit_dice)


def survivors_now(band: Band, clock: int, rules: Rulebook) -> list[Combatant]:
    """The band's survivors at that second on the clock, less any whom an effect has felled since."""
    rounds = (clock - band.left_at) * rules.rounds_per_turn // TURN
    later = (rounds_later(one, rounds) for one in band.survivors)
    return [one for one in later if one.status == "active"]


def _join(scene: Scene, newcomers: Sequence[Combatant]) -> None:
    """Put ready-made combatants on the roster."""
    entries.check_room(len(scene.roster), len(newcomers))
    ids = {}
    for one in newcomers:
        ids[one.id] = who = scene.id_for(one.name)
        scene.roster[who] = one  # so that the id is taken
    for one in newcomers:
        scene.roster[ids[one.id]] = renumbered(one, ids)


def _bring_the_meeting(scene: Scene, meeting: Meeting, command: Command) -> None:
    groups = [
        band.figures or group for band, (_, group) in zip(meeting.monsters, command.figures, strict=True)
    ]
    needed = [name for group in groups for name in names_to_stock(group.entry)]
    scene.rules = scene.rules.stocked(needed, command.powers)
    taken = {fold(one.name) for one in scene.everyone()}
    survivors, unfought = list[Combatant](), Counter[str]()
    for band, group in zip(meeting.monsters, groups, strict=True):
        unfought[group.name] += band.count - len(band.survivors)
        for one in survivors_now(band, campaign_of(scene).clock, scene.rules):
            if fold(one.name) in taken:
                (name,) = Namer((*scene.everyone(), *survivors, *band.survivors)).for_newcomers(one.name, 1)
                one = changed(one, name=name)
            taken.add(fold(one.name))
            # Of a survivor with no sheet, only the wounds are known.
            survivors.append(changed(one, sheet=one.sheet or entries.sheet_of(scene.game, group.entry)))
    _join(scene, survivors)
    entries.check_room(len(scene.roster), unfought.total())
    namer = Namer(scene.everyone())
    names = {kind: namer.for_newcomers(kind, count) for kind, count in unfought.items() if count}
    for band, group in zip(meeting.monsters, groups, strict=True):
        for index in range(len(band.survivors), band.count):
            entries.enlist(scene, _entry(group, index), [names[group.name].pop(0)], {})


def _entry(group: Group, index: int) -> dict[str, object]:
    """The entry for the group's monster at that index."""
    entry = {**in_their_rank(group), "name": group.name, "kind": group.name, "side": FOES}
    if index < len(group.hit_points):
        entry["hp"] = group.hit_points[index]
    return entry


def _bring_the_encounter(scene: Scene, encounter: Prepared) -> None:
    """Take on the encounter's rules and combatants. A member whom it lists too is not brought twice."""
    side, pace = campaign_of(scene).side, scene.rules.rounds_per_turn
    scene.rules = scene.rules.changed_by(encounter.rules)
    keep_time_left(scene, pace, scene.rules.rounds_per_turn)
    for member in scene.roster.values():
        try:
            check_sheet(scene.rules, member.sheet)
        except AffrayError as error:
            raise AffrayError(error.at(f"{member.name} doesn't fit the rules of {encounter.title}")) from None
    members = {fold(one.name) for one in scene.everyone()}
    newcomers = []
    for one in encounter.combatants:
        is_ally = fold(one.side) == fold(side)
        if fold(one.name) not in members:
            newcomers.append(changed(one, side=side) if is_ally else one)
        elif not is_ally:
            raise AffrayError(
                f"{encounter.title} has a {one.name} of its own, on the side {one.side}. Rename one."
            )
    _join(scene, newcomers)


def begin_fight(scene: Scene, command: Command, light: int) -> None:
    """Take the party into a fight with the command's encounter, or else with the meeting."""
    campaign = campaign_of(scene)
    scene.roster = in_formation(scene.state())
    party = [scene.roster[who] for who in scene.order]
    fighters = {one.id: one for one in party if is_alive_and_present(one)}
    if not fighters:
        raise AffrayError("No member of the party is alive and present.")
    present = replace(present_fight(scene.rules, "", command.step, party), light=light)
    scene.roster = {who: out_of_the_fight(one, fighters) for who, one in fighters.items()}
    scene.aside = {one.id: one for one in party if one.id not in fighters}
    scene.removed, scene.usual_rules = {}, scene.rules
    if command.encounter:
        _bring_the_encounter(scene, command.encounter)
        present = replace(present, title=command.encounter.title)
    elif campaign.meeting:
        _bring_the_meeting(scene, campaign.meeting, command)
        foes = [one for one in scene.roster.values() if one.id not in fighters]
        in_sight = [one for one in foes if not one.hidden]
        title = fight_title(one.kind for one in in_sight or foes)
        present = replace(present, title=title, of_the_meeting=True, room=campaign.meeting.room)
        catch_unready(scene, campaign.meeting.surprised)
    else:
        raise AffrayError(NO_MEETING)
    scene.roster, scene.order = introduced(scene.rules, scene.roster), tuple(scene.roster)
    scene.campaign = replace(campaign, present=present)
    scene.emit(kinds.GOES_IN, numbers=(campaign.day,), words=(present.title,))
    for note in command.encounter.notes if command.encounter else ():
        scene.emit(kinds.NOTE, words=(note,))


def step_in(scene: Scene, member: Combatant) -> None:
    """Bring a member who took no part into the fight."""
    assert scene.usual_rules
    sheet = {name: value for name, value in member.sheet.items() if name != "absent"}
    member = at_pace(member, scene.usual_rules.rounds_per_turn, scene.rules.rounds_per_turn)
    scene.aside = {who: one for who, one in scene.aside.items() if who != member.id}
    scene.roster[member.id] = changed(member, sheet=sheet)
