import json
import shutil
import tomllib
from pathlib import Path

import pytest

from affray.rules import limits
from affray.rules.forecast.route import route_for
from affray.rules.forecast.simulation import Plan, simulate
from affray.rules.model.dungeon.places import Group
from affray.saves.content.encounter import load_encounter
from affray.saves.sessions.reading import read_campaign
from tests.fights import ROOT, RULESETS, write

KEYS = ROOT / "tests" / "samples" / "keys"
READINGS = tomllib.loads((KEYS / "readings.toml").read_text("utf-8"))
CAMPAIGN = "party.campaign.toml"
PARTIES = {
    "basic": [
        "fighter 1; AC 2; hp 8; sword",
        "dwarf 1; AC 4; hp 8",
        "cleric 1; AC 3; hp 6",
        "elf 1; AC 4; hp 5",
    ],
    "odnd": ["fighter 1; AC 4; hp 8", "fighter 1; AC 3; hp 6", "cleric 1; AC 4; hp 5", "thief 1; AC 7; hp 4"],
    "ept": [
        "warrior 1; AC 4; hp 7",
        "warrior 1; AC 3; hp 6",
        "warrior 1; AC 4; hp 5",
        "priest 1; AC 5; hp 4",
    ],
    "wizards-realm": ["hp 20; armour 3; damage rating 4"] * 4,
}
WIZARD = "magic user 1; AC 9; hp 3; rear; powers Sleep"


def party(cli, *members, ruleset="odnd"):
    cli("campaign", "new", CAMPAIGN, "--ruleset", ruleset)
    cli(
        "campaign",
        "do",
        CAMPAIGN,
        *(f"add {name}: {line}" for name, line in zip("ABCDEF", members, strict=False)),
    )


def forecast(cli, *arguments, fights=100, jobs=1):
    flags = ("--party", CAMPAIGN, "--fights", fights, "--seed", 1, "--jobs", jobs, "--json")
    return json.loads(cli("adventure", *arguments, *flags).out)


def monsters(place):
    return {one["name"].lower(): one["count"] for one in place["monsters"]}


@pytest.mark.parametrize("name", READINGS)
def test_the_sample_keys(cli, name):
    shutil.copy(KEYS / name, name)
    result = cli("adventure", name, "--ruleset", "odnd", "--json")
    found = json.loads(result.out)
    rooms = {
        one["number"]: {"monsters": monsters(one), "treasure": one["treasure"]} for one in found["rooms"]
    }
    rows = [[row["low"], row["high"], monsters(row)] for table in found["tables"] for row in table["rows"]]
    assert (rooms, rows) == (READINGS[name]["rooms"], READINGS[name].get("rows", []))
    assert not result.err and not any(one["unread"] for one in found["rooms"])
    assert list(Path().iterdir()) == [Path(name)] and Path(name).read_bytes() == (KEYS / name).read_bytes()


@pytest.mark.parametrize("ruleset", RULESETS)
@pytest.mark.slow
def test_each_games_adventure_is_understood_and_survivable(cli, ruleset):
    party(cli, *PARTIES[ruleset], ruleset=ruleset)
    found = forecast(cli, fights=40)
    assert len(found["rooms"]) >= 8 and found["tables"][0]["wandering"] and not found["warnings"]
    assert not any(one["unread"] for one in found["rooms"])
    assert all(any(one[key] for one in found["rooms"]) for key in ("monsters", "treasure", "gear"))
    _, *others = sorted(one["wins"] for one in found["rooms"])  # one room may be better avoided
    assert min(others) >= 0.75


@pytest.mark.slow
def test_a_room_agrees_with_the_simulator(cli):
    party(cli, "fighter 1; AC 4; hp 8", "fighter 1; AC 4; hp 8")
    key = write("key.txt", "1. Den. 3 orcs.\n2. Hall. Bare.")
    den, hall = forecast(cli, key, fights=1500)["rooms"]
    write(
        "den.toml",
        'ruleset = "odnd"\ncombatant = [{ from = "Orc", count = 3 },\n'
        '{ name = "A", count = 2, side = "party", profession = "fighter", level = 1, ac = 4, hp = 8 }]',
    )
    state = load_encounter(Path("den.toml")).start(1)[0]
    results = simulate(Plan(state, 2, hp_unrolled=True), range(1500))
    deaths = sum(n for who, n in results.deaths.items() if state.combatants[who].side == "party")
    assert den["wins"] == pytest.approx(results.wins["party"] / 1500, abs=0.05)
    assert den["deaths"] == pytest.approx(deaths / 1500, abs=0.1)
    assert (hall["wins"], hall["deaths"]) == (1, 0)


