"""What the chronicle and the replay tell of an evening, to the GM and to the players."""

import re

import pytest

from affray.rules.history.playback import playback_for
from affray.saves.sessions.reading import read_campaign
from tests.fights import warrior, write

WEEK = 7 * 24 * 3600


@pytest.mark.parametrize(
    "line, is_play",
    [("amend 2 treasure 9", False), ("roll d6", False), ("note x", False), ("damage ana 1", True)],
)
def test_only_real_play_makes_an_evening(camp, monkeypatch, line, is_play):
    camp.begin("odnd", warrior())
    for week, lines in enumerate([["note first", "treasure 1"], ["note second", "treasure 2"], [line]]):
        monkeypatch.setattr("time.time", lambda week=week: 10**9 + week * WEEK)
        camp.do(*lines)
    told = camp("log", "--last").out
    assert "first" not in told and ("second" in told) != is_play
    evenings = playback_for(read_campaign(camp.file)[0].history, players=False).timeline.evenings
    assert evenings == ([0, 2, 4] if is_play else [0, 2])


def test_the_absent_are_marked_for_the_gm_and_hidden_from_the_players(camp):
    camp("new", "--ruleset", "odnd")
    camp.do("add Cleo: fighter 1; hp 4; absent", "add Spy: fighter 1; hp 5", "add Ana: fighter 1; hp 5")
    camp.do("set spy absent=true", "award 50 spy,ana", "damage cleo 99")
    theirs = camp("log", "--players").out
    assert "Cleo" not in theirs and theirs.count("Spy") == 1 and "Experience: Ana 50." in theirs
    assert [line.split(maxsplit=5)[-1] for line in camp("log").out.splitlines()[-3:]] == [
        "dead, absent",
        "absent",
        "active",
    ]


@pytest.mark.parametrize("flags", [(), ("--players",)])
def test_a_salvaged_chronicle_shows_its_gap(camp, flags):
    camp.begin("odnd", warrior()).do("treasure 1", "treasure 20", *["rest 1"] * 20)
    camp.do("meeting 1 orc", "fight", "settle", "treasure 300")
    camp.file.write_bytes(camp.file.read_bytes().replace(b"treasure 20", b"treasure 99"))
    lines = [line.strip() for line in camp("log", *flags).out.splitlines()]
    gap = lines.index("Some steps were lost here, when the file was damaged.")
    assert lines.count(lines[gap]) == 1 and "from 0 to 1" in lines[gap - 1]
    assert any("from 20 to 300" in line for line in lines[gap:])


def test_an_absent_player_can_follow_the_evening(cli, camp):
    camp.begin("odnd", warrior())
    camp("adventure", write("key.md", "# Zz\n\n1. Zzden. A sword +2, a potion of poison and 50 gp.\n"))
    camp.do("go 1", "loot", "meeting 1 orc", "fight")
    assert "fight" not in cli("log", camp.file, "--players").out.lower().replace("0 fights", "")
    camp.do("start", "round", "damage orc 99", "settle")
    log, chronicle = cli("log", camp.file, "--players").out, camp("log", "--players").out
    finds = "The party finds a potion, a sword."
    places = [log.index(text) for text in ("The party enters a room.", finds, "A fight begins.", "Round 1")]
    assert places == sorted(places) and log.count("A fight begins") == 1 and finds in chronicle
    assert not re.search(r"(?i)zz|poison|\+2", log + chronicle)


def test_the_chronicle_follows_the_money(expedition):
    trip = expedition("Ana", "Bor")
    trip.do('meeting 1 orc | fight | start | damage orc 99 | settle treasure="100 gp, 5 sp"')
    lines = trip.do("pay 3"), trip.do("pay 4 to=bor"), trip.do("stash 10"), trip.do("split 20")
    shared = ["Treasure: 100.5.", *(told.splitlines()[0] for told in lines)]
    trip.do("buy ana rope price=1")
    for players in (False, True):
        chronicle = trip.chronicle(players)
        assert all(line in chronicle for line in shared) and ("Ana buys" in chronicle) != players
