"""One file holds a whole campaign, so it must stay small, be salvaged, and have backups."""

import shutil
import tomllib
from pathlib import Path

import pytest

from affray.rules.history.changes import after_changes
from affray.saves.journal import backups, step_format
from affray.saves.sessions.opening import open_campaign
from affray.saves.sessions.reading import read_campaign
from tests.fights import write


def play_fights(session, count):
    for _ in range(count):
        for line in ("meeting 2 orcs", "fight", "start", "damage ana 1", "damage orc* 99 by=ana", "settle"):
            session.run(line)


@pytest.fixture
def played(camp):
    """Three fights: steps 2 to 7, 8 to 13, and 14 to 19."""
    camp("new", "--ruleset", "odnd")
    with open_campaign(camp.file) as session:
        session.run("add Ana: fighter 3; hp 900")
        play_fights(session, 3)
        session.save()
    return camp


def garble(path, step):
    data = path.read_bytes()
    place = data.index(b"counts = [%d," % step) + 60
    path.write_bytes(data[:place] + bytes(9) + data[place + 9 :])


@pytest.mark.parametrize(
    "steps, told",
    [
        ([3], "14 whole steps recovered; steps 3 to 7 were lost, but their result is kept"),
        ([7], "12 whole steps recovered; steps 7 to 13 were lost"),
        ([2, 15], "steps 2 to 7 were lost, but their result is kept, steps 15 to 19 were lost"),
    ],
)
def test_play_is_salvaged_from_the_next_whole_snapshot(cli, played, steps, told):
    before = played.now
    for step in steps:
        garble(played.file, step)
    assert told in played("show").err and played.now | {"fights": 0} == before | {"fights": 0}
    assert "kept as" in played.do("damage ana 1").err and played("log") and cli("log", played.file)
    assert cli("check", played.file).err == "" and played.do(*["undo"] * 20) and played["party"] == []


def test_a_correction_of_a_lost_step_keeps_its_result(played):
    played.do("amend 5 damage ana 100")
    garble(played.file, 3)
    assert played["Ana"]["hp"] == 798


@pytest.mark.parametrize("damage", [lambda data: data[:-20], lambda data: data[300:], lambda data: b""])
def test_a_damaged_campaign_names_a_backup_that_is_whole(cli, played, damage):
    before = played.now
    played.file.write_bytes(damage(played.file.read_bytes()))
    (backup,) = backups.backups_of(played.file)
    assert str(backup) in played("show", expect=None).err
    played.do("note on", expect=None)  # which must not replace the backup with less
    shutil.copy(backup, played.file)
    assert played.now == before


def test_only_the_latest_backups_are_kept(played):
    (today,) = backups.backups_of(played.file)
    older = [write(today.with_name(f"2001-01-0{day}.toml"), "old") for day in range(1, 8)]
    played.do("note more")
    assert backups.backups_of(played.file) == [*older[-4:], today]


@pytest.mark.parametrize(
    "name, is_named",
    [
        ("camp (Jo's conflicted copy 2026-01-02).toml", True),
        ("camp.sync-conflict-20260102-101010-ABCDEFG.toml", True),
        ("camp-conflict-of-kings.toml", False),
    ],
)
def test_a_conflicted_copy_is_named_on_opening(played, name, is_named):
    shutil.copy(played.file, name)
    assert (name in played("show").err, name in played.do("note x").err) == (is_named, is_named)


def test_a_campaign_that_is_saved_in_another_folder_is_whole_there(played):
    played("adventure", write("pit.md", "# Pit\n\n1. Gate. Dust.\n"))
    with open_campaign(played.file) as session:
        session.save_as(Path("far/away/band.toml"))
    played.file = Path("far/away/band.toml")
    assert (
        played.do("go 1").err == "" and len(played["fights"]) == 3 and played["adventure"] == "../../pit.md"
    )


@pytest.mark.slow
def test_ten_times_the_rooms_make_about_ten_times_the_text(camp):
    camp("new", "--ruleset", "odnd")
    camp("adventure", write("pit.md", "# Pit\n\n" + "".join(f"{n}. Cell. Dust.\n" for n in range(1, 601))))
    with open_campaign(camp.file) as session:
        for number in range(1, 601):
            session.run(f"go {number}")
            session.run("room cleared")
        assert session.history.steps.length(1201) < 12 * session.history.steps.length(121)


def test_opening_reads_only_the_latest_steps_and_the_dead_do_not_pile_up(played, monkeypatch):
    with open_campaign(played.file) as session:
        play_fights(session, 40)
        session.save()
    assert len(tomllib.loads(played.file.read_text("utf-8"))["step"]) == 259
    read, changes_in = [], step_format.changes_in
    monkeypatch.setattr(step_format, "changes_in", lambda block: read.append(block) or changes_in(block))
    state = read_campaign(played.file)[0].history.state
    assert state == session.state and len(read) < 20 and (len(state.combatants), len(state.removed)) == (1, 0)


def test_a_correction_that_runs_through_a_lost_one_keeps_its_result(played):
    played.do("amend 5 damage ana 100", "amend 11 damage ana 10")
    garble(played.file, 3)
    history = read_campaign(played.file)[0].history
    told = history.start
    for number in range(1, len(history) + 1):
        told = after_changes(told, history.changes(number))
    assert told == history.state and played["Ana"]["hp"] == 789


@pytest.mark.parametrize("lose", [Path.unlink, lambda path: path.write_bytes(b"")])
@pytest.mark.parametrize("command", [("do", "note x"), ("show",), ("log",), ("check",), ("play",)])
def test_a_campaign_that_is_emptied_or_deleted_names_its_backup(cli, played, lose, command):
    (backup,) = backups.backups_of(played.file)
    lose(played.file)
    told = cli(command[0], played.file, *command[1:], expect=None)
    assert (told.out + told.err).count(str(backup)) == 1


def test_two_conflicted_copies_are_told_in_the_plural(played):
    for who in ("Al", "Jo"):
        shutil.copy(played.file, f"camp ({who}'s conflicted copy).toml")
    told = played("show").err
    assert "Beside it are" in told and "Open those" in told
