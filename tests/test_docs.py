"""The manual's files load, its commands print what it says, and its tables match the product."""

import os
import re
import runpy
import shlex
import shutil

import pytest

from affray.rules.combat.traits import TRAIT_FIELDS
from affray.rules.model.effects import EFFECT_FIELDS
from affray.rules.model.powers import power_fields
from affray.rules.model.rulebook import Rulebook
from affray.rules.registry import game_named
from affray.rules.text import as_typed
from affray.rules.verbs import COMMON_ACTIONS
from affray.saves.content.library import Library
from affray.saves.settings import load_settings
from affray.tui.screen.keymap import every_binding, unknown_actions
from tests.exact_duels import first_dies, table_row
from tests.fights import ROOT, RULESETS, write
from tests.terminal import AFFRAY, Terminal

ALIKE_IN_EVERY_GAME = ("players_side", "initiative_die", "ties", "declared_spells")  # see rulings.md
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
LONG_SIMULATIONS = ("martin", "odds")
BLOCK = re.compile(r"^```(toml|csv|text|console|python)\n(.*?)^```", re.M | re.S)


def page(name):
    return (ROOT / "docs" / f"{name}.md").read_text("utf-8")


def load_file(cli, home, name, text):
    if name == "settings.toml":
        write(home / name, text)
        settings = load_settings()
        assert settings.keys and not settings.problems and not unknown_actions(settings.keys)
    elif name.startswith("library/"):
        write(home / name, text)
        library = Library(game_named("ept"))
        assert library.sources()[0].party and not library.problems
    elif write(name, text).suffix == ".toml":
        assert cli("check", name).err == ""


def run_command(cli, line, expected):
    _, *arguments = shlex.split(line)
    if arguments[0] not in ("demo", "replay", "watch") and not arguments[0].endswith(".toml"):
        result = cli(*arguments)
        for shown in expected:
            assert shown.removesuffix(" ...") in (result.out + result.err).replace(os.sep, "/"), line
    elif os.name == "posix":
        with Terminal(AFFRAY, *arguments) as terminal:
            terminal.wait_for("q Quit")
            terminal.send("q")
            assert terminal.finish() == 0


@pytest.mark.parametrize(
    "path",
    [
        pytest.param(one, id=one.stem, marks=[pytest.mark.slow] if one.stem in LONG_SIMULATIONS else [])
        for one in PAGES
        if BLOCK.search(one.read_text("utf-8"))
    ],
)
def test_examples(cli, home, path):
    shutil.copytree(ROOT / "examples", "examples", ignore=shutil.ignore_patterns("*.session.toml"))
    for language, text in BLOCK.findall(path.read_text("utf-8")):
        if language == "console":
            for line, *expected in (part.splitlines() for part in re.split(r"(?m)^\$ ", text)[1:]):
                run_command(cli, line, expected)
        elif language == "python":
            exec(text, {})
        else:
            heading, _, rest = text.partition("\n")
            load_file(cli, home, heading.removeprefix("# "), rest)


def test_links():
    for path in PAGES:
        for file, anchor in re.findall(r"\]\((?!https:)([^)#]+)#?([^)]*)\)", path.read_text("utf-8")):
            headings = re.findall(r"(?m)^#+ (.*)", (path.parent / file).read_text("utf-8") if anchor else "")
            assert (path.parent / file).exists(), (path, file)
            assert anchor in ["", *(heading.lower().replace(" ", "-") for heading in headings)], (path, file)


@pytest.mark.parametrize("ruleset", RULESETS)
def test_a_games_page_is_complete(ruleset):
    game = game_named(ruleset)
    wanted = [f"`{field.name}`" for field in game.fields if field not in TRAIT_FIELDS]
    wanted += [f"| `{action.key or 'J 1'}` | `{action.usage()}` |" for action in game.actions]
    of_the_delve = page("delve").partition("## Your own tables")[2]
    wanted += [
        f"`{name.removeprefix('low_')}`" if table.shape.gives else f"| `{name}` | {table.origin} |"
        for name, table in game.tables.items()
        if f"`{name}`" not in of_the_delve
    ]
    options = (
        one
        for one in game.options
        if one.name not in ALIKE_IN_EVERY_GAME and f"`{one.name}`" not in of_the_delve
    )
    wanted += [f"| `{one.name}` | `{as_typed(one.default)}` | {one.origin} |" for one in options]
    assert [text for text in wanted if text not in page(ruleset)] == []


def test_the_generated_tables_are_up_to_date():
    generate = runpy.run_path(ROOT / "docs" / "generate.py")
    tables, texts = generate["tables"](), [path.read_text("utf-8") for path in PAGES]
    assert [text[:40] for text in texts if generate["up_to_date"](text, tables) != text] == []
    assert [name for name in tables if f"generated: {name} " not in "".join(texts)] == []


def test_every_key_and_command_is_listed():
    own = {action.verb for ruleset in RULESETS for action in game_named(ruleset).actions}
    assert [
        one.id for one in every_binding() if one.id not in own and f"`{one.id}`" not in page("keys")
    ] == []
    assert [action.verb for action in COMMON_ACTIONS if f"`{action.usage()}`" not in page("commands")] == []


@pytest.mark.slow
def test_the_exact_duels_on_martins_page():
    assert 1 - first_dies(22, 22, 0, 0, False) == pytest.approx(0.539865, abs=1e-6)
    assert table_row() in page("dev/martin")


def test_the_powers_page_has_every_key():
    fields = (*power_fields(None)[1:], *TRAIT_FIELDS)
    assert [field.name for field in fields if f"`{field.name}`" not in page("powers")] == []
    assert [field.name for field in EFFECT_FIELDS if f"`{field.name}" not in page("rulings")] == []


def test_the_counts_of_built_in_content():
    ept, odnd = (Rulebook(game_named(name)) for name in ("ept", "odnd"))
    powers = [ept.power(name) for name in ept.power_names()]
    powers = [one for one in powers if one.kind != "item" or "Eye" in one.name.split()]  # not the common gear
    for label, kind in (
        ("spells", "spell"),
        ("Eyes", "item"),
        ("creatures' powers", "ability"),
        ("all powers", ""),
    ):
        notes = [one.note for one in powers if kind in ("", one.kind)]
        assert f"| {label} | {len(notes)} | {notes.count('')} |" in page("ept")
    assert notes.count("") >= 0.8 * len(notes)
    creatures, monsters = (
        [one.entries[0] for one in Library(r.game).sources() if not one.unlisted] for r in (ept, odnd)
    )
    assert f"{len(creatures)} stat lines, {sum('notes' in one for one in creatures)} have" in page("ept")
    spells = [name for name in odnd.power_names() if odnd.power(name).kind == "spell"]
    assert f"{len(spells)} spells and {len(monsters)} monsters" in page("odnd")
