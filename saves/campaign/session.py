"""A campaign in play: a session like a fight's, which also begins fights and reads them to settle them."""

import re
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from msgspec.structs import replace

from affray.rules.campaign.treasure import Haul, counted, parse_treasure
from affray.rules.combat.traits import is_absent
from affray.rules.dice.sources import Roll
from affray.rules.engine import check_time, fight_from
from affray.rules.errors import AffrayError, WrongTime
from affray.rules.model import kinds
from affray.rules.model.campaign import Campaign, FightLink, FightReport
from affray.rules.model.combatant import Combatant
from affray.rules.model.command import Command, Entry
from affray.rules.model.dungeon.meetings import Meeting, fight_title
from affray.rules.model.events import Event
from affray.rules.model.state import State
from affray.rules.syntax.builder import line_of
from affray.rules.syntax.parser import CORRECTIONS, clean_line, parse_command
from affray.rules.text import keyword, listed
from affray.rules.verbs.campaign import DEFEATED, FIGHT, NOTHING_TO_SETTLE, SETTLE
from affray.saves.campaign.carry import FromCampaign, bring, joined
from affray.saves.campaign.chronicle import settled_fights
from affray.saves.campaign.dungeon import Dungeon, without_text
from affray.saves.campaign.finding import FightFinder, checksum_of_steps, new_id
from affray.saves.campaign.report import Settlement, report_of
from affray.saves.disk.paths import fights_folder_of, relative_to, with_home
from affray.saves.encounters.encounter import Encounter, encounter_text
from affray.saves.sessions.correction import Correction
from affray.saves.sessions.opening import new_encounter, session_path
from affray.saves.sessions.salvage import Saved, read_session
from affray.saves.sessions.session import Session


