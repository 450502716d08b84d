"""Reading a campaign of format 1 as steps.

That format is laid out like an encounter, with a chronicle and up to ten earlier copies of itself for undo.
The oldest copy is the start, and each later one is a step. The chronicle before that is in steps that change
nothing and can't be undone.
"""

import zlib
from collections.abc import Iterator, Sequence
from itertools import count, pairwise
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from affray.rules import limits
from affray.rules.errors import AffrayError
from affray.rules.model import kinds
from affray.rules.model.combatant import changed
from affray.rules.model.durations import DAY
from affray.rules.model.events import Event
from affray.rules.model.fields import Field
from affray.rules.model.rulebook import Rulebook
from affray.rules.model.state import State
from affray.saves.content.encounter import Encounter, parse_with
from affray.saves.journal.header import Heading
from affray.saves.migrations.campaign_1_faults import mended
from affray.saves.migrations.fight_files import id_by_name
from affray.saves.migrations.old_files import OldFile
from affray.saves.migrations.old_states import FightLink, OldCampaign, OldState
from affray.saves.migrations.old_steps import OldStep


class _Entry(Struct, frozen=True, forbid_unknown_fields=True):
    """Of the chronicle: a fight, which has a `session`, or a line of `text`."""

    day: int
    text: str = ""
    title: str = ""
    session: str = ""
    outcome: str = ""
    fallen: str = ""
    outcome_for_players: str = ""
    fallen_for_players: str = ""
    treasure: int = 0
    deaths: tuple[str, ...] = ()
    hidden: tuple[str, ...] = ()  # members whom the players don't know of
    awards: dict[str, int] = {}


class _Undo(Struct, frozen=True, forbid_unknown_fields=True):
    what: str
    chronicle: int  # how long it was before
    file: str  # all of it before, but for the chronicle


class _Copy(NamedTuple):
    encounter: Encounter
    values: dict[str, Any]
    entries: int  # of the chronicle
    next_step: str = ""


_FIELDS = (
    Field("side", "name", default="party"),
    Field("day", "number", default=1, low=1, high=limits.TREASURE),
    Field("treasure", "number", default=0, low=0, high=limits.TREASURE),
    Field("days_rested", "number", default=0, low=0, high=limits.TREASURE),
    Field("present", "text", default=""),
    Field("present_title", "text", default=""),
    Field("campaign", "flag"),
    Field("format", "number", low=1),
    Field("chronicle", "section", default=[]),
    Field("undo", "section", default=[]),
)
_UNSEEN = (0,)  # marks an event as secret, where there is no id to mark it with
Section = TypeVar("Section", _Entry, _Undo)


def _sections(path: Path, name: str, raw: object, kind: type[Section]) -> list[Section]:
    if not isinstance(raw, list):
        raise AffrayError(f"{path}: {name}: expected sections, each headed [[{name}]].")
    if len(raw) > limits.CHRONICLE:
        raise AffrayError(f"{path}: {name}: {len(raw):,} entries is over the limit of {limits.CHRONICLE:,}.")
    read, problems = [], []
    for number, item in enumerate(raw, 1):
        try:
            read.append(msgspec.convert(item, kind))
        except msgspec.ValidationError as error:
            problems.append(f"{path}: {name} {number}: {str(error).replace('`$.', '`')}.")
    if problems:
        raise AffrayError(problems)
    return read


def _read(path: Path, data: bytes, warnings: list[str]) -> tuple[Encounter, dict[str, Any]]:
    try:
        encounter, values = parse_with(path, data, _FIELDS)
    except AffrayError:
        repaired = mended(path, data, warnings)
        if repaired is None:
            raise
        encounter, values = parse_with(path, repaired, _FIELDS)
    return encounter, {field.name: field.default for field in _FIELDS} | values


def _link(title: str, session: str) -> FightLink:
    return FightLink(id_by_name(Path(session)), title, session)


