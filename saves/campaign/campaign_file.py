"""The campaign file: an encounter's layout for the party, with the calendar and the chronicle."""

from collections.abc import Iterable
from pathlib import Path
from typing import TypeVar

import msgspec
from msgspec import Struct

from affray.rules import limits
from affray.rules.combat.entries import entry_of
from affray.rules.combat.traits import powers_named
from affray.rules.errors import AffrayError
from affray.rules.model.combatant import Combatant, changed
from affray.rules.model.fields import Field
from affray.rules.model.rulebook import Rulebook
from affray.rules.model.state import State
from affray.saves.disk.write import entry_text, toml_text
from affray.saves.encounters.document import powers_text
from affray.saves.encounters.encounter import entry_table, parse_with, rules_text
from affray.saves.sessions.file_format import format_of

FORMAT = 1


class Deed(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """An entry of the chronicle: a fight, which has a `session`, or a line of `text`."""

    day: int
    text: str = ""
    title: str = ""
    session: str = ""  # by its path from the campaign
    outcome: str = ""
    fallen: str = ""
    outcome_for_players: str = ""
    fallen_for_players: str = ""
    treasure: int = 0
    deaths: tuple[str, ...] = ()
    hidden: tuple[str, ...] = ()  # members whom the players don't know of
    awards: dict[str, int] = {}


class Earlier(Struct, frozen=True, forbid_unknown_fields=True):
    """What `undo` goes back to."""

    what: str
    chronicle: int  # how long it was
    file: str  # all of it but the chronicle


class Campaign(Struct, frozen=True):
    title: str
    party: State
    side: str
    day: int = 1
    treasure: int = 0
    days_rested: int = 0  # since the last fight
    present: str = ""  # the session of a fight that is not yet settled
    present_title: str = ""
    chronicle: tuple[Deed, ...] = ()
    earlier: tuple[Earlier, ...] = ()

    @property
    def members(self) -> list[Combatant]:
        return list(self.party.combatants.values())

    @property
    def fights(self) -> list[Deed]:
        return [deed for deed in self.chronicle if deed.session]


_VALUES = (
    Field("side", "name", default="party"),
    Field("day", "number", default=1, low=1, high=limits.TREASURE),
    Field("treasure", "number", default=0, low=0, high=limits.TREASURE),
    Field("days_rested", "number", default=0, low=0, high=limits.TREASURE),
    Field("present", "text", default=""),
    Field("present_title", "text", default=""),
)
_FIELDS = (
    *_VALUES,
    Field("campaign", "flag"),
    Field("format", "number", low=1),
    Field("chronicle", "section"),
    Field("undo", "section"),
)
Section = TypeVar("Section", Deed, Earlier)


def party_of(rules: Rulebook, members: Iterable[Combatant]) -> State:
    numbered = {number: changed(one, id=number) for number, one in enumerate(members, 1)}
    return State(rules, numbered, order=tuple(numbered))


def _sections(path: Path, name: str, raw: object, kind: type[Section]) -> tuple[Section, ...]:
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
    return tuple(read)


def parse_campaign(path: Path, data: bytes) -> tuple[Campaign, list[str]]:
    """The campaign and any warnings. Raises with all of its problems."""
    if (version := format_of(data) or 0) > FORMAT:
        raise AffrayError(
            f"{path}: it is in format {version}, from a newer Affray; this one reads up to format {FORMAT}. "
            "Upgrade Affray. The file is untouched."
        )
    encounter, values = parse_with(path, data, _FIELDS)
    if not values.get("campaign"):
        raise AffrayError(f"{path}: it is not a campaign. Make one with: affray campaign new")
    given = {field.name: values.get(field.name, field.default) for field in _VALUES}
    party = encounter.start(0)[0]
    campaign = Campaign(
        encounter.title,
        party_of(
            party.rules,
            (changed(one, side=given["side"], hp_dice="", known_as="") for one in party.combatants.values()),
        ),
        chronicle=_sections(path, "chronicle", values.get("chronicle", []), Deed),
        earlier=_sections(path, "undo", values.get("undo", []), Earlier),
        **given,
    )
    return campaign, list(encounter.warnings)


def standing_text(campaign: Campaign) -> str:
    """The file but for its chronicle and what `undo` needs."""
    rules = campaign.party.rules
    head = {"campaign": True, "format": FORMAT, "title": campaign.title, "ruleset": rules.game.id}
    values = {field.name: value for field in _VALUES if (value := getattr(campaign, field.name)) != ""}
    used = {rules.power(name): None for one in campaign.members for name in powers_named(one.sheet)}
    own = {power: None for power in rules.powers.values() if power.origin == "house"}
    entries = (
        {key: value for key, value in entry_of(one).items() if key != "side"} for one in campaign.members
    )
    members = "".join(entry_text("combatant", entry_table(entry)) for entry in entries)
    return toml_text(head | values) + rules_text(rules) + members + powers_text(used | own)


def campaign_text(campaign: Campaign) -> str:
    if len(campaign.chronicle) > limits.CHRONICLE:
        raise AffrayError(
            f"The chronicle is at the limit of {limits.CHRONICLE:,} entries. Begin a new campaign."
        )
    text = "# An Affray campaign. You may edit it; affray check tells you of any slip.\n" + standing_text(
        campaign
    )
    text += "".join(entry_text("chronicle", msgspec.to_builtins(deed)) for deed in campaign.chronicle)
    undo = [entry_text("undo", msgspec.to_builtins(one)) for one in campaign.earlier]
    room = limits.INPUT_BYTES - len(text.encode())
    while undo and sum(len(one.encode()) for one in undo) > room:
        del undo[0]
    if room < 0:
        raise AffrayError(f"The campaign would be over the limit of {limits.INPUT_BYTES // 2**20} MiB.")
    return text + "".join(undo)
