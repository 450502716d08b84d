"""Which fight or campaign the players are shown, and following it on disk from another process."""

import os
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from affray.rules.errors import AffrayError
from affray.saves.any_file import read_any
from affray.saves.campaign.finding import FightFinder
from affray.saves.disk import atomic, folders
from affray.saves.disk.paths import is_campaign
from affray.saves.display import WAITING, PlayersDisplay, display_of
from affray.saves.roll_call import is_anyone_waiting, posted_call, roll_call_file
from affray.saves.sessions.salvage import Saved
from affray.saves.sessions.tail import Tail
from affray.saves.settings import Memory, load_memory

UNREADABLE = "The fight can't be read just now. This is how it last stood."


def _read_for_players(path: Path) -> Saved:
    return read_any(path, players=True)[0]


def _campaign_path(fight: Saved) -> Path | None:
    path = Path(os.path.normpath(fight.path.parent.resolve() / fight.heading.campaign))
    return path if fight.heading.campaign and is_campaign(path) else None


def _party_names(saved: Saved) -> set[str]:
    state = saved.history.state
    ours = (one for one in state.combatants.values() if state.rules.is_players(one.true_side))
    return {one.name for one in ours}


class Files:
    """The files that one display is made from. Each is read whole only when it is first wanted."""

    def __init__(self) -> None:
        self._tails: dict[Path, Tail] = {}
        self._earlier: dict[Path, Tail] = {}

    def begin_again(self) -> None:
        """A file that the next display has no need of is forgotten."""
        self._earlier, self._tails = self._tails, {}

    def have_changed(self) -> bool:
        return any(tail.has_changed() for tail in self._tails.values())

    def read(self, path: Path) -> Saved:
        if path not in self._tails:
            self._tails[path] = self._earlier.get(path) or Tail(path, _read_for_players)
        return self._tails[path].read()

    def latest(self) -> list[Saved]:
        return [tail.saved for tail in self._tails.values() if tail.saved]

    def fight_or_campaign(self, saved: Saved) -> Saved:
        """A campaign gives way to its present fight, once that has started."""
        campaign = saved.history.state.campaign
        if not (campaign and campaign.present):
            return saved
        if (path := FightFinder(saved.path).find(campaign.present)) is None:
            with suppress(AffrayError):  # so that its return is noticed
                self.read(saved.path.parent / campaign.present.session)
            return saved
        fight = self.read(path)
        return fight if fight.history.state.round else saved

    def on_show(self, saved: Saved, memory: Memory) -> Saved:
        """For what the GM has open. While a fight is being prepared, the party's campaign stays on show."""
        state = saved.history.state
        if state.campaign or state.round:
            return self.fight_or_campaign(saved)
        own = _campaign_path(saved)
        if path := own or (memory.campaign and Path(memory.campaign.path)):
            with suppress(AffrayError):
                campaign = self.read(path)
                if own or _party_names(saved) <= _party_names(campaign):
                    return self.fight_or_campaign(campaign)
        return saved


class Follower:
    """Of one file, or with none of whichever fight or campaign the GM last played."""

    def __init__(self, path: Path | None) -> None:
        self._asked = path
        self._files = Files()
        self._memory = Memory()
        self._memory_seen: object = ()
        self._call_seen: object = ()
        self.display, self.notice = WAITING, ""
        if path:
            self._files.read(path)  # a bad file is refused now
        self.poll()

    def _display(self, path: Path) -> PlayersDisplay:
        self._files.begin_again()
        opened = self._files.read(path)
        if self._asked:
            shown = self._files.fight_or_campaign(opened)
        elif campaign := _campaign_path(opened):  # it knows whether this fight is still the present one
            shown = self._files.fight_or_campaign(self._files.read(campaign))
        else:
            shown = self._files.on_show(opened, self._memory)
        display = display_of(shown.heading.title, shown.history)
        return replace(display, roll=posted_call(self._files.latest()))

    def poll(self) -> bool:
        """Whether anything may have changed."""
        changed = self._files.have_changed()
        if not self._asked and (seen := atomic.signature(folders.memory_file())) != self._memory_seen:
            self._memory_seen, self._memory, changed = seen, load_memory(), True
        if (seen := atomic.signature(roll_call_file())) != self._call_seen:
            self._call_seen, changed = seen, True
        if self.display.roll and not is_anyone_waiting():
            self.display, changed = replace(self.display, roll=None), True
        if not (changed and (path := self._asked or self._memory.showing)):
            return False
        try:
            self.display, self.notice = self._display(Path(path)), ""
        except AffrayError:  # its message might hold secrets
            self.notice = UNREADABLE
        return True
