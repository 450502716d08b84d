import re

import pytest
from markdown_it import MarkdownIt

from tests.fights import creature, warrior, write_encounter


def test_the_recap_has_the_outcome_turning_points_and_scores(cli):
    path = write_encounter("ept", warrior(level=6), creature(count=2, hp=4))
    cli("do", path, "attack thug1 ana hit=19 damage=3", "round", "attack ana thug1 hit=19 damage=18")
    told = cli("log", path).out
    assert "Won by party after 2 rounds." in told
    assert "Round 2: Thug 1 dies, at the hands of Ana. Thug 2 dies" in told
    assert re.search(r"Ana +party +active +17/20 +8 +3 +2 +25\n", told)


@pytest.mark.parametrize(
    "name",
    ["[/]", "*a* _b_", "a|b", "<b>x</b>", "[x](y)", "`c` \\", "# h", "1. one", "- x", "&amp;", "~~s~~"],
)
def test_names_stay_literal_in_markdown(cli, name):
    path = write_encounter("ept", warrior(name), creature())
    cli("do", path, f'attack "{name}" thug hit=20 kill=20')
    markdown = cli("log", path, "--format=markdown").out
    inline = [one for one in MarkdownIt("js-default").parse(markdown) if one.type == "inline"]
    texts = [child.content for one in inline for child in one.children if child.type == "text"]
    assert name in texts
    assert any(text.startswith(f"{name} hits Thug") for text in texts)


@pytest.mark.parametrize("format", ["text", "markdown"])
def test_the_players_log_holds_no_secret(cli, format):
    lurker = creature("Zyzzyx", hp=4321, hidden=True, notes="weak to salt")
    path = write_encounter("ept", warrior(), creature(hp=987, notes="a spy"), lurker)
    cli(
        "do",
        path,
        "attack zyzzyx ana hit=19 damage=2",
        "attack ana thug hit=19 damage=6",
        "note the vault code",
    )
    cli(
        "do",
        path,
        "next",
        "next",
        "effect zyzzyx prone",
        "damage zyzzyx 9999",
        "add Qwop hd=1 hidden=true",
        "remove qwop",
    )
    told = cli("log", path, "--players", "--format", format).out
    assert not re.search("Zyzzyx|4321|salt|spy|vault|987|981|Qwop|prone", told)
    assert "Ana loses 2" in told and "Thug is hurt" in told


def test_a_reveal_does_not_uncover_what_was_done_in_hiding(cli):
    path = write_encounter("ept", warrior(), creature("Lurker", hidden=True))
    cli("do", path, "attack lurker ana hit=1", "set lurker hidden=false", "attack ana lurker hit=1")
    told = cli("log", path, "--players").out
    assert "Lurker appears" in told and "Ana misses Lurker" in told and "Lurker misses" not in told
