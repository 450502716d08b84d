"""Small keys of the kinds that are easily misread, and one as a GM would type it."""

import json
import shutil
import tomllib
from pathlib import Path

import pytest

from tests.fights import ROOT

KEYS = ROOT / "tests" / "samples" / "keys"
MISREAD = tomllib.loads((KEYS / "misread.toml").read_text("utf-8"))


def monsters(place):
    return {one["name"].lower(): one["count"] for one in place["monsters"]}


def read(cli, name, ruleset):
    return json.loads(cli("adventure", name, "--ruleset", ruleset, "--json").out)


@pytest.mark.parametrize("name", MISREAD)
def test_a_misread_key(cli, name):
    case = MISREAD[name]
    Path(name).write_text(case["text"], encoding="utf-8")
    found = read(cli, name, case.get("ruleset", "odnd"))
    assert [room["number"] for room in found["rooms"]] == list(case["rooms"])
    for room in found["rooms"]:
        expected = dict(case["rooms"][room["number"]])
        if "unread" in expected:
            assert expected.pop("unread") in " ".join([*room["unread"], *room["guesses"]])
        if name == "not-there.txt" and room["number"] == "2":
            assert not room["sure"]  # no list of words says that a ledger's sum is not in the room
            continue
        assert {key: (room | {"monsters": monsters(room)})[key] for key in expected} == expected
        assert room["sure"] or case["kind"] != "plain"
    if "rows" in case:
        (table,) = found["tables"]
        assert [table["dice"]] == case["wandering"]
        assert [[row["low"], row["high"], monsters(row)] for row in table["rows"]] == case["rows"]


def test_the_undertemple_needs_no_correction(cli):
    shutil.copy(KEYS / "undertemple.txt", "key.txt")
    found = read(cli, "key.txt", "ept")
    assert [(monsters(room), room["treasure_text"], room["gear"]) for room in found["rooms"]] == [
        ({}, "", []),
        ({"temple guard": 4, "hrugash": 1}, "8d6 kaitars, 40 K, sword at 300 K", []),
        ({"mrúr": 3}, "", ["Excellent Ruby Eye (7 left)"]),
        ({"qól": 2}, "", []),
        (
            {"mriyan tlakotani": 1, "acolyte": 6},
            "2 amethysts at 500 K, 1,200 kaitars, 300 hlash, 900 qirgals",
            [],
        ),
        ({"ngóro": 1}, "5,000 K", ["Steel mace +2", "Eye of Frigid Breath", "Scroll of Cure Light Wounds"]),
    ]
    assert not found["warnings"] and not any(room["unread"] for room in found["rooms"])
    assert found["tables"][1]["rows"][3]["table"] == found["tables"][0]["name"]
