"""What a campaign does when the GM gives only the obvious command."""

import re

import pytest

from tests.fights import warrior, write

KEY = """# The Pit

# Level 1

## 1. Gate
Dust.

## 2. Den
3 goblins.

## Wandering monsters
| d6 | Met |
|---|---|
| 1-6 | 2 ghouls |

# Level 3

## 4. Vault
More dust.
"""


@pytest.fixture
def pit(camp):
    write("caves.md", "# The Caves\n\n## 1. Mouth\nBats' droppings.\n")
    camp.begin("odnd", warrior(), warrior("Bor"))("adventure", write("pit.md", KEY))
    return camp


@pytest.mark.parametrize(
    ("lines", "depth"),
    [
        ([], 0),
        (["go 1"], 1),
        (["go 4"], 3),
        (["depth 2", "go 1"], 1),
        (["adventure caves.md", "go 1"], 1),
        (["adventure caves.md", "depth 2", "go 1"], 2),
        (["depth 2", "go 4"], 3),
        (["go 4", "depth 0"], 0),
        (["go 4", "depth 0", "rest 7", "go 4"], 3),
        (["go 1", "depth 0", "rest 7", "go 1"], 1),
    ],
)
def test_a_room_is_on_a_dungeon_level(pit, lines, depth):
    told = pit.do(*lines, "wait 2 check=1,1").out
    assert (pit["depth"], "Wandering monsters" in told) == (depth, depth > 0)


def test_a_correction_that_enters_a_room_meets_the_keys_own_wanderers(pit):
    pit.do("note outside", "wait 1 check=6", "amend 2 go 1")
    assert pit["meeting"]["monsters"] == [{"name": "Ghoul", "count": 2}]
    assert "differ" not in pit.cli("check", pit.file).out


@pytest.mark.parametrize("line", ["meeting 3 goblins", "go 2"])
def test_another_dungeon_lets_the_meeting_go(pit, line):
    assert re.search("(?i)avoids goblins? ×3", pit.do(line, "adventure caves.md").out)
    assert pit["meeting"] is None


def test_the_same_dungeon_keeps_its_meeting(pit):
    pit.do("meeting 3 goblins", "adventure pit.md", "adventure caves.md same")
    assert pit["meeting"]["monsters"] == [{"name": "Goblin", "count": 3}]


def test_a_room_remembers_those_who_were_left_for_another_dungeon(pit):
    pit.do("go 2", "meeting 5 goblins", "adventure caves.md", "adventure pit.md", "go 2")
    assert pit["meeting"]["monsters"] == [{"name": "Goblin", "count": 5}]


@pytest.mark.parametrize(
    ("lines", "news", "day"),
    [
        (["meeting 2 orcs", "rest 14"], "avoids orcs", 1),
        (["meeting 2 orcs", "wait 3 days"], "avoids orcs", 1),
        (["rest 14", "meeting 2 orcs", "rest 2"], "avoids orcs", 15),
        (['effect bor venom then=dead for="2 turns"', "rest 14"], "Bor dies", 1),
        (["rest 1", 'effect bor venom then=dead for="50 hours"', "wait 9 days"], "Bor dies", 4),
        (['effect bor venom then=dead for="2 turns"', "rest 14", "note Home"], "Home", 15),
    ],
)
def test_the_chronicle_files_each_thing_under_the_day_that_it_happened(pit, lines, news, day):
    pit.do(*lines)
    before, found, _ = pit("log").out.partition(news)
    assert found and re.findall(r"Day (\d+)", before)[-1] == str(day)
