"""The fights and the campaigns in a folder, each once, by title."""

from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Literal, NamedTuple, get_args

from affray.rules.errors import AffrayError
from affray.rules.model.rulebook import GameData
from affray.rules.text import listed
from affray.saves.disk import atomic
from affray.saves.disk.paths import SESSION_SUFFIX, is_campaign, is_copy, session_beside
from affray.saves.sessions.reading import read_campaign, read_fight

Progress = Literal["prepared", "under way", "won", "lost", "fought"]
_MOST_READ = 200
_MOST_CAMPAIGNS = 20


class Listed(NamedTuple):
    title: str
    progress: Progress
    path: Path
    detail: str


def _listed(path: Path, game: GameData | None) -> Listed | None:
    try:
        saved, _ = read_fight(path, game)
    except AffrayError:
        return None  # a library, house rules, another program's file, or one that `check` will explain
    state = saved.history.state
    if (game and game.id != state.rules.game.id) or not (state.combatants or atomic.exists(saved.path)):
        return None
    foes = Counter(one.kind for one in state.combatants.values() if not state.rules.is_players(one.side))
    return Listed(
        saved.heading.title,
        state.progress(),
        path,
        listed((f"{kind} ×{count}" for kind, count in foes.items()), 4),
    )


def fights_in(places: Iterable[Path], game: GameData | None = None) -> list[Listed]:
    """The fights in those folders, of one game if it is given. The prepared come first."""
    paths: dict[Path, Path] = {}
    for folder in places:
        with suppress(OSError):
            for path in sorted(
                atomic.real_path(folder).glob("*.toml"), key=lambda one: one.name.endswith(SESSION_SUFFIX)
            ):
                if not is_copy(path) and not path.name.startswith("."):
                    paths.setdefault(session_beside(path), path)
    candidates = (_listed(path, game) for _, path in sorted(paths.items())[:_MOST_READ])
    found = filter(None, candidates)
    return sorted(found, key=lambda one: get_args(Progress).index(one.progress))


def campaigns_in(places: Iterable[Path]) -> dict[Path, str]:
    """The title of each campaign in those folders, by its path. The latest to be played is first."""
    paths: set[Path] = set()
    for folder in places:
        with suppress(OSError):
            paths |= {
                path
                for path in atomic.real_path(folder).glob("*.toml")
                if is_campaign(path) and not is_copy(path)
            }
    titles = {}
    for path in sorted(paths, key=lambda one: atomic.signature(one) or (), reverse=True)[:_MOST_CAMPAIGNS]:
        with suppress(AffrayError):
            titles[path] = read_campaign(path)[0].heading.title
    return titles
