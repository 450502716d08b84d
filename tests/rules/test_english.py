import re

import pytest

from affray.rules.english import IN_WORDS, in_figures, plural_of, plurals, singular, singulars

NOUNS = [
    pair.split("/")
    for pair in re.split(
        r",\s+",
        """Orc/Orcs, Wolf/Wolves, Werewolf/Werewolves, Elf/Elves, Dwarf/Dwarves, Thief/Thieves, Chief/Chiefs,
        Zombie/Zombies, Pixie/Pixies, Harpy/Harpies, Mummy/Mummies, Monkey/Monkeys, day/days, pie/pies,
        Lizard Man/Lizard Men, Bowman/Bowmen, Human/Humans, Shaman/Shamans, specimen/specimens, omen/omens,
        Woman/Women, Mouse/Mice, chalice/chalices, pumice/pumices, Ox/Oxen, box/boxes, Sphinx/Sphinxes,
        battle axe/battle axes, Torch/Torches, Lich/Liches, Horse/Horses, Ooze/Oozes, glove/gloves,
        knife/knives, staff/staves, Octopus/Octopuses, Pegasus/Pegasi, Cyclops/Cyclopes, Hero/Heroes,
        compass/compasses, potion of healing/potions of healing, Staff of Wolves/Staves of Wolves""",
    )
]


@pytest.mark.parametrize(("one", "several"), NOUNS)
def test_one_and_several(one, several):
    assert (plural_of(one), plural_of(several)) == (several, several)
    assert (singular(one), singular(several), singular(several.upper())) == (one, one, one.upper())
    if " of " not in one:
        assert several.lower() in plurals(one.lower()) and one.lower() in singulars(several.lower())


@pytest.mark.parametrize("name", ["Ssú", "Hláka", "R2", "NPC"])
def test_a_name_that_is_no_english_noun_has_no_plural(name):
    assert plural_of(name) == name


@pytest.mark.parametrize(
    ("words", "number"),
    [
        ("six", 6),
        ("twenty-five", 25),
        ("half a dozen", 6),
        ("a brace of", 2),
        ("three pairs of", 6),
        ("2 dozen", 24),
        ("three score and ten", 70),
        ("two hundred", 200),
        ("a hundred and one", 101),
        ("twelve hundred", 1200),
        ("two thousand five hundred and six", 2506),
    ],
)
def test_numbers_in_words(words, number):
    assert re.fullmatch(IN_WORDS, words) and in_figures(words) == str(number)
