"""A long key is read in less than a start: python -m tests.benchmarks.adventures"""

from statistics import median

from affray.rules.model.rulebook import Rulebook
from affray.rules.registry import game_named
from affray.saves.content.library import Library, _shipped_sources
from affray.saves.readers.keys.adventure import read_adventure
from tests.benchmarks.screen import BASELINE, after_a_pause, start_time
from tests.benchmarks.timing import RUNS, compare, row, scratch_home

ROOMS = (
    "Guardroom. Smoky, 30x30. {count} Guards (AC 6, HD 1-1, hp {hp} each, #AT 1, D 1-6, ML 7) "
    "dice at a table.\nThey have {coins} sp and 22 gp.",
    "Stairs. Empty. Goblin tracks lead down to room {next}, and the air smells of wet ash.",
    "Barracks. {count} orcs and an ogre sit round a stove. "
    "Their chest holds {coins} gp and a potion of healing.",
    "Corridor. A 10' pit opens on 2 in 6, for 1d6 damage. At the bottom lie {coins} cp and a dagger +1.",
    "Crypt. 2 Ghouls (AC 6, HD 2, hp {hp}, 7, #AT 3, D 1-3/1-3/1-3 + paralysis, MV 9, ML 9) feed here.\n"
    "One niche hides 3 gems worth {coins} gp each.",
)


def write_key(folder, rooms):
    """No two rooms are alike, and two in five have a stat line."""
    texts = (
        f"{n}. " + ROOMS[n % len(ROOMS)].format(count=2 + n % 7, hp=1 + n % 11, coins=10 + n, next=n + 1)
        for n in range(1, rooms + 1)
    )
    path = folder / f"key-{rooms}.md"
    path.write_text("# The Long Delve\n\n" + "\n\n".join(texts) + "\n", encoding="utf-8")
    return path


def reading(folder, rooms):
    path, game = write_key(folder, rooms), game_named("odnd")

    def read():
        _shipped_sources.cache_clear()
        assert len(read_adventure(path, Rulebook(game), Library(game)).rooms) == rooms

    return read


def main():
    with scratch_home() as folder:
        short, long = reading(folder, 300), reading(folder, 3_000)
        pairs = [(after_a_pause(short), start_time(b"Row 5", *BASELINE)) for _ in range(RUNS)]
        row(
            "read a key of 300 rooms / baseline start",
            *(median(one) * 1000 for one in zip(*pairs, strict=True)),
            0.5,
        )
        compare("read a key of 3,000 rooms / 300", long, short, 12)


if __name__ == "__main__":
    main()
