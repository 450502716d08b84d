"""Entries to start a combatant from: each game's built-in ones, and the GM's own entries and parties."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from affray.rules import limits
from affray.rules.combat.entries import entry_fields, overlaid
from affray.rules.combat.traits import names_to_stock
from affray.rules.errors import AffrayError
from affray.rules.model.command import Entry
from affray.rules.model.fields import Field, plain_text, read_all
from affray.rules.model.powers import Power
from affray.rules.model.rulebook import GameData, Rulebook
from affray.rules.text import fold, in_quotes, keyword, suggestion
from affray.saves.content.document import POWER_SECTIONS, TITLE, read_document, read_entries, read_powers
from affray.saves.disk import atomic, folders
from affray.saves.disk.paths import files_in, unused_name, with_home
from affray.saves.disk.read import decode, read_bytes
from affray.saves.disk.write import toml_text

PARTY = Field("party", "flag")
NOTES = Field(
    "notes", "own", reader=lambda raw: tuple(map(plain_text, raw if isinstance(raw, list) else [raw]))
)


class Source(Struct, frozen=True):
    """One thing that `add` can bring in: an entry, or a whole party."""

    name: str
    origin: str
    entries: tuple[Entry, ...]
    party: bool = False
    unlisted: bool = False  # it is there when named, but isn't offered
    path: Path = Path()  # of its file


class _ShippedEntry(Mapping[str, Any]):
    """An entry that comes with Affray. It is read only when it is wanted, so a long bestiary is quick."""

    def __init__(self, game: GameData, raw: Entry) -> None:
        self._game = game
        self._raw = raw

    @cached_property
    def _values(self) -> dict[str, Any]:
        return read_all([field for field in entry_fields(self._game) if field.name in self._raw], self._raw)

    def __getitem__(self, key: str) -> Any:
        if key not in self._raw:
            raise KeyError(key)
        return self._values[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._raw)

    def __len__(self) -> int:
        return len(self._raw)


@cache
def _shipped_sources(game: GameData, name: str) -> list[Source] | None:
    """Read a file that comes with Affray, or return None if it holds more than entries."""
    data = game.data(name)
    if data.keys() != {"title", "ruleset", "combatant"}:
        return None
    return [
        Source(raw["name"], data["title"], (_ShippedEntry(game, raw),), path=game.folder / name)
        for raw in data["combatant"]
    ]


class Library:
    """The built-in entries of one game and the GM's own, read when they are first wanted."""

    def __init__(self, game: GameData) -> None:
        self.game = game
        self.problems: list[str] = []  # a broken file is reported, and the rest still serve

        self._powers: dict[str, Power] = {}
        self._note_folders: list[Path] = []

    @cached_property
    def _own(self) -> list[Source]:
        try:
            own = files_in(folders.library_folder(), "*.toml")
        except OSError as error:
            own = []
            self.problems.append(f"{folders.library_folder()}: it can't be read ({error.strerror}).")
        return [source for path in own for source in self._read(path)]

    @cached_property
    def _by_name(self) -> dict[str, list[Source]]:
        """Under each name, the GM's entries come before the built-in one."""
        listed = (*self._built_in("library.toml"), *self._built_in("stand_ins.toml"))
        unlisted = (replace(source, unlisted=True) for source in self._extras())
        found: dict[str, list[Source]] = {}
        for source in (*self._own, *listed, *unlisted):
            found.setdefault(fold(source.name), []).append(source)
        return found

    def _built_in(self, name: str) -> list[Source]:
        """Read one of the game's own files. Its title is the origin of its entries."""
        text = self.game.text(name)
        if not text:
            return []
        # The GM may have edited their own game's file, or the classes that it needs, so it is checked whole.
        shipped = None if self.game.based_on else _shipped_sources(self.game, name)
        if shipped is None:
            return self._read(self.game.folder / name, text)
        return shipped

    def _extras(self) -> list[Source]:
        """A GM's game takes only those of its base's extras that its own classes can make."""
        problems = list(self.problems)
        extras = self._built_in("extras.toml")
        if self.game.based_on and "extras.toml" not in self.game.own_files:
            self.problems = problems
        return extras

    def powers(self) -> tuple[Power, ...]:
        """Return the powers that the GM's library files define."""
        self._own  # noqa: B018 (reading the files finds them)
        return tuple(self._powers.values())

    def note_folders(self) -> list[Path]:
        """Return the folders of notes that the GM's library files name."""
        self._own  # noqa: B018 (reading the files finds them)
        return list(dict.fromkeys(self._note_folders))

    def stocked(self, rules: Rulebook, entry: Entry) -> Rulebook:
        """Return the rules with a copy of each power that the entry names."""
        names = names_to_stock(entry)
        return rules.stocked(names, self.powers()) if names else rules

    def with_its_powers(self, rules: Rulebook) -> Rulebook:
        """Return the rules with a copy of each of the GM's powers that they lack."""
        return rules.stocked((power.name for power in self.powers()), self.powers())

    def _read(self, path: Path, text: str = "") -> list[Source]:
        problems: list[str] = []
        try:
            text = text or decode(read_bytes(path)).text
            values = read_document(
                text, (TITLE, PARTY, NOTES), ("combatant", *POWER_SECTIONS), problems, self.game
            )
            if values.get("ruleset", self.game.id) == self.game.id:
                self._note_folders += [path.parent / with_home(one) for one in values.get(NOTES.name, ())]
            if values.get("ruleset") == self.game.id:
                before = len(problems)
                powers = read_powers(self.game, values, problems)
                self._powers = {
                    keyword(one.name): one for one in powers if len(problems) == before
                } | self._powers
                entries = read_entries(self.game, values.get("combatant", []), problems)
            else:
                entries = []
                problems = [] if "ruleset" in values or list(values) == [NOTES.name] else problems
        except AffrayError as error:
            values = {}
            entries = []
            problems = [p.removeprefix(f"{path}: ") for p in error.problems]
        self.problems += [f"{path}: {problem}" for problem in problems]
        title = values.get("title", path.stem)
        whole = [entry for _, entry, ok in entries if ok]
        if values.get("party"):
            whole = [{"side": "party", **entry} for entry in whole]
        sources = [Source(entry.get("name") or entry["from"], title, (entry,), path=path) for entry in whole]
        if values.get("party") and whole and len(whole) == len(entries):
            sources.insert(0, Source(title, f"party of {len(whole)}", tuple(whole), party=True))
        return sources

    def reload(self) -> None:
        """Forget what was read, so that the files are read again."""
        vars(self).pop("_by_name", None)
        vars(self).pop("_own", None)
        self.problems = []
        self._powers = {}
        self._note_folders = []

    def sources(self) -> list[Source]:
        """List one source for each name. The GM's own hides a built-in one."""
        return [sources[0] for sources in self._by_name.values()]

    def own_sources(self) -> list[Source]:
        """List those that are in the GM's own files."""
        return self._own

    def _base(self, name: str, used: Sequence[Entry], local: Iterable[Entry]) -> Entry:
        shelved = (source.entries[0] for source in self._by_name.get(fold(name), ()) if not source.party)
        nearby = (entry for entry in local if fold(entry.get("name", "")) == fold(name))
        candidates = [*shelved] or [*nearby]
        # An entry may build on the one of its own name that it hides.
        base = next((one for one in candidates if not any(one is entry for entry in used)), None)
        if base:
            return base
        if candidates and len(used) > 1:
            raise AffrayError(f"from: {in_quotes(name)} leads back to itself in a circle. Remove one from.")
        advice = suggestion(name, (source.name for source in self.sources()))
        raise AffrayError([f"from: {in_quotes(name)} is not in the library. {advice}", *self.problems])

    def resolved(self, entry: Entry, local: Sequence[Entry] = ()) -> dict[str, Any]:
        """Lay an entry over the one that it is `from`, which may be a `local` entry of its file."""
        chain = [entry]
        while "from" in chain[-1]:
            if len(chain) > limits.FROM_CHAIN:
                raise AffrayError(f"from: the chain is over the limit of {limits.FROM_CHAIN} entries.")
            chain.append(self._base(chain[-1]["from"], chain, local))
        result: dict[str, Any] = {}
        for link in reversed(chain):
            result.pop("count", None)
            result = overlaid(self.game, result, link)
        result.pop("from", None)
        return result


def name_note_folder(folder: Path) -> None:
    """Add a file to the GM's library that names a folder of notes."""
    path = folders.library_folder() / f"notes-{folders.file_stem(folder.name)}.toml"
    text = toml_text({NOTES.name: str(folder)})
    if atomic.exists(path) and read_bytes(path) != text.encode():
        path = unused_name(path, "other")
    atomic.make_folder(path.parent)
    atomic.write_atomically(path, [text.encode()])
