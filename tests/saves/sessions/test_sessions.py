import json
import os
import shutil
import tomllib
from pathlib import Path

import pytest
import tomli_w

from affray.rules import AffrayError
from affray.rules.dice.sources import Roll
from affray.rules.model.tables import Table
from affray.rules.registry import game_named
from affray.saves import open_session
from affray.saves.sessions.reading import read_fight
from tests.fights import (
    IN_OLD_FORMATS,
    SAMPLES,
    WR,
    creature,
    hero,
    orc,
    warrior,
    write,
    write_encounter,
)


@pytest.fixture
def path():
    return write_encounter("ept", warrior(level=6), creature(count=3, hp=4))


def shown(cli, path, *flags):
    return json.loads(cli("show", path, "--json", *flags).out)


def test_every_field_survives_a_save_in_mid_round(fight):
    gear = {
        "helm": "full",
        "weapon": "axe",
        "missile_damage": [3, 2, 1],
        "notes": 'a\n"b" \\',
        "hidden": True,
    }
    table = fight(WR, hero(hp=200, constitution=1, real_dice=True, **gear), orc(count=2, hp="2d6+20"))
    table.do(
        "attack orc1 ana attack=1 defense=9",
        "damage orc2 12",
        "round wound=1",
        "effect ana hasty turns=2 attack=1",
    )
    table.do(
        "attack orc1 ana attack=12 defense=9", "attack orc2 ana attack=12 defense=9", "set orc1 name=Grub"
    )
    table.session.save()
    with open_session(shutil.copy(table.session.path, "copy.session.toml")) as loaded:
        assert loaded.state == table.state
        assert table["Ana"].tally["defended"] == 2
        for line in ("round", "attack grub ana", "round"):
            assert loaded.do(line) == table.session.run(line)
        assert loaded.state == table.state


def test_undo_and_redo_cross_restarts_with_the_same_dice(cli, path):
    told = cli("do", path, "start", "attack ana thug1 hit=19 damage=12", "round", "roll 9d6").out
    after = shown(cli, path)
    assert {one["status"] for one in after["combatants"][1:]} == {"dead"}
    cli("do", path, "undo", "undo", "undo")
    assert [one["hp"] for one in shown(cli, path)["combatants"][1:]] == [4, 4, 4]
    cli("do", path, "redo", "redo", "redo")
    assert shown(cli, path) == after
    assert cli("do", path, "undo", "roll 9d6").out.splitlines()[-1] == told.splitlines()[-1]


def test_reroll_draws_new_dice_and_keeps_the_typed(fight):
    table = fight("ept", warrior(damage="20d6"), creature(hp=500))
    first, second = table.do("attack ana thug hit=19"), table.do("reroll")
    assert second.startswith("Rerolled by the GM:\nAna hits Thug: 19")
    assert first not in second
    assert table.session.history.position == 2


def test_reroll_keeps_what_a_player_was_asked_for(fight):
    table = fight("ept", warrior(damage="20d6", real_dice=True), creature(hp=500))
    table.session.run("attack ana thug", [Roll("hit", "d20", 19, (19,), "asked"), None])
    hit, damage = table.session.history.step(2).rolls
    table.do("reroll")
    kept, rerolled = table.session.history.step(2).rolls
    assert kept == hit and rerolled.faces != damage.faces


def test_a_session_is_plain_toml_that_stands_alone(cli, path):
    original = path.read_bytes()
    cli("do", path, "start", 'note "quotes" \\ é 龍 [[step]]', "add ssu", "undo")
    assert path.read_bytes() == original
    before = shown(cli, path)
    path.unlink()
    document = tomllib.loads(Path("fight.session.toml").read_text("utf-8"))
    assert (document["format"], document["position"], len(document["step"])) == (4, 2, 3)
    assert shown(cli, "fight.session.toml") == before


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.replace("\nentries =", "\n# a remark\nentries  =").encode(),
        lambda text: text.encode("utf-16"),
        lambda text: tomli_w.dumps(tomllib.loads(text)).encode(),
    ],
)
def test_a_session_saved_again_by_another_program_opens_whole(cli, path, resave):
    cli("do", path, "start", "attack ana thug1 hit=19", "add Ssú")
    file, before = Path("fight.session.toml"), cli("log", path)
    file.write_bytes(resave(file.read_text("utf-8")))
    assert cli("log", path) == before


