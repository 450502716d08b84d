import gc
import itertools
import os
from functools import cache
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

from affray.saves import open_session
from affray.saves.journal import header
from affray.tui import cli as command_line
from affray.tui.cli import main
from tests.fights import Fight, write_encounter
from tests.shell import Camp

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

_folder_numbers = itertools.count()


def _once_for_each_header(write):
    texts = {}

    def written(values):
        key = repr(values)
        if key not in texts:
            texts[key] = write(values)
        return texts[key]

    return written


def pytest_configure():
    """The garbage collector, the parser and writing like headers would each take a tenth of the time."""
    header.toml_text = _once_for_each_header(header.toml_text)
    gc.set_threshold(50_000)
    command_line._parser = cache(command_line._parser)


def pytest_collection_finish():
    gc.freeze()


def pytest_itemcollected(item):
    """Every test that uses a browser is slow."""
    if "browser" in item.fixturenames:
        item.add_marker(pytest.mark.slow)


@pytest.fixture
def tmp_path(tmp_path_factory):
    """As pytest's own, which lists every earlier test's folder to choose the next number."""
    return tmp_path_factory.mktemp(f"test{next(_folder_numbers)}", numbered=False)


@pytest.fixture(autouse=True)
def no_waiting_for_the_disk(request, monkeypatch):
    """Only the tests in saves/journal wait for their files to reach the disk."""
    if request.path.parent.name != "journal":
        monkeypatch.setattr(os, "fsync", lambda handle: None)


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Every test has its own settings and its own working folder."""
    (tmp_path / "table").mkdir()
    monkeypatch.chdir(tmp_path / "table")
    monkeypatch.setenv("AFFRAY_HOME", str(tmp_path / "home"))
    monkeypatch.delenv("NO_COLOR", raising=False)
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)  # or each start compiles the app again
    (tmp_path / "home").mkdir()
    return tmp_path / "home"


@pytest.fixture
def fight():
    """Makes a started fight, in listed order unless the options say otherwise."""
    made = []

    def make(ruleset, *combatants, start=True, tables=None, **options):
        path = write_encounter(ruleset, *combatants, file=f"fight{len(made)}.toml", tables=tables, **options)
        made.append(Fight(open_session(path)))
        if start:
            made[-1].do("start")
        return made[-1]

    yield make
    for one in made:
        one.session.close()


class Result(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def cli(capsys):
    def run(*arguments, expect=0):
        try:
            status = main(list(map(str, arguments)))
        except SystemExit as stop:
            status = stop.code
        result = Result(status, *capsys.readouterr())
        assert expect is None or status == expect, result
        return result

    return run


@pytest.fixture
def camp(cli):
    return Camp(cli)
