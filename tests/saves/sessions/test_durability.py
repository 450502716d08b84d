"""A save reaches the disk, or else somewhere else."""

import os
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from affray.rules.registry import game_named
from affray.saves.disk import atomic
from affray.saves.sessions.opening import new_encounter, open_session, read_fight, rescue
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


@pytest.mark.parametrize("other", [None, b"junk", "an older copy"])
def test_a_session_that_was_taken_away_is_written_again(fight, other):
    table = fight("ept", warrior(), creature())
    table.session.save()
    path = table.session.path
    other = path.read_bytes() if isinstance(other, str) else other
    table.session.do("damage ana 7")
    path.write_bytes(other) if other else path.unlink()
    assert "is saved in" in rescue(table.session)
    assert read_fight(path)[0].history.state == table.state
    assert [one.read_bytes() for one in Path().glob("*.kept-*")] == [other] * bool(other)


@pytest.mark.parametrize("resumed", [False, True])
def test_a_touched_session_needs_no_copy(fight, resumed):
    session = fight("ept", warrior(), creature()).session
    session.save()
    if resumed:
        session.close()
    with open_session(session.path) if resumed else session as session:
        os.utime(session.path, (1e9, 1e9))
        session.do("next")
    assert not list(Path().glob("*.kept-*"))


def test_on_macos_the_drive_itself_is_flushed(monkeypatch):
    calls = []
    monkeypatch.setattr(sys, "platform", "darwin")
    monkeypatch.setitem(
        sys.modules, "fcntl", SimpleNamespace(F_FULLFSYNC=51, fcntl=lambda *call: calls.append(call))
    )
    atomic.sync(7)
    assert calls == [(7, 51)]


@pytest.mark.parametrize("title", ["Con", "NUL", "com1", "Aux."])
def test_a_title_that_is_a_device_on_windows_gets_another_file_name(title):
    assert new_encounter(title, game_named("ept")).name == f"the-{title.lower().strip('.')}.toml"
