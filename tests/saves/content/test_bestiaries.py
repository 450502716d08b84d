"""The bestiaries that come with Affray."""

import pytest

from affray.rules.combat.entries import sheet_of, starting_hp
from affray.rules.model.combatant import Combatant
from affray.rules.model.rulebook import Rulebook
from affray.rules.registry import game_named
from affray.saves.content.library import Library
from affray.saves.readers.keys.adventure import read_adventure
from tests.expedition import built_in_library
from tests.fights import RULESETS, write


@pytest.mark.parametrize("ruleset", RULESETS)
def test_every_entry_makes_a_combatant(ruleset):
    library = Library(game_named(ruleset))
    rules = Rulebook(library.game)
    for source in library.sources():
        # Entries are read only when they are wanted, which needs each field under its own name.
        assert all(dict(entry) for entry in source.entries)
        assert starting_hp(rules, library.resolved(source.entries[0])), source.name
    assert library.problems == []


def test_the_bestiaries_are_whole():
    def names(ruleset):
        return [one.name for one in built_in_library(ruleset).sources() if one.path.name == "library.toml"]

    assert len(names("basic")) == 233
    assert len({name.partition(" (")[0] for name in names("ept")} - {"Ssú hypnotist"}) == 68


@pytest.mark.parametrize(
    "name, thac0, saves, worth, treasure",
    [
        ("Acolyte", 19, (11, 12, 14, 16, 15), 10, ("type U", None)),
        ("Goblin", 19, (14, 15, 16, 17, 18), 5, ("type R per creature", "type C")),
        ("Noble", 17, (12, 13, 14, 15, 16), 35, ("type V x3", None)),
        ("Hill Giant", 12, (8, 9, 10, 10, 12), 650, (None, "type E + 5000 gp")),
        ("Dragon Turtle", 5, (4, 5, 6, 5, 8), 9000, (None, "type H")),
        ("Displacer Beast", 14, (8, 9, 10, 11, 12), 500, (None, "type D")),
    ],
)
def test_basic_monsters_have_their_sources_figures(name, thac0, saves, worth, treasure):
    game, entry = game_named("basic"), built_in_library("basic").resolved({"from": name})
    rules, one = Rulebook(game), Combatant(1, name, "foes", name, 1, 1, sheet_of(game, entry))
    profile = game.profile(rules, one.sheet)
    assert (profile.thac0, profile.saves, game.worth(rules, one, one)) == (thac0, saves, worth)
    assert (entry.get("carries"), entry.get("hoard")) == treasure


@pytest.mark.parametrize(
    "ruleset, words, hit_dice",
    [
        ("basic", "2 carrion crawlers", "3+1*"),
        ("basic", "a gray ooze", "3*"),
        ("basic", "an owlbear", "5"),
        ("basic", "4 lizardmen", "2+1"),
        ("basic", "3 giant spiders", "2*"),
        ("basic", "2 hell hounds", "5*"),
        ("basic", "a rust monster", "5"),
        ("basic", "a six-headed hydra", "6"),
        ("basic", "5 cavemen", "2"),
        ("basic", "a green dragon", "8**"),
        ("ept", "3 Feshenga", "5"),
        ("ept", "a large Haqél", "15"),
        ("ept", "2 Sró", "9"),
    ],
)
def test_a_key_finds_a_common_monster(ruleset, words, hit_dice):
    path = write("key.md", f"1. Hall. Here are {words}.\n\n2. Stairs. Empty.\n")
    room, _ = read_adventure(path, Rulebook(game_named(ruleset)), built_in_library(ruleset)).rooms
    assert [group.entry.get("hd") for group in room.monsters] == [hit_dice]
