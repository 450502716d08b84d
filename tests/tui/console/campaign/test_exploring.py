"""Exploring, from the shell."""

import json


def test_the_json_has_the_marching_order_and_the_journey(cli):
    cli("campaign", "new", "c.toml", "--ruleset", "odnd")
    cli("do", "c.toml", *(f"add {name}: fighter 1; hp 9" for name in ("Ana", "Bor", "Cleo")))
    cli("do", "c.toml", "march cleo,ana bor", "wait 2", "travel 3 forest check=1,6 lost=6,1")
    shown = json.loads(cli("campaign", "show", "c.toml", "--json").out)
    wanted = {
        "marching_order": [["Cleo", "Ana"], ["Bor"]],
        "time": "06:20",
        "terrain": "forest",
        "miles": 15,
        "days_to_go": 1,
        "lost": True,
        "rest_due": False,
    }
    assert {key: shown[key] for key in wanted} == wanted
    assert "OK" in cli("check", "c.toml").out
