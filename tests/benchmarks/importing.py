"""Ten times the text takes at most twelve times as long: python -m tests.benchmarks.importing"""

from contextlib import suppress

from affray.rules.errors import AffrayError
from affray.rules.model.rulebook import Rulebook
from affray.rules.registry import game_named
from affray.saves.readers.importer import read_text
from tests.benchmarks.timing import compare, scratch_home

STATS = "AC 6; HD 1; hp 4; #AT 2 claws; Dmg 1-6 + poison; ML 8"
TEXTS = {
    "a Markdown table of 2,000 rows / 200": lambda n: (
        "| Name | HD |\n|-|-|\n" + "".join(f"| Beast{i} | 2 |\n" for i in range(200 * n))
    ),
    "200,000 empty lines / 20,000": lambda n: "Beast: AC 6" + "\n" * 20_000 * n + "HD 1",
    "2,000 stat lines / 200": lambda n: "".join(f"Beast{i}: {STATS}\n" for i in range(200 * n)),
    "one line of 2,000 creatures / 200": lambda n: "".join(
        f"Beast{i} ({STATS}) waits. " for i in range(200 * n)
    ),
    "one line of 20,000 asides / 2,000": lambda n: f"Beast: {STATS}" + ", glows (1d6 rounds)" * 2000 * n,
    "one line of 20,000 labels / 2,000": lambda n: f"Beast: {STATS}" + "; Dmg 1d6" * 2000 * n,
    "one line of 200,000 open brackets / 20,000": lambda n: f"Beast: {STATS} " + "(" * 20_000 * n,
    "one line of 200,000 spaces / 20,000": lambda n: "Beast: AC 6;" + " " * 20_000 * n + "HD 1",
}


def reading(text):
    def read():
        with suppress(AffrayError):  # a refusal has to be as quick
            read_text(text, Rulebook(game_named("odnd")), "T")

    return read


def main():
    with scratch_home():
        for label, text in TEXTS.items():
            compare(f"read {label}", reading(text(10)), reading(text(1)), 12)


if __name__ == "__main__":
    main()