@pytest.mark.parametrize("ruleset", IN_OLD_FORMATS)
def test_format_1_opens_whole(cli, ruleset):
    sample = SAMPLES / "format-1" / f"{ruleset}.session.toml"
    saved, warnings = read_fight(sample)
    assert (len(saved.history), warnings) == (tomllib.loads(sample.read_text("utf-8"))["steps"], [])
    expected = json.loads(sample.with_name(f"{ruleset}.json").read_text("utf-8"))
    now = shown(cli, sample)
    now["combatants"] = [{key: one[key] for key in expected["combatants"][0]} for one in now["combatants"]]
    assert {key: now[key] for key in expected} == expected
    assert "dies" in cli("log", sample).out
    assert "OK" in cli("check", sample).out
    cli("do", shutil.copy(sample, "."), "redo", "next")


def test_changed_tables_and_library_leave_an_old_fight_alone(cli, path, home, monkeypatch):
    shelf = write_encounter("ept", creature("Wolf", hp=9), file="shelf.toml").read_text("utf-8")
    shelf = shelf.replace('[options]\ninitiative = "listed"', "")
    write(home / "library/mine.toml", shelf)
    cli("do", path, "add wolf", "attack ana wolf hit=8 damage=3")
    before = cli("log", path).out
    assert "6/9" in before
    write(home / "library/mine.toml", shelf.replace("hp = 9", "hp = 90"))
    tables = game_named("ept").tables
    old = tables["character_attack"]
    monkeypatch.setitem(
        tables, "character_attack", Table(old.shape, old.origin, dict.fromkeys(old.rows, (20,) * 9))
    )
    assert cli("log", path).out == before
    assert "OK" in cli("check", "fight.session.toml").out


def test_the_audit_names_each_step_that_a_changed_rule_alters(cli, path, monkeypatch):
    cli("do", path, "start", "attack ana thug1 hit=20 kill=18 damage=3 nospill", "next")
    before = cli("log", path).out
    monkeypatch.setattr("affray.rules.games.ept.blows.INSTANT_DEATH", 18)
    (line,) = cli("check", "fight.session.toml", expect=1).out.splitlines()
    assert line.startswith("step 2 ") and "instant death" in line
    assert cli("log", path).out == before


def test_a_long_undone_stretch_is_kept(cli, path):
    cli("do", path, "start", *["next"] * 6, *["undo"] * 5)
    assert "kept as fight.kept-1.session.toml" in cli("do", path, "note another way").err
    assert (shown(cli, path)["steps"], shown(cli, "fight.kept-1.session.toml")["steps"]) == (3, 7)


def test_fresh_keeps_the_old_session(cli, path):
    for count in (1, 2):
        cli("do", path, *["next"] * count, "--fresh")
    cli("do", path, "--fresh", "note third")
    assert [shown(cli, f"fight.kept-{n}.session.toml")["steps"] for n in (1, 2)] == [1, 2]


def test_an_edited_encounter_is_reported(cli, path):
    cli("do", path, "start")
    write(path, path.read_text("utf-8").replace("hp = 20", "hp = 9"))
    result = cli("show", path)
    assert "fight.toml has changed" in result.err and "20/20" in result.out
    assert cli("do", path, "next").err == result.err


def test_a_second_writer_is_refused_and_readers_are_welcome(cli, path):
    with open_session(path) as first:
        first.do("start")
        with pytest.raises(AffrayError, match="in use"):
            open_session(path)
        assert shown(cli, path)["round"] == 1
    cli("do", path, "next")
    assert sorted(one.name for one in Path().iterdir()) == ["fight.session.toml", "fight.toml"]


def test_a_seek_replays_only_a_few_steps(fight, monkeypatch):
    table = fight("ept", warrior(), creature())
    table.do(*["next"] * 1000)
    history, replayed = table.session.history, []
    changes = history.changes
    monkeypatch.setattr(history, "changes", lambda number: replayed.append(number) or changes(number))
    for position in (1, 63, 500, 999):
        replayed.clear()
        assert history.state_at(position).round == (position + 1) // 2
        assert len(replayed) < 40


def test_subscribers_hear_of_every_change(fight):
    table, heard = fight("ept", warrior(), creature()), []
    table.session.subscribe(lambda: heard.append(table["Ana"].hp))
    table.do("damage ana 3", "undo", "redo")
    table.refuse("damage nobody 1")
    assert heard == [17, 20, 17]


def test_appending_leaves_the_file_that_writing_it_whole_would(fight):
    session = fight("ept", warrior(), creature()).session
    session.save()
    for lines, is_appended in (
        (["note " + "long " * 50], True),
        (["undo"], True),
        (["note a"], True),
        (["next"] * 9, True),
        (["undo", "note b"], False),  # the step that it replaces is in force on disk
    ):
        before = session.path.stat()
        for line in lines:
            session.run(line)
        session.save()
        assert session.path.read_bytes() == session.store.whole_text(session.history.position)
        assert os.path.samestat(before, session.path.stat()) == is_appended
