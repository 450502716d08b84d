"""The state as formats 1 to 3 held it, and what their steps did to it."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from affray.rules.history.changes import Replayer
from affray.rules.model.campaign import Campaign
from affray.rules.model.combatant import Combatant, Effect, Sheet
from affray.rules.model.dungeon.meetings import FOES, Band, Ending, Meeting, RoomMemory
from affray.rules.model.dungeon.places import Group, Unread
from affray.rules.model.dungeon.roll_tables import Link, RollTable, TableRow
from affray.rules.model.durations import TURN
from affray.rules.model.money import Pile, pooled
from affray.rules.model.powers import read_power
from affray.rules.model.rulebook import Rulebook
from affray.rules.model.state import State
from affray.rules.party.treasure import main_coin
from affray.saves.migrations.old_values import read_open, reader_for

OldChange = tuple[int, str, Any]


class FightLink(Struct, frozen=True):
    """How a campaign knew the file of one of its fights."""

    id: str
    title: str
    session: str  # where it was last seen, from the campaign's folder
    of_the_meeting: bool = False
    room: str = ""


class _Band(Struct, frozen=True):
    name: str
    count: int
    wounds: tuple[tuple[int, ...], ...] = ()  # the points left and the maximum of each who had fought
    helpless: tuple[tuple[str, int], ...] = ()  # for each, the effect and the second when it ends, or 0


class _Meeting(Struct, frozen=True):
    monsters: tuple[_Band, ...]
    distance: int = 0
    surprised: tuple[str, ...] = ()
    reaction: str = ""
    room: str = ""
    as_keyed: bool = False
    pursuing: bool = False


class _Memory(Struct, frozen=True):
    ending: Ending = ""
    looted: bool = False
    survivors: tuple[_Band, ...] = ()


class _Row(Struct, frozen=True):
    low: int
    high: int
    text: str
    monsters: tuple[Group, ...] = ()
    table: str = ""
    unread: tuple[Unread, ...] = ()


class _Table(Struct, frozen=True):
    name: str
    dice: str
    rows: tuple[_Row, ...]
    wandering: bool = False
    depths: tuple[int, ...] = ()
    stand_in: bool = False

    def as_it_is_today(self) -> RollTable:
        rows = tuple(
            TableRow(
                row.low, row.high, row.text, row.monsters, (Link(row.table),) if row.table else (), row.unread
            )
            for row in self.rows
        )
        return RollTable(self.name, self.dice, rows, self.wandering, self.depths, self.stand_in)


class OldCampaign(Struct, frozen=True, forbid_unknown_fields=True):
    side: str
    clock: int = 0
    treasure: int = 0
    days_rested: int = 0
    fights: int = 0
    present: FightLink | None = None
    found: tuple[str, ...] = ()
    depth: int = 0
    turns_active: int = 0
    rests_owed: int = 0
    meeting: _Meeting | None = None
    adventure: str = ""
    room: str = ""
    rooms: Mapping[str, _Memory] = {}
    other_rooms: Mapping[str, Mapping[str, _Memory]] = {}
    tables: tuple[_Table, ...] = ()


class OldState(NamedTuple):
    state: State  # which has no campaign
    campaign: OldCampaign | None


def played(old: OldState, changes: Iterable[OldChange]) -> OldState:
    """The old state after a step's recorded changes."""
    replayer, campaign = Replayer(old.state), old.campaign
    for who, name, value in changes:
        rules = replayer.rules
        if who and name == "removed":
            replayer.play([(who, "place", "removed")])
        elif who:
            kind = Combatant if name == "new" else Combatant.__annotations__[name]
            replayer.play([(who, name, reader_for(kind)(value))])
        elif name == "options":
            replayer.rules = Rulebook(rules.game, reader_for(Sheet)(value), rules.tables, rules.powers)
        elif name == "power":
            replayer.rules = rules.with_powers([read_power(rules.game.saves, read_open(value))])
        elif name == "rows":
            replayer.rules = rules.amended({}, read_open(value))
        elif campaign and name in OldCampaign.__annotations__:
            campaign = replace(campaign, **{name: reader_for(OldCampaign.__annotations__[name])(value)})
        else:
            replayer.play([(0, name, reader_for(State.__annotations__[name])(value))])
    return OldState(replayer.state(), campaign)


def _bands(old: tuple[_Band, ...], rounds_per_turn: int) -> tuple[Band, ...]:
    """Only the wounds of survivors were kept, and what left them helpless. Their key has their sheets."""
    bands, numbered = [], 0
    for band in old:
        survivors = []
        for index, (hp, max_hp) in enumerate(band.wounds):
            effect, ends = band.helpless[index] if index < len(band.helpless) else ("", 0)
            effects = (Effect(effect, -(-ends * rounds_per_turn // TURN)),) if effect else ()
            name = f"{band.name} {index + 1}" if band.count > 1 else band.name
            numbered += 1
            survivors.append(Combatant(numbered, name, FOES, band.name, hp, max_hp, effects=effects))
        bands.append(Band(band.name, band.count, tuple(survivors)))  # their effects count from second 0
    return tuple(bands)


def todays_campaign(old: OldCampaign, rules: Rulebook) -> Campaign:
    """The old campaign as today's, with no fight under way. Treasure had no weight, so it is stashed."""
    rounds_per_turn = rules.rounds_per_turn
    memories = {
        key: {
            number: RoomMemory(one.ending, one.looted, _bands(one.survivors, rounds_per_turn))
            for number, one in rooms.items()
        }
        for key, rooms in {**old.other_rooms, old.adventure: old.rooms}.items()
        if rooms
    }
    meeting = None
    if old.meeting:
        rest = [getattr(old.meeting, name) for name in _Meeting.__struct_fields__[1:]]
        meeting = Meeting(_bands(old.meeting.monsters, rounds_per_turn), *rest)
    renewed = ("present", "meeting", "rooms", "other_rooms", "treasure", "tables")
    same = {name: getattr(old, name) for name in OldCampaign.__struct_fields__ if name not in renewed}
    stashed = pooled([Pile(old.treasure, main_coin(rules))])
    tables = tuple(table.as_it_is_today() for table in old.tables)
    return Campaign(**same, tables=tables, stashed=stashed, meeting=meeting, memories=memories)
