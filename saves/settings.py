"""The GM's settings, which Affray only reads, and what it remembers between runs."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Struct

from affray.rules.errors import AffrayError
from affray.rules.model.fields import Field, read_each
from affray.rules.text import printable
from affray.saves.disk import atomic, folders
from affray.saves.disk.read import decode, parse_toml, read_bytes
from affray.saves.disk.write import toml_text

_RECENT_FIGHTS = 12
_RECENT_CAMPAIGNS = 5
_RECENT_COMMANDS = 200


class Settings(Struct):
    """What the GM's settings file says, and its problems."""

    keys: dict[str, str] = {}  # an action's id, and its key
    problems: list[str] = []
    page_host: str = ""
    page_port: int | None = None


_FIELDS = (
    Field("keys", "section"),
    Field("page_host", "name"),
    Field("page_port", "number", low=0, high=65_535),
)


def load_settings() -> Settings:
    """Read what can be read of the settings. A mistake is reported, and never stops a fight."""
    path = folders.settings_file()
    settings = Settings()
    if not atomic.exists(path):
        return settings
    problems: list[str] = []
    try:
        values = read_each(_FIELDS, parse_toml(decode(read_bytes(path)).text), problems)
        settings.page_host = values.get("page_host", "")
        settings.page_port = values.get("page_port")
        keys = values.get("keys", {})
        for action, key in keys.items() if isinstance(keys, dict) else [("keys", None)]:
            if isinstance(key, str):
                settings.keys[action] = key
            else:
                problems.append(f'{action}: under [keys], write each like: attack = "A"')
    except AffrayError as error:
        problems += error.problems
    settings.problems = [printable(f"{path.name}: {problem}") for problem in problems]
    return settings


class Recent(Struct):
    """A fight or a campaign that was played lately."""

    path: str
    title: str
    summary: str


class PageAddress(Struct):
    host: str  # empty for the likeliest
    port: Annotated[int, msgspec.Meta(ge=0, le=65_535)]


class Memory(Struct, omit_defaults=True):
    """What Affray remembers between runs."""

    theme: str = ""
    fights: list[Recent] = []  # the latest first
    commands: list[str] = []  # the latest last
    campaign: Recent | None = None  # the latest
    earlier_campaigns: list[Recent] = []  # the later first
    showing: str = ""  # the fight or campaign that the GM last had on screen, or played from the shell
    resume_sharing: PageAddress | None = None  # if the GM has asked for that

    def note_campaign(self, path: Path, title: str, summary: str) -> None:
        """Remember a campaign as the latest, and as the one to show the players."""
        place = str(path.absolute())
        if printable(place) == place:
            others = [one for one in self.campaigns() if one.path != place]
            self.earlier_campaigns = others[: _RECENT_CAMPAIGNS - 1]
            self.campaign = Recent(place, title, summary)
            self.showing = place

    def campaigns(self) -> list[Recent]:
        """List the recent campaigns, the latest first."""
        return [*filter(None, [self.campaign]), *self.earlier_campaigns]

    def note_fight(self, path: Path, title: str, summary: str) -> None:
        """Remember a fight as the latest, and as the one to show the players."""
        place = str(path.absolute())
        if printable(place) == place:
            others = [fight for fight in self.fights if fight.path != place]
            self.fights = [Recent(place, title, summary), *others][:_RECENT_FIGHTS]
            self.showing = place

    def note_command(self, line: str) -> None:
        """Add a line to the history of the `:` line."""
        if len(line) < 1_000:
            self.commands = [*(one for one in self.commands if one != line), line][-_RECENT_COMMANDS:]

    def save(self) -> None:
        """Write the memory to disk. A failure is ignored."""
        with suppress(AffrayError):  # a convenience: the fight's own banner tells of a full disk
            atomic.make_folder(folders.memory_file().parent)
            atomic.write_atomically(
                folders.memory_file(), [toml_text(msgspec.to_builtins(self)).encode()], False
            )


def note_playing(path: Path) -> None:
    """Remember the file that the shell is playing, for `affray watch` to follow."""
    memory = load_memory()
    place = str(path.absolute())
    if memory.showing != place and printable(place) == place:
        memory.showing = place
        memory.save()


def load_memory() -> Memory:
    """Read the memory, or return an empty one if it can't be read."""
    try:
        return msgspec.convert(parse_toml(read_bytes(folders.memory_file()).decode()), Memory)
    except (AffrayError, UnicodeDecodeError, msgspec.ValidationError):
        return Memory()
