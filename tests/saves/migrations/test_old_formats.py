"""Campaigns that earlier releases saved. The expected JSON and text are those releases' own."""

import errno
import json
import shutil
from pathlib import Path

import pytest

from affray.rules.history.chapters import fight_began
from affray.saves.sessions.reading import read_campaign
from tests.fights import SAMPLES, write
from tests.shell import Camp


def copied(cli, folder):
    shutil.copytree(SAMPLES / folder, ".", dirs_exist_ok=True)
    return Camp(cli, next(Path().glob("*.campaign.toml")))


def released_keys(now, then):
    """What is shown now, less the keys that have been added since.

    In a fight, the party was shown as it went in, and `steps` and `session` told of another file.
    """
    party = [{key: one[key] for key in then["party"][0]} for one in now["party"]]
    if then["present"]:
        party = then["party"]
    return then | {key: now[key] for key in then if key not in ("steps", "session")} | {"party": party}


@pytest.mark.parametrize("folder, name", [("campaign-1", "legion"), ("campaign-1-in-a-fight", "blue")])
def test_format_1_opens_whole_and_stays_so_when_it_is_saved(cli, folder, name):
    camp, then = copied(cli, folder), json.loads(Path(f"{name}.json").read_text("utf-8"))
    original, chronicle = camp.file.read_bytes(), camp("log").out
    assert released_keys(camp.now, then) == then and camp.file.read_bytes() == original
    assert (
        "kept as" in camp("undo").err
        and camp("redo").err == ""
        and b"\nformat = 4\n" in camp.file.read_bytes()
    )
    assert released_keys(camp.now, then) == then and camp("log").out == chronicle
    assert (
        Path(f"{name}.campaign.kept-1.toml").read_bytes() == original and "OK" in cli("check", camp.file).out
    )


def test_format_1_keeps_its_chronicle_and_all_that_it_could_undo(cli):
    camp = copied(cli, "campaign-1-in-a-fight")
    chronicle = Path("blue.txt").read_text("utf-8").partition("\nName ")[0]
    chronicle = chronicle.replace("Day 7 ·", "Day 7, 06:00 ·")
    assert set(camp("log").out.splitlines()) >= set(chronicle.splitlines())
    assert "Spy" not in camp("log", "--players").out
    for then in map(json.loads, Path("undone.jsonl").read_text("utf-8").splitlines()):
        while camp["present"] and camp["steps"] > fight_began(read_campaign(camp.file)[0].history.state):
            camp("undo")
        camp("undo")
        assert released_keys(camp.now, then) == then
    assert "nothing to undo" in camp("undo", expect=1).err
    assert "holds only its result" in camp.do("drop 1", expect=1).err


def test_a_fight_under_way_is_played_on_and_settled(cli):
    camp = copied(cli, "campaign-1-in-a-fight")
    assert camp["session"] == "blue.campaign.toml" and "OK" in cli("check", camp.file).out
    camp.play(
        f"drop {fight_began(read_campaign(camp.file)[0].history.state) + 2}", "damage guard* 9 by=nelel"
    )
    camp("settle")
    assert (camp["fights"], camp["Nélel"]["xp"], camp["minutes"]) == (["The gate"] * 2, 125, 6 * 1440 + 10)
    assert list(camp["Arjái"]["minutes_left"]) == ["blessed"] and camp["Nélel"]["effects"] == ["cursed"]


def test_a_settled_fight_of_format_2_is_found_after_a_refight(cli):
    camp = copied(cli, "campaign-1")
    camp("fight", "guardroom.toml")
    for _ in range(3):
        camp("undo")
    camp("settle", "--treasure=400")
    assert [one["xp"] for one in camp["party"]] == [400] * 4


def test_a_campaign_that_its_own_release_could_not_open_is_mended(cli):
    camp = copied(cli, "campaign-1-unreadable")
    told = camp.do("wait").err
    assert "Two members were called Bor" in told and "mithril are taken from forge" in told
    assert [one["name"] for one in camp["party"]] == ["Bor", "Bor (the other)"] and camp("show").err == ""


