import re
import subprocess
import tomllib
from collections import Counter
from itertools import groupby
from pathlib import Path
from random import Random
from textwrap import fill

import pytest

from affray.rules.combat.entries import most_of
from affray.rules.combat.traits import routine_of
from affray.rules.dice.notation import parse_dice
from affray.rules.errors import AffrayError
from affray.rules.model.rulebook import Rulebook
from affray.rules.registry import game_named
from affray.saves.content.encounter import load_encounter, parse_encounter
from affray.saves.readers.importer import read_text
from affray.saves.readers.stat_lines.imported import Choices
from tests.fights import SAMPLES
from tests.terminal import PYTHON_AFFRAY

LINES = tomllib.loads((SAMPLES / "statlines.toml").read_text("utf-8"))["line"]
ORCS = "6 Orcs: AC 6; HD 1; hp 4, 7, 3, 5, 2, 6; #AT 1; Dmg 1-6; ML 8"


def read(text, ruleset="odnd", **choices):
    return read_text(text, Rulebook(game_named(ruleset)), "T", Choices(**choices))


def values_of(entries):
    first = entries[0]
    blows = [blow.dice for blow in routine_of(first)] or [parse_dice(first.get("damage", "0"))] * first.get(
        "attacks", 1
    )
    counted = all(isinstance(one.get("count", 1), int) for one in entries)
    return first | {
        "name": first.get("kind", first["name"]),
        "count": sum(map(most_of, entries)),
        "count_dice": first.get("count"),
        "hp": [one.get("hp") for one in entries for _ in range(most_of(one))] if counted else [],
        "hp_dice": first.get("hp"),
        "attacks": len(blows),
        "damage": [str(dice) for dice in blows if dice and dice.pool],
    }


def expected_of(line):
    right = {key: value for key, value in line.items() if key not in ("text", "style", "note")}
    right |= {key: str(parse_dice(right[key])) for key in ("count_dice", "hp_dice") if key in right}
    return right | {"damage": [str(parse_dice(dice)) for dice in right["damage"]]}


@pytest.mark.parametrize("width", [999, 61, 37, 24])
@pytest.mark.parametrize("line", LINES, ids=lambda line: line["text"][:20])
def test_each_line_gives_its_values_however_it_is_wrapped(line, width):
    found, right = values_of(read(fill(line["text"], width), hit_dice={"": "5"}).entries), expected_of(line)
    if width < 30:
        right.pop("name", None)  # a name that is itself cut in two can't be told from a description
    assert {key: found.get(key) for key in right} == right


def test_all_the_named_lines_at_once():
    named = [line for line in LINES if "name" in line]
    entries = read("\n".join(line["text"] for line in named)).entries
    kinds = [list(group) for _, group in groupby(entries, lambda one: one.get("kind", one["name"]))]
    for line, group in zip(named, kinds, strict=True):
        assert {key: values_of(group).get(key) for key in expected_of(line)} == expected_of(line)


