"""A save reaches the disk, or else somewhere else."""

import os
from pathlib import Path

import pytest

from affray.saves.sessions.opening import read_fight, rescue
from tests.fights import creature, warrior


@pytest.mark.parametrize("written_ahead", [False, True])
def test_a_save_is_synced_before_it_takes_the_files_place(fight, monkeypatch, written_ahead):
    monkeypatch.setattr("affray.saves.sessions.store.DRAFT_FROM_BYTES", 0)
    session = fight("ept", warrior(), creature()).session
    session.save()
    if written_ahead:
        session.store.prepare_next_save()
    done, rename = [], Path.replace
    monkeypatch.setattr(os, "fsync", lambda handle: done.append(os.fstat(handle)))
    monkeypatch.setattr(Path, "replace", lambda *paths: done.append("renamed") or rename(*paths))
    session.do("next")
    file, renamed, *folder = done
    assert os.path.samestat(file, session.path.stat()) and file.st_size == session.path.stat().st_size
    assert renamed == "renamed"
    assert [os.path.samestat(one, Path().stat()) for one in folder] == [True] * (os.name == "posix")


def test_a_fight_that_cannot_be_saved_leaves_a_rescue_copy(fight, home):
    table = fight("ept", warrior(), creature())
    table.do("damage ana 7")
    Path("fight0.session.toml").mkdir()
    assert "rescued in" in rescue(table.session)
    (copy,) = (home / "fights").glob("*.session.toml")
    assert read_fight(copy)[0].history.state == table.state