@pytest.mark.parametrize(
    "old, new, message",
    [
        ("level = 5", "levle = 5", 'combatant 1 ("Brandur"): unknown key "levle". Did you mean level?'),
        ("day = 3", "day = 0", "day: 0 is out of range"),
        ("outcome =", "outcom =", "chronicle 1: Object contains unknown field `outcom`"),
    ],
)
def test_hand_edits_of_format_1_are_checked(cli, old, new, message):
    camp = copied(cli, "campaign-1")
    edited = write(camp.file, camp.file.read_text("utf-8").replace(old, new, 1)).read_bytes()
    assert message in cli("check", camp.file, expect=1).err and message in camp("rest", 1, expect=1).err
    assert camp.file.read_bytes() == edited


def test_format_2_opens_whole_in_mid_fight_with_its_sessions_of_format_3(cli):
    camp, then = copied(cli, "campaign-2"), json.loads(Path("band.json").read_text("utf-8"))
    assert released_keys(camp.now, then) == then and camp["stashed"] == then["treasure"]
    # The plus of a D&D sword no longer adds to its damage.
    (differing,) = cli("check", camp.file, expect=1).out.splitlines()
    assert differing.startswith("step 12 (attack ana")
    fight = json.loads(cli("show", camp["session"], "--json").out) | {"steps": 1}
    then = json.loads(Path("ogre.json").read_text("utf-8")) | {"steps": 1}
    for one in fight["combatants"]:
        one.pop("equipped", None)
    assert fight == then
    camp.play("damage ogre 99")
    camp("settle")
    assert camp["rooms"]["2"]["state"] == "cleared"


def released(name):
    return json.loads(Path(name).read_text("utf-8"))


def test_a_finished_campaign_takes_its_fights_in_and_keeps_its_old_files(cli):
    camp = copied(cli, "campaign-2-finished")
    old_files = {path: path.read_bytes() for path in Path().rglob("*.toml")}
    assert (
        released_keys(camp.now, then := released("band.json")) == then and "OK" in cli("check", camp.file).out
    )
    camp("redo")
    assert released_keys(camp.now, then := released("redone.json")) == then
    old_files[Path("band.campaign.kept-1.toml")] = old_files.pop(camp.file)
    assert all(path.read_bytes() == data for path, data in old_files.items())
    shutil.rmtree("band-fights")
    log = cli("log", camp.file)
    assert "Bor takes 2" in log.out and "they had a map" in camp("log").out and log.err == ""
    assert camp.do(*["undo"] * camp["steps"]) and camp["party"] == []


def test_an_old_correction_can_still_be_undone(cli):
    camp = copied(cli, "campaign-2-finished")
    while "corrected step 6" not in camp("undo").out:
        assert camp["Ana"]["hp"] == 9
    assert camp["Ana"]["hp"] == 7


def test_a_blow_of_an_old_fight_can_be_corrected(cli):
    camp = copied(cli, "campaign-2-finished")
    assert "Bor now dies" in camp.do("amend 12 damage bor 9").out
    assert (camp["Bor"]["status"], camp["Ana"]["xp"], camp["fights"]) == ("dead", 4220, ["Goblin ×2", "Ogre"])


def test_an_old_step_that_gave_turns_between_fights_still_counts_rounds(cli):
    camp = copied(cli, "campaign-2-finished")
    camp.do("amend 2 add Boris: cleric 2; hp 9")
    assert (camp["Boris"]["minutes_left"], camp["Boris"]["xp"]) == ({"blessed": 5}, 1610)


def test_old_survivors_keep_their_wounds(cli):
    camp = copied(cli, "campaign-2-finished")
    camp.do("go 2", "fight")
    assert "12/19" in cli("show", camp.file).out


