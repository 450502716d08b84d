import os
import shutil
import sys
from collections import Counter
from pathlib import Path

import pytest

from affray.saves.sessions.opening import open_campaign
from tests.fights import SAMPLES, WR, creature, hero, orc, warrior, write, write_encounter

FILE = Path("camp.toml")


@pytest.fixture
def crypt(cli, camp):
    """A fight that is won and not yet settled."""
    zed = warrior("Zed", profession="magic user", level=4, xp=15_990, powers=["2 Zap", "5 Wand"])
    powers = [{"name": "Zap", "kind": "spell", "damage": 9}, {"name": "Wand", "kind": "item", "damage": 9}]
    party = write_encounter(
        "ept", warrior(level=6, xp=32_001, strength=84), zed, warrior("Bor"), file="party.toml", powers=powers
    )
    camp("new", "--from", party)
    path = write_encounter(
        "ept", creature(hd=2, hp=5, count=3), creature("Zyzzyx", hidden=True), file="crypt.toml"
    )
    camp("fight", path)
    cli(
        "do",
        FILE,
        "cast zed zap thug1 works=1",
        "use zed wand thug2 force",
        "damage thug3,zyzzyx 99 by=ana",
        "damage ana 9",
        "damage bor 99",
    )
    cli("do", FILE, "effect ana cursed", "effect ana dazed turns=3", "set zed status=fled name=Zedd")
    return path


def test_settling_takes_back_the_party_and_awards_once(camp, crypt):
    assert (
        "not settled" in camp("fight", crypt, expect=1).err and "not settled" in camp("rest", 1, expect=1).err
    )
    camp("settle", "--treasure", 400)
    now = camp.now
    assert (now["day"], now["treasure"], now["fights"]) == (1, 400, ["crypt"])
    # Ana: (150 + 200) * 1.05 / 4. Zed: (100 + 50 by an item + 200) / 2.
    assert [(one["hp"], one["status"], one["xp"]) for one in now["party"]] == [
        (11, "active", 32_092),
        (20, "active", 16_165),
        (0, "dead", 0),
    ]
    assert (now["Ana"]["effects"], now["Zedd"]["powers"]) == (["cursed"], {"Zap": 1, "Wand": 4})
    assert "no fight to settle" in camp("settle", expect=1).err and camp.now == now


def test_rest_levels_and_the_next_fight_can_each_be_undone(cli, camp, crypt):
    before = [camp.now]
    following = write_encounter("ept", creature(), warrior("Bor"), file="stair.toml")
    for words in (
        ["settle"],
        ["rest", 3],
        ["advance", "zed", "hp=25"],
        ["do", "set bor hp=1"],
        ["do", "remove bor"],
        ["do", "add Bor level=1 profession=priest hp=0 max_hp=4"],
        ["fight", following],
    ):
        camp(*words)
        before.append(camp.now)
    now = before.pop()
    assert (now["day"], now["Ana"]["hp"], now["Zedd"]["powers"]) == (4, 14, {"Zap": 2, "Wand": 4})
    assert (now["Zedd"]["level"], now["Zedd"]["max_hp"], now["Zedd"]["hp"]) == (5, 25, 25)
    assert "Bor" not in cli("show", FILE).out and "Wand (3 left)" in cli("do", FILE, "use zed wand thug").out
    camp("undo")
    while before:
        camp("undo")
        assert camp.now == before.pop()


def test_a_level_must_be_due_and_its_dice_never_lower_the_points(camp, crypt):
    camp("settle")
    assert "takes 64,001. Add --force" in camp("advance", "ana", expect=1).err
    assert "rolling 7d6" in camp("advance", "ana", "--force").out and 20 <= camp.now["Ana"]["max_hp"] <= 43


