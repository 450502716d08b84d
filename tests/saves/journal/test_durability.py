"""A save reaches the disk, or else somewhere else."""

import os
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from affray.rules.registry import game_named
from affray.saves.disk import atomic
from affray.saves.sessions.opening import new_encounter, open_session, rescue
from affray.saves.sessions.reading import read_fight
from tests.fights import creature, warrior


def test_a_whole_file_is_synced_before_it_takes_its_place(fight, monkeypatch):
    session = fight("ept", warrior(), creature()).session
    done, rename = [], Path.replace
    monkeypatch.setattr(os, "fsync", lambda handle: done.append(os.fstat(handle)))
    monkeypatch.setattr(Path, "replace", lambda *paths: done.append("renamed") or rename(*paths))
    session.do("next")
    file, renamed, *folder = done
    assert os.path.samestat(file, session.path.stat()) and file.st_size == session.path.stat().st_size
    assert renamed == "renamed"
    assert [os.path.samestat(one, Path().stat()) for one in folder] == [True] * (os.name == "posix")


def test_an_appended_step_is_synced_once_the_opening_counts_it(fight, monkeypatch):
    session, synced = fight("ept", warrior(), creature()).session, []
    session.save()
    monkeypatch.setattr(os, "fsync", lambda handle: synced.append(session.path.read_bytes()))
    session.do("next")
    assert synced == [session.store.whole_text(2)]


@pytest.mark.skipif(os.name != "posix", reason="needs a limit on the size of files")
def test_a_full_disk_leaves_the_last_good_file_and_the_step_is_saved_later(fight):
    import resource

    session = fight("ept", warrior(), creature()).session
    session.save()
    good, limits = session.path.read_bytes(), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (len(good) + 20, limits[1]))
    try:
        with pytest.raises(atomic.NotSaved):
            session.do("damage ana 3")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert session.path.read_bytes() == good
    session.save()
    assert read_fight(session.path)[0].history.state == session.state and not list(Path().glob("*.kept-*"))


def test_a_fight_that_cannot_be_saved_leaves_a_rescue_copy(fight, home):
    table = fight("ept", warrior(), creature())
    table.do("damage ana 7")
    Path("fight0.session.toml").mkdir()
    assert "rescued in" in rescue(table.session).text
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
    assert rescue(table.session).is_routine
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
