"""Every party and encounter that comes with Affray can be played."""

import json

import pytest

from affray.rules.registry import game_named
from tests.fights import ROOT, RULESETS

ENCOUNTERS = [
    *(game_named(ruleset).folder / "demo.toml" for ruleset in RULESETS),
    *(path for path in sorted((ROOT / "examples").glob("*.toml")) if ".session" not in path.name),
]


@pytest.mark.parametrize("path", ENCOUNTERS, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_everyone_in_an_encounter_can_act(cli, path):
    forecast = json.loads(cli("sim", path, "--fights", 30, "--jobs", 1, "--seed", 1, "--json").out)
    assert (forecast["refused"], forecast["not_as_written"].get("Can't attack")) == ({}, None)


@pytest.mark.parametrize("ruleset", RULESETS)
@pytest.mark.slow
def test_a_first_delve_can_be_played_and_has_one_room_to_avoid(cli, ruleset):
    party = "band.toml"
    cli("campaign", "new", party, "--from", game_named(ruleset).folder / "party.toml")
    report = json.loads(
        cli("adventure", "--party", party, "--fights", 40, "--jobs", 1, "--seed", 1, "--json").out
    )
    assert not {"Refused", "Can't attack"} & report["not_as_written"].keys()
    worst, next_worst, *_ = sorted(room["wins"] for room in report["rooms"])
    assert worst < 0.5 and next_worst > 0.7