def test_dnd_shares_experience_heals_slowly_and_drains_for_good(cli, camp):
    fighters = (
        warrior(profession="fighter", level=3, xp=4500, hp=21),
        warrior("Bor", profession="cleric", xp=1200, hp=5, max_hp=9),
    )
    path = write_encounter("odnd", *fighters, {"from": "Wight"}, {"from": "Troll"})
    camp("new", "--from", path)
    camp("fight", path)
    cli("do", FILE, "attack wight ana hit=19 damage=1", "damage wight,troll 99 type=fire")
    camp("settle", "--treasure", 101)
    now = camp.now
    assert [(one["level"], one["xp"], one["level_due"]) for one in now["party"]] == [
        (2, 2550, False),
        (1, 1750, True),
    ]
    assert [camp("rest", 1) and camp.now["Bor"]["hp"] for _ in range(4)] == [5, 6, 6, 7]
    camp("advance", "bor")
    assert 10 <= camp.now["Bor"]["max_hp"] <= 15


def test_wizards_realm_has_no_degree_past_20_unless_forced(camp):
    camp.begin(WR, hero(degree=19))
    camp("advance", "ana")
    assert "no degree past 20" in camp("advance", "ana", expect=1).err
    camp("advance", "ana", "--force")
    assert camp["Ana"]["level"] == 21


def test_wizards_realm_takes_a_typed_award_and_a_degree_when_the_gm_says(camp):
    path = write_encounter(WR, hero(degree=2), hero("Bor"), orc())
    camp("new", "--from", path)
    camp("fight", path)
    camp("settle", "--treasure=50", "--award=30", "--award=bor=45")
    camp("advance", "ana")
    assert [(one["level"], one["xp"], one["max_hp"]) for one in camp.now["party"]] == [
        (3, 30, 23),
        (None, 45, 20),
    ]


def test_the_players_chronicle_keeps_the_secrets(camp, crypt):
    camp("settle", "--treasure=7")
    camp("do", "add Spy hd=1 hidden=true")
    whole, theirs = (camp("log", "--format=markdown", *flags).out for flags in ([], ["--players"]))
    assert "3 Thug, Zyzzyx" in whole and "Spy joins" in whole
    assert "## Day 1: crypt" in theirs and "Died: Bor." in theirs and "Zyzzyx" not in theirs
    assert "Spy joins" in theirs  # the party sees its own


def test_the_campaigns_file_is_all_of_it(cli, camp, crypt, monkeypatch):
    assert sorted(path.name for path in Path().iterdir()) == ["camp.toml", "crypt.toml", "party.toml"]
    Path("../moved").mkdir()
    shutil.move(FILE, "../moved")
    monkeypatch.chdir("../moved")
    assert (camp["session"], camp["present"], camp["steps"]) == ("camp.toml", "crypt", 9)
    assert "Thug 1" in cli("show", FILE).out and camp("settle") and camp["session"] is None
    assert "Zedd casts Zap" in cli("log", FILE).out and "OK" in cli("check", FILE).out


def test_playing_the_encounter_itself_leaves_the_campaign_alone_and_says_so(cli, camp, crypt):
    before = camp.now
    assert "give the commands to" in cli("do", crypt, "damage thug1 1").err and camp.now == before


def test_a_newer_format_is_refused_untouched(camp, crypt):
    newer = write(FILE, FILE.read_text("utf-8").replace("format = 4", "format = 5")).read_bytes()
    assert "newer Affray" in camp("settle", expect=1).err and FILE.read_bytes() == newer


def test_one_writer_who_keeps_an_edit_made_meanwhile(camp, crypt):
    camp("settle")
    with open_campaign(FILE) as campaign:
        assert "in use" in camp("rest", 1, expect=1).err and camp["day"] == 1
        edited = write(FILE, FILE.read_text("utf-8").replace('"Bor"', '"Boris"', 1)).read_bytes()
        campaign.do("rest 1")
        assert campaign.notices == [
            "The file that had been changed outside Affray is kept as camp.kept-1.toml."
        ]
    assert camp["day"] == 2 and Path("camp.kept-1.toml").read_bytes() == edited


