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
from affray.rules.verbs import COMMON_ACTIONS
from affray.saves.content.library import Library
from affray.saves.settings import load_settings
from affray.tui.screen.keymap import every_binding, unknown_actions
from tests.exact_duels import first_dies, table_row
from tests.fights import ROOT, RULESETS, write
from tests.terminal import AFFRAY, Terminal

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
LONG_SIMULATIONS = ("martin", "odds")
MOST_WORDS = 18_000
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
    own_fields = (field.name for field in game.fields if field not in TRAIT_FIELDS)
    assert [name for name in own_fields if f"`{name}`" not in page(ruleset)] == []


def test_the_manual_is_short():
    assert (
        sum(len(path.read_text("utf-8").split()) for path in PAGES if path.parent.name != "dev") <= MOST_WORDS
    )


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
    assert [action.verb for action in COMMON_ACTIONS if not action.does] == []


@pytest.mark.slow
def test_the_exact_duels_on_martins_page():
    assert 1 - first_dies(22, 22, 0, 0, False) == pytest.approx(0.539865, abs=1e-6)
    assert table_row() in page("dev/martin")


def test_the_powers_page_has_every_key():
    fields = (*power_fields(None)[1:], *TRAIT_FIELDS)
    assert [field.name for field in fields if f"`{field.name}`" not in page("powers")] == []
    assert [field.name for field in EFFECT_FIELDS if f"`{field.name}" not in page("powers")] == []


@pytest.mark.parametrize("ruleset", ["ept", "odnd", "basic"])
def test_the_counts_of_built_in_content(ruleset):
    rules = Rulebook(game_named(ruleset))
    spells = [name for name in rules.power_names() if rules.power(name).kind == "spell"]
    monsters = [one for one in Library(rules.game).sources() if not one.unlisted]
    assert re.search(
        rf"There are {len(spells)} spells.* and {len(monsters)} (monsters|stat lines)", page(ruleset)
    )
