"""A folder of notes costs nothing until its tables are listed: python -m tests.benchmarks.tables"""

import shutil
from statistics import median

from affray.saves.content.library import name_note_folder
from affray.saves.disk import folders
from affray.saves.readers.note_folder import NoteFolder
from tests.benchmarks.screen import BASELINE, after_a_pause, start_time
from tests.benchmarks.timing import RUNS, compare, row, scratch_home
from tests.terminal import AFFRAY

PROSE = "The road bends by the old mill, where the miller keeps geese and a grudge.\n\n" * 10


def write_vault(folder, notes):
    """Every note has ten paragraphs, and one in five has a table of 20 rows too."""
    vault = folder / f"vault-{notes}"
    for number in range(notes):
        rows = "".join(f"| {roll} | Sight {roll} of place {number} |\n" for roll in range(1, 21))
        table = f"## Sights {number}\n\n| d20 | Sight |\n|-|-|\n{rows}" if number % 5 == 0 else ""
        path = vault / f"region {number // 50}" / f"Place {number}.md"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"# Place {number}\n\n{PROSE}{table}", encoding="utf-8")
    return vault


def first_listing(vault, notes):
    def list_them():
        shutil.rmtree(folders.conversions_folder(), ignore_errors=True)
        assert len(NoteFolder(vault).table_names([])) == notes // 5

    return list_them


def medians(pairs):
    return (median(column) * 1000 for column in zip(*pairs, strict=True))


def launch(vault):
    shutil.rmtree(folders.library_folder(), ignore_errors=True)
    if vault:
        name_note_folder(vault)
    return start_time(b"Brandur", AFFRAY, "demo", "odnd")


def main():
    with scratch_home() as folder:
        vault = write_vault(folder, 500)
        few, many = first_listing(vault, 500), first_listing(write_vault(folder, 5_000), 5_000)
        row(
            "launch with 500 notes / with none",
            *medians([(launch(vault), launch(None)) for _ in range(RUNS)]),
            1.05,
        )
        pairs = [(after_a_pause(few), start_time(b"Row 5", *BASELINE)) for _ in range(RUNS)]
        row("first list the tables of 500 notes / baseline start", *medians(pairs), 1)
        compare("first list the tables of 5,000 notes / 500", many, few, 12)


if __name__ == "__main__":
    main()
