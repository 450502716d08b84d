"""A campaign that is open. Each change is one atomic save of one file, so it is made whole or not at all."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Self

from msgspec.structs import replace

from affray.rules import limits
from affray.rules.campaign.experience import advanced
from affray.rules.campaign.rest import come_home, rested
from affray.rules.dice.sources import SeededDice
from affray.rules.engine import apply
from affray.rules.errors import AffrayError
from affray.rules.log.narration import narrate, plain
from affray.rules.model import kinds
from affray.rules.model.combatant import changed
from affray.rules.model.command import Entry
from affray.rules.model.names import Finder
from affray.rules.model.state import State
from affray.rules.syntax.parser import parse_command
from affray.rules.text import listed, plural
from affray.saves.campaign.campaign_file import (
    Campaign,
    Deed,
    Earlier,
    campaign_text,
    parse_campaign,
    party_of,
    standing_text,
)
from affray.saves.campaign.carry import bring, side_of
from affray.saves.campaign.settling import Settlement
from affray.saves.disk import atomic
from affray.saves.disk.paths import SESSION_SUFFIX, relative_to, unused_name
from affray.saves.disk.read import read_bytes
from affray.saves.encounters.library import Library
from affray.saves.encounters.recruiting import supplied
from affray.saves.sessions.opening import fresh_seed, session_path
from affray.saves.sessions.salvage import read_session
from affray.saves.sessions.session import Session

if TYPE_CHECKING:
    from filelock import BaseFileLock

UNDO_DEPTH = 10
BETWEEN_FIGHTS = ("add", "remove", "set", "heal", "damage", "effect", "clear", "power")
_NEWS = {
    kinds.JOINS.name: "joins the party",
    kinds.JOINS_MORE.name: "joins the party",
    kinds.REMOVED.name: "leaves the party",
    kinds.ACTIVE.name: "is back among them",
    kinds.DEAD.name: "dies",
}


def read_campaign(path: Path) -> tuple[Campaign, list[str]]:
    """The campaign and any warnings, taking no lock and writing nothing."""
    campaign, warnings = parse_campaign(path, read_bytes(path))
    links = [(deed.title, deed.session) for deed in campaign.fights]
    links += [(campaign.present_title, campaign.present)] * bool(campaign.present)
    missing = [f"{title} ({link})" for title, link in links if not atomic.exists(path.parent / link)]
    return campaign, warnings + [f"These fights' files are missing: {listed(missing)}."] * bool(missing)


def new_campaign(path: Path, title: str, source: State, side: str, present: Session | None = None) -> None:
    """Given the `present` fight, it is still to be settled."""
    members = [come_home(one) for one in side_of(source, side)]
    campaign = Campaign(title, party_of(source.rules, members), members[0].side)
    if present:
        # Whoever has fallen in it is still to be mourned.
        living = (changed(one, status="down") if one.status == "dead" else one for one in members)
        link = relative_to(path.parent, present.path)
        campaign = replace(
            campaign, party=party_of(source.rules, living), present=link, present_title=present.heading.title
        )
    if path.name.endswith(SESSION_SUFFIX):
        raise AffrayError(f"{path} is a session's name. Choose another.")
    atomic.write_new(path, campaign_text(campaign))


class Keeper:
    """Use it in a `with` block, or call `close`, to let another writer in."""

    def __init__(self, path: Path) -> None:
        read_bytes(path)  # a mistyped name gets its message before any lock file is made
        self.path = path.absolute()
        self._lock: BaseFileLock | None = atomic.take_lock(path)
        try:
            self._signature = atomic.signature(path)
            self.campaign, self.notices = read_campaign(path)
        except BaseException:
            self.close()
            raise
        self.library = Library(self.campaign.party.rules.game)

    def current(self) -> Campaign:
        """With any edit made by hand meanwhile. A file that has gone is written again from memory."""
        if (found := atomic.signature(self.path)) not in (None, self._signature):
            self.campaign, self._signature = read_campaign(self.path)[0], found
        return self.campaign

    def _save(self, campaign: Campaign) -> None:
        atomic.write_atomically(self.path, [campaign_text(campaign).encode()])
        self.campaign, self._signature = campaign, atomic.signature(self.path)

    def _commit(self, campaign: Campaign, what: str, text: str = "", hidden: bool = False) -> None:
        """`text` goes into the chronicle."""
        before = self.campaign
        earlier = (*before.earlier, Earlier(what, len(before.chronicle), standing_text(before)))[-UNDO_DEPTH:]
        told = (Deed(before.day, text, hidden=(what,) * hidden),) * bool(text)
        self._save(replace(campaign, chronicle=campaign.chronicle + told, earlier=earlier))

    def _between_fights(self) -> Campaign:
        if (campaign := self.current()).present:
            raise AffrayError(f"{campaign.present_title} is not settled yet. Settle it first, or undo it.")
        return campaign

    def place_of(self, link: str) -> Path:
        return Path(os.path.normpath(self.path.parent / link))

    def _set_aside(self, session: Path) -> None:
        """A fight in the chronicle keeps its record when its encounter is fought again."""
        chronicle = self.campaign.chronicle
        fought = [
            deed
            for deed in chronicle
            if deed.session and self.place_of(deed.session).resolve() == session.resolve()
        ]
        if fought and atomic.exists(session):
            copy = unused_name(session, "fought")
            atomic.write_atomically(copy, [read_bytes(session, limits.SESSION_BYTES)])
            link = relative_to(self.path.parent, copy)
            relinked = (replace(deed, session=link) if deed in fought else deed for deed in chronicle)
            self._save(replace(self.campaign, chronicle=tuple(relinked)))

    def fight(self, encounter: Path) -> Session:
        campaign, target = self._between_fights(), session_path(encounter)
        if not (living := [one for one in campaign.members if one.status != "dead"]):
            raise AffrayError("No member of the party is alive.")
        self._set_aside(target)
        dead = [one.name for one in campaign.members if one.status == "dead"]
        session = bring(campaign.party.rules, living, encounter, relative_to(target.parent, self.path), dead)
        title = session.heading.title
        try:
            self._commit(
                replace(self.campaign, present=relative_to(self.path.parent, target), present_title=title),
                f"going into {title}",
            )
        except AffrayError:
            session.close()
            raise
        return session

    def settlement(self, session: Session | None = None) -> Settlement:
        """Of the present fight: the open `session`, or else its file."""
        if not (campaign := self.current()).present:
            raise AffrayError(
                "There is no fight to settle: the last one is settled already, or none has begun."
            )
        if session:
            return Settlement(campaign, session.heading.title, session.history)
        saved = read_session(self.place_of(campaign.present))
        self.notices += filter(None, [saved.damage])
        return Settlement(campaign, saved.heading.title, saved.history)

    def settle(
        self,
        settlement: Settlement,
        treasure: int,
        awards: Mapping[int, int] = {},
        hit_points: Mapping[int, int] = {},
    ) -> None:
        if settlement.campaign != self.current():
            raise AffrayError("The campaign has changed meanwhile. Look at the figures again.")
        self._commit(settlement.settled(treasure, awards, hit_points), f"settling {settlement.title}")

    def rest(self, days: int) -> str:
        campaign = self._between_fights()
        rules = campaign.party.rules
        party = party_of(rules, (rested(rules, one, days, campaign.days_rested) for one in campaign.members))
        day, days_rested = (
            min(limits.TREASURE, count + days) for count in (campaign.day, campaign.days_rested)
        )
        self._commit(
            replace(campaign, party=party, day=day, days_rested=days_rested), f"resting {plural(days, 'day')}"
        )
        return f"The party rests {plural(days, 'day')}. It is day {day:,}."

    def advance(self, name: str, max_hp: int | None = None, force: bool = False) -> str:
        campaign = self._between_fights()
        rules, member = campaign.party.rules, Finder(campaign.party).one(name)
        grown, sums = advanced(rules, member, SeededDice(fresh_seed()), max_hp, force)
        party = party_of(rules, (grown if one is member else one for one in campaign.members))
        text = f"{member.name} reaches level {rules.game.level(grown.sheet)}: {sums}."
        self._commit(replace(campaign, party=party), f"{member.name}'s new level", text, member.hidden)
        return text

    def do(self, line: str, entries: Sequence[Entry] = ()) -> list[str]:
        """One of the commands that make sense between fights. Returns what it did."""
        campaign = self._between_fights()
        before = campaign.party
        command = replace(parse_command(line, before), entries=tuple(entries))
        if command.verb not in BETWEEN_FIGHTS:
            raise AffrayError(
                f"{command.verb} is for a fight. Between fights there are {listed(BETWEEN_FIGHTS)}."
            )
        after, events = apply(before, supplied(command, before, self.library), SeededDice(fresh_seed()))
        members = [
            changed(one, side=campaign.side, counters={}, hp_dice="") for one in after.combatants.values()
        ]
        news = [(after.anyone(event.target), _NEWS[event.kind]) for event in events if event.kind in _NEWS]
        text = " ".join(f"{one.name} {told}." for one, told in news)
        party = party_of(after.rules, members)
        self._commit(
            replace(campaign, party=party),
            text.rstrip(".") or "a change to the party",
            text,
            any(one.hidden for one, _ in news),
        )
        return (
            [text]
            if text
            else [
                plain(told)
                for told in narrate((one for one in events if not one.is_a(kinds.MORALE_DUE)), after)
            ]
        )

    def set_treasure(self, treasure: int) -> None:
        self._commit(replace(self.current(), treasure=treasure), "a change to the treasure")

    def undo(self) -> str:
        campaign = self.current()
        if not campaign.earlier:
            raise AffrayError("There is nothing to undo.")
        *earlier, last = campaign.earlier
        before, _ = parse_campaign(self.path, last.file.encode())
        self._save(replace(before, chronicle=campaign.chronicle[: last.chronicle], earlier=tuple(earlier)))
        return f"Undone: {last.what}."

    def close(self) -> None:
        atomic.release_lock(self._lock)
        self._lock = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
