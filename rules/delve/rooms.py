"""What a room holds: meeting its monsters, telling the guesses, and keeping the GM's answer."""

from collections.abc import Iterable

from msgspec.structs import replace

from affray.rules.combat.scene import Scene
from affray.rules.delve import meetings
from affray.rules.model import kinds
from affray.rules.model.dungeon.meetings import Answer, Meeting
from affray.rules.model.dungeon.places import Group, Room
from affray.rules.party.hooks import campaign_of
from affray.rules.text import listed


def note_as_read(scene: Scene, room: Room) -> None:
    """Remember what tells this room from others, and its treasure, in case the key changes or goes."""
    if room.fingerprint:
        meetings.remember(
            scene,
            room.number,
            entered=campaign_of(scene).entered_room(room.number) is not None,
            title=room.title,
            fingerprint=room.fingerprint,
            treasure=room.treasure,
            gear=room.gear,
        )


def _kinds_answered(answer: Answer | None, room: Room) -> list[str]:
    """The kinds of contents for which the GM has put something in place of the reading."""
    if answer is None or answer.fingerprint != room.fingerprint:
        return []
    given = {"monsters": answer.monsters, "treasure": answer.treasure, "thing": answer.gear}
    return [kind for kind, value in given.items() if value is not None]


def tell_guesses(scene: Scene, room: Room) -> None:
    """Log what is only guessed of the room, unless the GM has settled it."""
    campaign = campaign_of(scene)
    memory = campaign.known_rooms[room.number]
    guesses = [one for one in room.proposals if one.kind not in _kinds_answered(memory.answer, room)]
    if not guesses or memory.is_spent or campaign.is_settled(room):
        return
    told = []
    for label, ticked in (("Counted", True), ("Not counted", False)):
        lines = [one.line for one in guesses if one.ticked == ticked]
        if lines:
            told.append(f"{label}: {listed(lines)}.")
    scene.emit(kinds.GUESSED, words=(" ".join(told),))


def meet_the_keyed(scene: Scene, room: Room, count_is_typed: bool) -> None:
    """Make the room's own monsters the meeting."""
    as_keyed = all(group.count.isdigit() for group in room.monsters) and not count_is_typed
    bands = meetings.counted(scene, room.monsters)
    meetings.set_meeting(scene, Meeting(bands, room=room.number, as_keyed=as_keyed))


def record_answer(scene: Scene, number: str, **changes: object) -> None:
    """Change the GM's answer for a room. One that was given for another text is begun afresh."""
    memory = campaign_of(scene).known_rooms[number]
    answer = memory.answer or Answer(memory.fingerprint)
    if answer.fingerprint != memory.fingerprint:
        answer = Answer(memory.fingerprint, depth=answer.depth)
    meetings.remember(scene, number, answer=replace(answer, **changes))


def keep_in_their_room(scene: Scene, meeting: Meeting) -> None:
    """Make the monsters that the GM typed for a room's meeting the room's own."""
    groups = [replace(band.figures, count=str(band.count)) for band in meeting.monsters if band.figures]
    if meeting.room in campaign_of(scene).known_rooms and len(groups) == len(meeting.monsters):
        record_answer(scene, meeting.room, monsters=tuple(groups))


def accept_guesses(scene: Scene, number: str) -> None:
    """Take the room as it was read, as fighting there or looting it does."""
    memory = campaign_of(scene).known_rooms.get(number)
    if memory and memory.fingerprint:
        record_answer(scene, number, is_confirmed=True)


def replace_monsters(scene: Scene, room: Room, count_is_typed: bool) -> None:
    """Put the room's corrected monsters in place of the others. Any who have fought keep their wounds."""
    campaign = campaign_of(scene)
    memory, meeting = campaign.known_rooms[room.number], campaign.meeting
    is_theirs = meeting is not None and meeting.room == room.number
    earlier = meeting.monsters if meeting and is_theirs else memory.survivors
    if is_theirs:
        scene.campaign = replace(campaign, meeting=None)
    meetings.remember(scene, room.number, survivors=())
    if not room.monsters or memory.ending == "cleared":
        return
    is_here = campaign.room == room.number and (is_theirs or meeting is None)
    if any(band.survivors for band in earlier):
        bands = tuple(
            meetings.with_its_survivors(band, earlier) for band in meetings.counted(scene, room.monsters)
        )
        meetings.remember(scene, room.number, survivors=bands)
        if is_here:
            meetings.set_meeting(scene, Meeting(bands, room=room.number))
    elif is_here:
        meet_the_keyed(scene, room, count_is_typed)
    now = campaign_of(scene)
    if meeting and is_theirs and now.meeting:  # the distance, surprise and reaction stand
        scene.campaign = replace(
            now, meeting=replace(meeting, monsters=now.meeting.monsters, as_keyed=now.meeting.as_keyed)
        )


def group_lines(groups: Iterable[Group]) -> list[str]:
    return [f"{group.count} {group.name}" for group in groups]


def contents_text(room: Room) -> str:
    """Say in a line what the room holds."""
    parts = (listed(group_lines(room.monsters)), room.treasure, listed(room.gear))
    return "; ".join(filter(None, parts)) or "nothing"