@pytest.mark.parametrize("fate", ["missing", "changed"])
def test_a_fight_whose_file_is_gone_or_changed_becomes_one_step(cli, fate):
    camp, fight = copied(cli, "campaign-2-finished"), Path("band-fights/goblin-2.session.toml")
    whole = camp["steps"]
    fight.unlink() if fate == "missing" else fight.write_bytes(fight.read_bytes()[:-40])
    assert released_keys(camp.now, then := released("band.json")) == then and camp["steps"] == whole - 7
    assert "can't be replayed: Goblin ×2" in camp("show").err
    assert "holds only its result" in camp.do("amend 6 damage ana 1", expect=1).err
    assert camp.do("amend 1 add Anna: fighter 3; hp 17") and camp["Anna"]["hp"] == 9


def test_an_unsettled_fight_whose_file_is_gone_can_be_undone(cli):
    camp = copied(cli, "campaign-2")
    Path("band-fights/ogre.session.toml").unlink()
    assert camp["present"] == "Ogre" and camp("undo") and camp["meeting"]["monsters"][0]["name"] == "Ogre"


def test_the_old_file_of_the_present_fight_leads_to_its_campaign(cli):
    camp, fight = copied(cli, "campaign-2"), Path("band-fights/ogre.session.toml")
    original, steps = fight.read_bytes(), camp["steps"]
    for _ in range(2):  # before the campaign is converted, and after
        assert "played in its campaign" in cli("do", fight, "note here").err
    assert camp["steps"] == steps + 2 and fight.read_bytes() == original


def test_a_lone_fight_of_format_3_keeps_its_numbers_its_correction_and_its_undone_step(cli):
    path = shutil.copy(SAMPLES / "format-3" / "basic.session.toml", ".")
    then = json.loads((SAMPLES / "format-3" / "basic.json").read_text("utf-8"))
    assert json.loads(cli("show", path, "--json").out) == then and "OK" in cli("check", path).out
    assert "Redone: Note: undone" in cli("do", path, "redo").out
    cli("do", path, "undo", "undo", "undo")
    assert "dead" not in cli("show", path).out


def test_a_full_disk_during_the_conversion_leaves_the_old_file(cli, monkeypatch):
    camp = copied(cli, "campaign-2-finished")
    original = camp.file.read_bytes()

    def full(handle):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("affray.saves.disk.atomic.sync", full)
    assert "No space left" in camp.do("note x", expect=1).err and camp.file.read_bytes() == original


@pytest.mark.parametrize("played_on", [False, True])
def test_a_fight_whose_settlement_was_struck_out_is_still_the_present_one(cli, played_on):
    camp = copied(cli, "campaign-2-reopened")
    if played_on:
        shutil.copy("played-on.txt", "band-fights/orc.session.toml")
    assert released_keys(camp.now, then := released("band.json")) == then
    roster = json.loads(cli("show", camp.file, "--json").out)["combatants"]
    assert {one["name"]: one["hp"] for one in roster} == {"Ana": 14 if played_on else 15, "Orc": 0}


def test_old_steps_that_were_left_out_come_back_with_their_settlement(cli):
    camp = copied(cli, "campaign-2-reopened")
    camp.do("amend 7 settle treasure=10")
    assert (camp["fights"], camp["adventure"], camp["Ana"]["hp"]) == (["Orc", "Goblin"], "pit.md", 12)


def test_damage_to_the_file_of_the_present_fight_is_told(cli):
    camp, fight = copied(cli, "campaign-2"), Path("band-fights/ogre.session.toml")
    fight.write_bytes(fight.read_bytes()[:-40])
    assert "ogre.session.toml is damaged" in camp("show").err


def test_play_can_be_undone_after_the_fixed_steps_have_been_cut_short(cli):
    camp = copied(cli, "campaign-1-in-a-fight")
    camp.do("note converted")
    data = camp.file.read_bytes()
    camp.file.write_bytes(data[: data.index(b"[[step]]") + 20])
    assert "Undone" in camp.do("note on", "undo").out
