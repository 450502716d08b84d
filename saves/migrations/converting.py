"""The one door: a file of an earlier format goes in, and today's history comes out. Nothing is written."""

import os
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from affray.rules import limits
from affray.rules.errors import AffrayError
from affray.rules.history.history import History
from affray.saves.disk.paths import is_campaign
from affray.saves.disk.read import read_buffer
from affray.saves.journal.header import format_of
from affray.saves.journal.reading import read_intact
from affray.saves.journal.saved import Saved, beyond_recovery, text_of
from affray.saves.migrations.campaign_1 import read_campaign_1
from affray.saves.migrations.campaigns import Splicer
from affray.saves.migrations.fight_files import id_of
from affray.saves.migrations.fights import fight_history
from affray.saves.migrations.old_files import NEWEST_OLD_FORMAT, OldFile, read_old_file


def _is_campaign_1(path: Path, data: bytes) -> bool:
    return is_campaign(path) and (format_of(data) or 1) == 1 and b"\n[start]" not in data


def is_old(path: Path, data: bytes) -> bool:
    """Whether the file is of a format that has to be converted."""
    return _is_campaign_1(path, data) or 0 < (format_of(data) or 0) <= NEWEST_OLD_FORMAT


def _checked(history: History) -> History:
    """Raises ValueError unless its text, read afresh, gives the state that the old file had."""
    if History(history.start, history.start_drawn, text_of(history), history.position).state != history.state:
        raise ValueError("its steps don't lead to the state that it holds")
    return history


def _campaign(path: Path, old: OldFile, warnings: list[str]) -> Saved:
    history, fixed, more = Splicer(path, old).splice()
    heading = replace(old.heading, fixed=fixed)
    return Saved(path, heading, _checked(history), old.damage, warnings=[*warnings, *more], converted=True)


def _present_fight_id(campaign: Path) -> str:
    """The id of the old file that the campaign's present fight came from, if there is one."""
    data = read_buffer(campaign, limits.SESSION_BYTES)
    saved = converted(campaign, bytes(data)) if is_old(campaign, bytes(data)) else read_intact(campaign, data)
    state = saved.history.state if saved else None
    if not (saved and state and state.campaign and state.campaign.present and state.campaign.present.began):
        return ""
    return "".join(saved.history.events(state.campaign.present.began)[0].words[1:2])


def _fight(path: Path, old: OldFile) -> Saved:
    saved = Saved(path, old.heading, _checked(fight_history(old)), old.damage, converted=True)
    campaign = Path(os.path.normpath(path.parent.resolve() / old.campaign))
    if old.campaign and is_campaign(campaign):
        saved.campaign = campaign
        with suppress(AffrayError):
            saved.is_present_fight = _present_fight_id(campaign) == id_of(path)
        saved.warnings.append(
            f"This fight is part of {campaign.name} now. That is the file to play and to correct."
        )
    return saved


def converted(path: Path, data: bytes) -> Saved:
    """The old file as one of today's. Raises AffrayError if none of it can be read."""
    warnings: list[str] = []
    old = read_campaign_1(path, data, warnings) if _is_campaign_1(path, data) else read_old_file(path, data)
    try:
        return _campaign(path, old, warnings) if old.start.campaign else _fight(path, old)
    except (KeyError, TypeError, ValueError) as error:  # its header is not the one that its steps began from
        raise beyond_recovery(path, error) from None
