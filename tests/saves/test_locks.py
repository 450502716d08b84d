"""Saving on a file system that has no locks, as some network shares are."""

import errno
import os
import subprocess
import sys
from pathlib import Path

import pytest

from affray.saves import open_session
from affray.saves.disk.atomic import InUse, NotSaved, release_lock, take_lock
from affray.saves.sessions.reading import read_fight
from tests.fights import creature, warrior, write_encounter

fcntl = pytest.importorskip("fcntl")


def fail_flock(monkeypatch, number):
    def flock(*_):
        raise OSError(number, os.strerror(number))

    monkeypatch.setattr(fcntl, "flock", flock)


@pytest.mark.parametrize("number", [errno.ENOLCK, errno.EOPNOTSUPP])
def test_a_fight_saves_and_has_one_writer(monkeypatch, number):
    fail_flock(monkeypatch, number)
    path = write_encounter("ept", warrior(), creature())
    for round_number in (1, 2):
        with open_session(path) as session:
            session.do("round")
            assert read_fight(path)[0].history.state.round == round_number
            with pytest.raises(InUse, match="another computer"):
                open_session(path)


def test_a_process_that_died_holds_nothing(monkeypatch):
    script = (
        "import filelock, os; lock = filelock.SoftFileLock('.a.toml.in-use'); lock.acquire(); os._exit(0)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
    assert Path(".a.toml.in-use").exists()
    fail_flock(monkeypatch, errno.ENOLCK)
    release_lock(take_lock(Path("a.toml")))
    assert not Path(".a.toml.in-use").exists()


def test_any_other_failure_is_reported(monkeypatch):
    fail_flock(monkeypatch, errno.EIO)
    with pytest.raises(NotSaved):
        take_lock(Path("a.toml"))