def test_an_edit_by_hand_is_noticed_and_kept(camp, crypt):
    edited = write(FILE, FILE.read_text("utf-8").replace("hp = 20", "hp = 19", 1)).read_bytes()
    assert "fails its checksum" in camp("settle").err and Path("camp.kept-1.toml").read_bytes() == edited


def test_a_damaged_campaign_keeps_its_whole_steps(camp, crypt):
    camp("settle", "--treasure=400")
    camp.do("wait", "note the end")
    cut = write(FILE, FILE.read_bytes()[:-30]).read_bytes()
    assert "11 whole steps recovered; step 12 was dropped" in camp("show").err and FILE.read_bytes() == cut
    assert "kept as camp.kept-1.toml" in camp.do("wait").err
    assert (camp["treasure"], camp["minutes"], camp("show").err) == (400, 30, "")


DIE_AT = """
import os, sys
from affray.tui.cli import main
left = int(sys.argv[1])
def count(frame, event, _):
    global left
    left -= event in ("c_call", "c_return") and frame.f_code.co_filename.endswith(("atomic.py", "store.py"))
    if left < 0:
        os._exit(9)
sys.setprofile(count)
os._exit(main(sys.argv[2:]))
"""


def kills(*arguments):
    """Run it again and again from the same files, each time killed a moment later, until it finishes."""
    shutil.copytree(".", "../before")
    for moment in range(999):
        for path in Path().iterdir():
            path.unlink()
        shutil.copytree("../before", ".", dirs_exist_ok=True)
        if not (child := os.fork()):
            sys.argv = ["", str(moment), "campaign", arguments[0], str(FILE), *map(str, arguments[1:])]
            exec(DIE_AT, {})
        if not os.waitpid(child, 0)[1]:
            return
        yield


needs_fork = pytest.mark.skipif(os.name != "posix", reason="needs fork")


@pytest.mark.slow
@needs_fork
def test_a_kill_at_any_moment_of_settling_awards_just_once(camp, crypt):
    outcomes = Counter()
    for _ in kills("settle", "--treasure=400"):
        outcomes[camp("settle", "--treasure=400", expect=None).status] += 1
        assert (camp["treasure"], camp["Ana"]["xp"]) == (400, 32_092)
    assert outcomes[0] > 3 and outcomes[1] > 3  # it died both before the save and after


@pytest.mark.slow
@needs_fork
def test_a_kill_at_any_moment_of_undoing_leaves_one_settlement_or_none(camp, crypt):
    camp("settle", "--treasure=400")
    outcomes = Counter()
    for _ in kills("undo"):
        outcomes[camp("settle", "--treasure=400", expect=None).status] += 1
        assert (camp["treasure"], camp["Ana"]["xp"]) == (400, 32_092)
    assert outcomes[0] > 3 and outcomes[1] > 3


@pytest.mark.slow
@needs_fork
def test_a_kill_while_undone_steps_are_written_over_loses_none_in_force(cli, camp, crypt):
    camp.do("undo", "undo")
    outcomes = Counter()
    for _ in kills("do", "note over them"):
        outcomes[camp["steps"]] += 1
        assert camp("show").err == "" and camp["Ana"]["effects"] == ["cursed"]
    assert outcomes.keys() == {7, 8}


@pytest.mark.slow
@needs_fork
def test_a_kill_at_any_moment_of_converting_an_old_campaign_loses_nothing(camp):
    shutil.copy(SAMPLES / "campaign-2-finished" / "band.campaign.toml", FILE)
    for fight in (SAMPLES / "campaign-2-finished" / "band-fights").iterdir():
        shutil.copy(fight, ".")
    original, before, outcomes = FILE.read_bytes(), camp.now, Counter()
    for _ in kills("do", "note converted"):
        now = camp.now
        outcomes[now["steps"] - before["steps"]] += 1
        assert now | {"steps": 0} == before | {"steps": 0}
        assert original in [path.read_bytes() for path in Path().glob("camp*.toml")]
    assert outcomes.keys() == {0, 1}