@pytest.mark.parametrize(
    "text, right",
    [
        (ORCS, {"name": "Orcs", "hp": [4, 7, 3, 5, 2, 6], "ac": 6, "damage": ["d6"], "morale": 8}),
        (
            "12. GUARD ROOM. Behind a table, four goblins (AC 6, HD 1-1, hp 3 each, #AT 1, D 1-6) "
            "play at dice. They have 20 gp.",
            {"name": "goblins", "hp": [3] * 4, "hd": "1-1"},
        ),
        (
            "In the 10 foot pit lives a giant toad (AC 7; HD 2+2; hp 11; Dmg 2-5).",
            {"name": "giant toad", "count": 1, "damage": ["d4+1"]},
        ),
        ("Three orcs guard the door (AC 6, HD 1, D 1d6).", {"name": "orcs", "count": 3}),
        (
            "**Mire Cat**\nA spotted cat that hunts among the reeds by night.\n"
            "**AC** 6 [13], **HD** 2** (9hp), **Att** 1 × bite (1d6)",
            {"name": "Mire Cat", "hp": [9]},
        ),
        (
            "Bog Hag\nArmor Class: -1\nHit Dice: 7+3\nNo. of Attacks: 3\n"
            "Damage/Attack: 1-3/1-3/2-12\nMorale: 9",
            {"name": "Bog Hag", "ac": -1, "damage": ["d3", "d3", "2d6"]},
        ),
        (
            "Imps (2d4): ac 2, hd 1/3, atk 2 claws (1d2 each)",
            {"count_dice": "2d4", "hd": "1/2", "hp_dice": "d2", "damage": ["d2", "d2"]},
        ),
        ("1d10x10 Pixies: AC 0, HD 1, Dam 1d4", {"count_dice": "d10x10", "ac": 0}),
        (
            "Ogre x2, 4+1 HD, AC 5, 19 hp, club 1d10",
            {"name": "Ogre", "hp": [19, 19], "hd": "4+1", "damage": ["d10"]},
        ),
        ("Owl: AC 10; HD 2; #AT 2 claws/1 bite; D 1d3/1d8", {"ac": 9, "damage": ["d3", "d3", "d8"]}),
    ],
)
def test_lines_of_other_shapes(text, right):
    found = values_of(read(text).entries)
    assert {key: found.get(key) for key in right} == right


def test_known_specials_are_attached_and_the_import_says_what_it_did():
    roster = read("Lurker: AC 16; HD 3; #AT 2; Dmg 1d4/1d6 + poison; SA Regeneration (3), glows; AL C")
    (entry,) = roster.entries
    assert (entry["routine"], entry["regenerate"]) == (("blow d4", "blow d6 + Poison"), 3)
    assert "glows" in entry["notes"] and "AL C" in entry["notes"]
    for told in ("taken from 20", "sets off Poison", "Regeneration (3) is attached", "AL C"):
        assert told in " ".join(roster.notes)


@pytest.mark.parametrize(
    "text, message",
    [
        ("Hydra: AC 5, HD 5-12", "is a range"),
        ("3 Orcs: AC 6; HD 1; hp 4, 7", "2 figures for 3"),
        ("Orc: AC 6; HD 1; hp 4/7", "several creatures or one wounded"),
        ("Lurker: AC 6; hp 4", "no hit dice"),
        ('[{"name": "Orc"}]', "it is JSON"),
    ],
)
def test_what_is_unclear_is_refused_with_its_cause(text, message):
    with pytest.raises(AffrayError, match=message):
        read(text)


def test_stat_lines_come_from_stdin_and_play():
    command = [*PYTHON_AFFRAY, "import", "-", "--ruleset=ept", "-o", "orcs.toml"]
    subprocess.run(command, input=f"{ORCS}\nOrcs: AC 5; HD 2; hp 9".encode(), capture_output=True, check=True)
    state = load_encounter(Path("orcs.toml")).start(1)[0]
    assert [(one.name, one.hp) for one in state.combatants.values()][-2:] == [("Orcs 6", 6), ("Orcs 7", 9)]


PIECES = [piece for line in LINES for piece in re.findall(r"\w+|\W", line["text"])] + [
    "\n",
    "\n\n",
    "9" * 30,
    "0",
    "\x1b",
    "²",
]


@pytest.mark.slow
def test_any_text_gives_entries_or_a_refusal():
    random, outcomes, game = Random(1), Counter(), game_named("odnd")
    for _ in range(500):
        pieces = re.findall(r"\w+|\W", random.choice(LINES)["text"])
        for _ in range(random.randrange(8)):
            at = random.randrange(len(pieces) + 1)
            pieces[at : at + random.randrange(3)] = random.choices(PIECES, k=random.randrange(4))
        try:
            roster = read("".join(pieces))
            assert (
                parse_encounter(Path("a.toml"), roster.as_encounter(game).encode()).entries == roster.entries
            )
            outcomes["read"] += 1
        except AffrayError as error:
            outcomes["refused"] += 1
            assert not str(error).startswith("a.toml"), pieces
    assert outcomes["read"] > 160 and outcomes["refused"] > 30
