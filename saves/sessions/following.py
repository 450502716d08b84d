"""Which fight or campaign the players are shown, and following it on disk from another process."""

from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from affray.rules.errors import AffrayError
from affray.rules.history.display import WAITING, PlayersDisplay, display_of
from affray.saves.disk import atomic, folders
from affray.saves.journal.saved import Saved
from affray.saves.journal.tail import Tail
from affray.saves.sessions.reading import read_any
from affray.saves.sessions.roll_call import is_anyone_waiting, posted_call, roll_call_file
from affray.saves.settings import Memory, load_memory

UNREADABLE = "The fight can't be read just now. This is how it last stood."


def _read_for_players(path: Path) -> Saved:
    return read_any(path, players=True)[0]


def _party_names(saved: Saved) -> set[str]:
    state = saved.history.state
    return {one.name for one in state.combatants.values() if state.rules.is_players(one.true_side)}


class Files:
    """The files that one display is made from. Each is read whole only when it is first wanted."""

    def __init__(self) -> None:
        self._tails: dict[Path, Tail] = {}
        self._earlier: dict[Path, Tail] = {}

    def begin_again(self) -> None:
        """Start on a new display. A file that it doesn't read is forgotten."""
        self._earlier, self._tails = self._tails, {}

    def have_changed(self) -> bool:
        return any(tail.has_changed() for tail in self._tails.values())

    def read(self, path: Path) -> Saved:
        if path not in self._tails:
            self._tails[path] = self._earlier.get(path) or Tail(path, _read_for_players)
        return self._tails[path].read()

    def on_show(self, saved: Saved, memory: Memory) -> Saved:
        """What to show when the GM has `saved` open. While a fight is being prepared, the campaign."""
        state = saved.history.state
        if memory.campaign and not (state.campaign or state.round):
            with suppress(AffrayError):
                campaign = self.read(Path(memory.campaign.path))
                if _party_names(saved) <= _party_names(campaign):
                    return campaign
        return saved


class Follower:
    """Follows one file, or with no path whichever fight or campaign the GM last played."""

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
        shown = opened if self._asked else self._files.on_show(opened, self._memory)
        return replace(display_of(shown.heading.title, shown.history), roll=posted_call(shown))

    def poll(self) -> bool:
        """Bring the display up to date. Returns whether it may have changed."""
        changed = self._files.have_changed()
        if not self._asked:
            memory_now = atomic.signature(folders.memory_file())
            if memory_now != self._memory_seen:
                self._memory_seen, self._memory, changed = memory_now, load_memory(), True
        call_now = atomic.signature(roll_call_file())
        if call_now != self._call_seen:
            self._call_seen, changed = call_now, True
        if self.display.roll and not is_anyone_waiting():
            self.display, changed = replace(self.display, roll=None), True
        path = self._asked or self._memory.showing
        if not (changed and path):
            return False
        try:
            self.display, self.notice = self._display(Path(path)), ""
        except AffrayError:  # its message might hold secrets
            self.notice = UNREADABLE
        return True