@pytest.mark.slow
def test_a_route_wears_the_party_down(cli):
    party(cli, *PARTIES["odnd"][:2], WIZARD)
    key = write("key.txt", "1. A. 4 orcs.\n2. B. Bare.\n3. C. 4 orcs.\n4. D. 1d4 orcs.")
    found = forecast(cli, key, "--route", "1,2,3,1,4")
    first, bare, third, again, last = found["route"]["rooms"]
    assert first | {"number": "2"} == bare and third | {"number": "1"} == again
    assert first["spells"] < 0.5 and first["hp"] > third["hp"] > last["hp"]
    assert third["wins"] < found["rooms"][0]["wins"] * found["rooms"][2]["wins"] - 0.15
    assert (found["route"]["wins"], found["route"]["deaths"]) == (last["wins"], last["deaths"])
    assert forecast(cli, key, "--route", "1,2,3,1,4", jobs=2) == found


def test_a_route_keeps_spells_for_the_fight_that_needs_them(cli):
    party(cli, "fighter 6; AC 2; hp 40", "magic user 5; AC 9; hp 20; spells Fire Ball")
    key = write("key.txt", "1. A. 1 kobold.\n2. B. 2 trolls.")
    thrifty = forecast(cli, key, "--route", "1,2", fights=20)
    lavish = forecast(cli, key, "--route", "1,2", "--policy", "random", fights=20)
    assert (thrifty["policy"], thrifty["route"]["policy"]) == ("random", "thrifty")
    assert [one["spells"] for one in thrifty["route"]["rooms"]] == [1, 0]
    assert lavish["route"]["rooms"][0]["spells"] < 0.7
    assert "Troll" in thrifty["not_as_written"]["Their notes are not played"]
    assert "Fire Ball (2d4)" in cli("adventure", key, "--party", CAMPAIGN, "--fights=2", "--jobs=1").out


def test_the_absent_and_the_dead_stay_out(cli):
    party(cli, "fighter 1; AC 9; hp 1", "fighter 9; AC 2; hp 90; absent", "fighter 9; AC 2; hp 90")
    cli("campaign", "do", CAMPAIGN, "damage C 200")
    state = read_campaign(Path(CAMPAIGN))[0].history.state
    route = route_for(state, [[Group("Ogre", "2", {"hd": "4", "ac": 5})]], (), 1)
    (odds,) = route.simulator().run(range(30)).forecasts()
    assert (odds.wins, odds.deaths) == (0, 1)
    cli("campaign", "do", CAMPAIGN, "damage A 200")
    assert "No member" in cli("adventure", "--party", CAMPAIGN, expect=1).err


def test_the_report_is_text_with_charts(cli):
    party(cli, *PARTIES["odnd"])
    key = write("key.txt", "1. Den\x1b[2J. 2 kobolds and 3 stirges.\n2. Hall. 5 gp.")
    result = cli("adventure", key, "--party", CAMPAIGN, "--fights", 20, "--jobs", 1, "--route", "1")
    assert all(text in result.out for text in ("Kobold ×2", 'Unread: "3 stirges"', "█", "At the start"))
    assert "\x1b" not in result.out and result.err == ""


@pytest.mark.parametrize(
    ("text", "flags", "message"),
    [
        ("1. A.", [], "Give --ruleset"),
        ("1. A.", ["--ruleset", "odnd", "--route", "1"], "needs a party"),
        ("1. A.", ["--party", CAMPAIGN, "--route", "1,9"], 'no room "9"'),
        ("1. A.", ["--party", CAMPAIGN, "--ruleset", "ept"], "the party is of"),
        ("1. A.", ["--party", "key.txt"], "not a campaign"),
        ("", ["--ruleset", "odnd"], "it is empty"),
        ("Just a story.", ["--ruleset", "odnd"], "no rooms"),
        ("x" * (limits.KEY_BYTES + 1), ["--ruleset", "odnd"], "limit of 2 MiB"),
        ("".join(f"{n}. A.\n" for n in range(1, limits.ROOMS + 2)), ["--ruleset", "odnd"], "limit of 5,000"),
        ("1. " + "x " * limits.ROOM_LENGTH, ["--ruleset", "odnd"], "limit of 50,000"),
    ],
    ids=range(10),
)
def test_refusals(cli, text, flags, message):
    party(cli, PARTIES["odnd"][0])
    assert message in cli("adventure", write("key.txt", text), *flags, expect=1).err