class CampaignSession(Session):
    """A fight's file is always saved before the campaign's step that names it, so a kill loses neither."""

    @property
    def campaign(self) -> Campaign:
        assert self.state.campaign
        return self.state.campaign

    @cached_property
    def dungeon(self) -> Dungeon:
        return Dungeon(self.path.parent, self.library)

    def _adventure_line(self, command: Command) -> str:
        """With the key's path from the campaign's folder, and whether it has only moved."""
        path = with_home(command.text)
        adventure, key = self.dungeon.read(path, self.state.rules), relative_to(self.path.parent, path)
        self.notices += adventure.warnings[:3]
        same = command.args.get("same")
        if same is None and self.campaign.rooms and key not in self.campaign.other_rooms:
            try:
                same = self.dungeon.adventure(self.state).title == adventure.title
            except AffrayError:
                same = self.campaign.rooms.keys() <= {room.number for room in adventure.rooms}
            if same and key != self.campaign.adventure:
                self.notices.append(
                    "It is taken for the same adventure, so its rooms remember what happened."
                )
        return line_of(command.verb, key, args={"same": True} if same else {})

    def _check(self, before: State, after: State) -> None:
        assert before.campaign and after.campaign
        meeting, earlier = after.campaign.meeting, before.campaign.meeting
        if meeting and not meeting.pursuing and meeting.monsters != (earlier and earlier.monsters):
            self.dungeon.foes(after, meeting)

    def run(
        self, line: str, answers: Sequence[Roll | None] | None = None, entries: Sequence[Entry] = ()
    ) -> tuple[Event, ...]:
        verb, _, rest = clean_line(line).partition(" ")
        if verb.lower() == "adventure":
            return super().run(self._adventure_line(parse_command(line, self.state)))
        if verb.lower() == FIGHT.verb:
            with self.begin_fight(Path(rest.strip().strip('"')) if rest else None) as fight:
                self.notices += fight.notices
            return self.history.events(self.history.position)
        if verb.lower() in CORRECTIONS:
            self._check_between_fights()
        elif verb.lower() == "redo":
            self._check_redo()
        return super().run(line, answers, entries)

    def foresee(self, line: str, answers: Sequence[Roll | None] | None = None) -> Correction:
        self._check_between_fights()
        return super().foresee(line, answers)

    def _check_between_fights(self) -> None:
        check_time(FIGHT, self.campaign)

    def _check_redo(self) -> None:
        history, present = self.history, self.campaign.present
        if present and history.position < len(history):
            settled = (one for one in history.step(history.position + 1).events if one.is_a(kinds.SETTLED))
            then, path = next((one.numbers[1] for one in settled), 0), FightFinder(self.path).find(present)
            if then and path and checksum_of_steps(path) not in (None, then):
                raise AffrayError(f"{present.title} has changed since it was settled. Settle it anew.")

    def path_of(self, link: FightLink) -> Path:
        if path := FightFinder(self.path).find(link):
            return path
        raise AffrayError(
            f"The file of {link.title} is missing: it was {link.session}. "
            "Put it beside the campaign, under any name that ends in .session.toml, or undo the fight."
        )

    def _report(self, state: State, defeated: str = "") -> tuple[FightReport, Saved]:
        if not (state.campaign and (link := state.campaign.present)):
            raise WrongTime(NOTHING_TO_SETTLE)
        fight = read_session(path := self.path_of(link))
        if fight.history.start.rules.game.id != state.rules.game.id:
            raise AffrayError(f"{path} is no longer the fight that the party went into. Undo that fight.")
        if fight.damage and fight.damage not in self.notices:
            self.notices.append(fight.damage)
        report = report_of(state, replace(link, session=relative_to(self.path.parent, path)), fight, defeated)
        meeting, room = state.campaign.meeting, self.dungeon.present_room(state)
        in_its_room = link.of_the_meeting and meeting and room and meeting.room == room.number
        if room and in_its_room and report.result == "won" and not state.campaign.is_looted(room.number):
            report = replace(report, room=without_text(room) if room.treasure or room.gear else None)
        return report, fight

    def settlement(self, defeated: str = "") -> Settlement:
        report, fight = self._report(self.state, defeated)
        return Settlement(self.state, report, fight.history.state, defeated)

    def worth_of(self, treasure: str) -> Haul:
        """What the next step would make of this treasure, with the dice that it would roll."""
        return counted(
            fight_from(self.state, self._dice(None)[0]), parse_treasure(self.state.rules, treasure)
        )

    def treasure_text(self, treasure: str) -> str:
        """Its sum, or why it has none."""
        try:
            worth, working, things = self.worth_of(treasure)
        except AffrayError as error:
            return error.problems[0]
        return (
            f"{worth:,} in all"
            + (f": {working}." if working else ".")
            + (f" Also {listed(things)}." if things else "")
        )

    def _with_tables(self, command: Command, state: State) -> Command:
        problems: list[str] = []
        tables = self.dungeon.tables(state, problems)
        self.notices += [problem for problem in problems if problem not in self._told]
        self._told.update(problems)
        return replace(command, tables=tables)

    def _supplied(self, command: Command, state: State) -> Command:
        if command.verb == SETTLE.verb:
            defeated = next((raw for key, raw in command.args.items() if keyword(key) == DEFEATED), "")
            return replace(command, report=self._report(state, defeated)[0])
        if command.verb in ("depth", "wait", "wander", "table"):
            assert state.campaign
            if command.verb == "wait" and not state.campaign.depth:
                return command
            return self._with_tables(command, state)
        if command.verb == "go":
            if state.campaign and not state.campaign.depth:  # it takes the party into the dungeon
                command = self._with_tables(command, state)
            number = re.sub(r"(?i)^room |\.$", "", command.text)
            return replace(command, room=without_text(self.dungeon.adventure(state).room(number)))
        if command.verb == "loot" and not command.text and state.campaign and state.campaign.room:
            return replace(
                command, room=without_text(self.dungeon.adventure(state).room(state.campaign.room))
            )
        return super()._supplied(command, state)

    @cached_property
    def _told(self) -> set[str]:
        """The problems that the GM has heard of, and should not hear of at every turn."""
        return set()

    def _record_fight(self, fight: Session, of_the_meeting: bool) -> None:
        place = relative_to(self.path.parent, fight.path)
        room = self.campaign.meeting.room if of_the_meeting and self.campaign.meeting else ""
        link = FightLink(fight.heading.id, fight.heading.title, place, of_the_meeting, room)
        command = Command(FIGHT.verb, text=link.title, link=link)
        self._record(self.history.position, f"{FIGHT.verb} {link.title}", command, *self._dice(None))
        self.save()

    def _fighters(self) -> list[Combatant]:
        members = (self.state.combatants[who] for who in self.state.order)
        if not (living := [one for one in members if one.status != "dead" and not is_absent(one)]):
            raise AffrayError("No member of the party is alive and present.")
        return living

    def _meeting(self) -> Meeting:
        if self.campaign.meeting is None:
            raise AffrayError("There is no meeting to fight. Name an encounter, or roll for wanderers.")
        return self.campaign.meeting

    def meeting_as_a_fight(self) -> State:
        """For its odds. Nothing is written."""
        rules, entries = self.dungeon.foes(self.state, self._meeting())
        start, _ = Encounter(self.path, "", rules, tuple(entries), None, {}, ()).start(seed=1)
        return joined(self.state.rules, self._fighters(), start, self._meeting().surprised)

    def _write_meeting(self) -> Path:
        """Its title names only the monsters, because the players see it."""
        meeting = self._meeting()
        rules, entries = self.dungeon.foes(self.state, meeting)
        title = fight_title(entry["kind"] for entry in entries if not entry.get("hidden"))
        text = encounter_text(title, rules.game, entries, rules=rules)
        return new_encounter(title, rules.game, text, fights_folder_of(self.path))

    def begin_fight(self, encounter: Path | None = None) -> Session:
        """The living members go into it, or else into the meeting. Both files are saved."""
        self._check_between_fights()
        members, living = self.state.combatants.values(), self._fighters()
        meeting = None if encounter else self._meeting()
        encounter = encounter or self._write_meeting()
        origin = FromCampaign(
            relative_to(session_path(encounter).parent, self.path),
            new_id(),
            [one.name for one in members if one not in living],
            {fight.link.id for fight in settled_fights(self.history)},
            meeting.surprised if meeting else (),
        )
        fight = bring(self.state.rules, living, encounter, origin)
        try:
            self._record_fight(fight, of_the_meeting=bool(meeting))
        except AffrayError:
            fight.close()
            raise
        return fight

    def adopt(self, fight: Session) -> None:
        """Make a fight that the party is already in the present one, or note that it has moved."""
        heading = replace(fight.heading, campaign=relative_to(fight.path.parent, self.path))
        if present := self.campaign.present:
            self.history.seek(self.history.position - 1)
            heading = replace(heading, id=heading.id or new_id())
        else:
            heading = replace(heading, id=new_id(), carried=())
        fight.change_heading(heading)
        fight.save()
        self._record_fight(fight, of_the_meeting=bool(present and present.of_the_meeting))
