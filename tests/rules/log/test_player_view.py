"""What the players are handed, not only what is drawn from it."""

import msgspec
import pytest

from affray.rules.registry import game_named
from affray.saves.sessions.playback import PlayersStory
from tests.fights import RULESETS, creature, warrior


def handed_to_players(table):
    story = PlayersStory(table.session.history)
    sighted = [story.sightings(number) for number in range(1, story.end + 1)]
    return msgspec.json.encode([story.view, sighted, story.recap()]).decode()


def test_notes_and_sheets_stay_with_the_gm(fight):
    told = handed_to_players(fight("ept", warrior(), creature(notes="weak to salt", move="burrows")))
    assert "Thug" in told and "salt" not in told and "burrows" not in told


def test_a_disguise_keeps_its_true_kind(fight):
    told = handed_to_players(fight("ept", warrior(), creature("Beggar", kind="Tsú'uru")))
    assert "Beggar" in told and "Tsú'uru" not in told


def test_an_effect_is_known_by_its_name_alone(fight):
    table = fight("ept", warrior(), creature())
    table.do("effect thug blessed attack=731 defense=732 damage=733 turns=734")
    told = handed_to_players(table)
    assert "blessed" in told and "73" not in told


def test_a_foes_numbers_and_sums_are_not_handed_over(fight):
    table = fight("ept", warrior(damage_bonus=417), creature(hp=5000))
    assert "417 = 420. Thug has 4580 left" in table.do("attack ana thug hit=19 damage=3")
    told = handed_to_players(table)
    assert "hit" in told and not [number for number in ("417", "420", "4580", "5000") if number in told]


@pytest.mark.parametrize("ruleset", RULESETS)
def test_no_players_template_shows_a_sum(ruleset):
    templates = [text for kind in game_named(ruleset).kinds.values() for text in (kind.public, kind.party)]
    assert any(templates) and not [text for text in templates if "{sum" in text or "{terms" in text]
