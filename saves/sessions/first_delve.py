"""The adventure and the ready-made party that come with each game."""

from pathlib import Path

from affray.rules.errors import AffrayError
from affray.rules.model.rulebook import GameData
from affray.rules.model.state import State
from affray.saves.content.encounter import parse_encounter
from affray.saves.content.games.finding import sample_path, sample_text
from affray.saves.disk import atomic, folders


def adventure_title(game: GameData) -> str:
    """Its first line. Reading the whole key would slow the start screen."""
    return sample_text(game, "adventure.md").partition("\n")[0].strip("# ")


def premise_of_first_delve(game: GameData, key: str) -> str:
    """What the party is there for, if this key is the copy of the game's own adventure."""
    try:
        if Path(key).stem != folders.file_stem(adventure_title(game)):
            return ""
    except AffrayError:  # the game has no adventure, or the GM's edit has spoilt it
        return ""
    _, first_paragraph, *_ = (*sample_text(game, "adventure.md").split("\n\n"), "")
    return " ".join(first_paragraph.split())


def copy_of_adventure(game: GameData, folder: Path) -> Path:
    """The GM's own copy, to read and to change. One that is there already is kept."""
    path = folder / f"{folders.file_stem(adventure_title(game))}.md"
    if not atomic.exists(path):
        atomic.write_new(path, sample_text(game, "adventure.md"))
    return path


def ready_made_party(game: GameData) -> State:
    text = sample_text(game, "party.toml")
    return parse_encounter(sample_path(game, "party.toml"), text.encode(), game).start(seed=1)[0]