def _state(copy: _Copy, chronicle: Sequence[_Entry], latest: Rulebook, before: State | None) -> OldState:
    """Members keep their ids from the state `before`. No step changes a table, so all have the `latest`."""
    party, values = copy.encounter.start(0)[0], copy.values
    fights = sum(bool(entry.session) for entry in chronicle[: copy.entries])
    was = before or State(party.rules)
    ids = {one.name: one.id for one in was.combatants.values()}
    new_ids = count(len(was.combatants) + len(was.removed) + 1)
    roster = {}
    for one in party.combatants.values():
        who = ids.get(one.name) or next(new_ids)
        roster[who] = changed(one, id=who, side=values["side"], hp_dice="", known_as="")
    removed = {**was.removed, **{who: one for who, one in was.combatants.items() if who not in roster}}
    present = _link(values["present_title"], values["present"]) if values["present"] else None
    clock = (values["day"] - 1) * DAY
    campaign = OldCampaign(values["side"], clock, values["treasure"], values["days_rested"], fights, present)
    rules = Rulebook(party.rules.game, party.rules.options, latest.tables, party.rules.powers)
    return OldState(State(rules, roster, removed, tuple(roster)), campaign)


def _events(entry: _Entry) -> Iterator[Event]:
    if not entry.session:
        yield Event(
            kinds.CHRONICLED.name,
            numbers=(entry.day,),
            words=(entry.text,),
            unseen=_UNSEEN if entry.hidden else (),
        )
        return
    link = _link(entry.title, entry.session)
    words = (entry.title, entry.outcome, entry.outcome_for_players, "settled", link.id, link.session)
    yield Event(kinds.SETTLED.name, numbers=(entry.day, 0), words=words)
    if entry.fallen:
        yield Event(kinds.FALLEN_FOES.name, words=(entry.fallen, entry.fallen_for_players))
    if entry.treasure:
        yield Event(kinds.TREASURE_FOUND.name, numbers=(entry.treasure,))
    for index, (name, points) in enumerate(entry.awards.items()):
        kind = kinds.AWARD_MORE if index else kinds.AWARD
        yield Event(
            kind.name, numbers=(points,), words=(name,), unseen=_UNSEEN if name in entry.hidden else ()
        )
    for index, name in enumerate(entry.deaths):
        kind = kinds.DIED_MORE if index else kinds.DIED
        yield Event(kind.name, words=(name,), unseen=_UNSEEN if name in entry.hidden else ())


def read_campaign_1(path: Path, data: bytes, warnings: list[str]) -> OldFile:
    """The campaign as steps that have no commands. Raises AffrayError with all of its problems."""
    if len(data) > limits.INPUT_BYTES:
        raise AffrayError(
            f"{path}: {len(data):,} bytes is over the limit of {limits.INPUT_BYTES // 2**20} MiB."
        )
    encounter, values = _read(path, data, warnings)
    chronicle = _sections(path, "chronicle", values["chronicle"], _Entry)
    copies = [_Copy(encounter, values, len(chronicle))]
    for undo in reversed(_sections(path, "undo", values["undo"], _Undo)):
        try:
            copies.insert(0, _Copy(*_read(path, undo.file.encode(), []), undo.chronicle, undo.what))
        except AffrayError:  # undo never could go back past a copy that can't be read
            break
    oldest = state = _state(copies[0], chronicle, encounter.rules, None)
    assert oldest.campaign
    start = oldest._replace(campaign=replace(oldest.campaign, present=None))
    steps = [OldStep("", events=tuple(_events(entry))) for entry in chronicle[: copies[0].entries]]
    if oldest.campaign.present:
        steps.append(OldStep("", result=oldest))
    heading = Heading(encounter.title, zlib.crc32(data), fixed=len(steps))
    for before, after in pairwise(copies):
        events = tuple(
            event for entry in chronicle[before.entries : after.entries] for event in _events(entry)
        )
        done = Event(kinds.UNRECORDED.name, numbers=(after.values["day"],), words=(before.next_step,))
        state = _state(after, chronicle, encounter.rules, state.state)
        steps.append(OldStep("", events=events or (done,), result=state))
    warnings += encounter.warnings
    return OldFile(heading, start, 0, steps, len(steps))
