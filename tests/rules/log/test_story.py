"""How a step is told to the players, and what they are told of themselves."""

import pytest

from affray.rules.engine import RollNeeded
from affray.rules.history.display import display_of
from affray.rules.log.player_view import RollCall, player_view, roll_call
from affray.rules.log.wording import ROLL_PURPOSES, VERB_PURPOSES, names_text
from affray.rules.registry import game_named
from tests.fights import RULESETS, WR, creature, hero, orc, warrior

ZED = warrior("Zed", profession="magic-user", level=5, powers=["Sleep", "Fire Ball"])


def display(table, title="T"):
    return display_of(title, table.session.history)


def told(table, line):
    table.do(line)
    return list(display(table).story[-1])


def card(table):
    return display(table).view.combatants[0].card


def test_a_spell_on_a_crowd_is_told_cause_first_with_like_results_gathered(fight):
    table = fight("odnd", ZED, creature("Orc", count=30, hp=12), creature("Ogre", hp=5))
    assert told(table, "cast zed sleep orc* targets=5") == ["Zed casts Sleep. Orcs 1 to 5 fall asleep."]
    assert sum(one.standing for one in display(table).view.combatants if not one.own) == 26
    lines = told(table, f"cast zed fire @foes damage=14 force save={'1,' * 26}20,1,20,20,20")
    assert lines == [
        "Zed casts Fire Ball.",
        "Orcs 1 to 26 and 28 die.",
        "Orcs 27, 29 and 30 save, but are hurt.",
        "Ogre saves, but dies.",
    ]
    assert display(table).latest_lines()[-4:] == lines


def test_a_step_longer_than_the_log_stays_whole(fight):
    party = [warrior(f"Hero {letter}", hp=20 + n) for n, letter in enumerate("ABCDEFGHIJKLMN")]
    table = fight("odnd", ZED | {"side": "foes"}, *party)
    table.do("cast zed fire @party damage=10")
    lines = display(table).latest_lines()
    assert (lines[0], len(lines)) == ("Zed casts Fire Ball.", 15)


def test_blows_at_one_target_are_gathered_and_their_wounds_add_up(fight):
    sure = {"hit_bonus": 30, "damage": "2"}
    foes = (
        creature("Wolf", count=3, **sure),
        creature("Bear", attacks=2, **sure),
        creature("Rat", hit_bonus=-30),
    )
    assert told(fight("odnd", warrior(), *foes), "attack @foes ana") == [
        "Rat misses Ana. Wolves 1 to 3 hit Ana. Bear hits Ana twice. Ana loses 10 and has 10 left."
    ]


def test_a_save_against_what_a_blow_carries_comes_after_the_wound(fight):
    table = fight("odnd", warrior(), creature("Ghoul", routine=["bite 2 + Paralysis"]))
    assert told(table, "attack ghoul ana hit=20 save=20") == [
        "Ghoul hits Ana. Ana loses 2 and has 18 left, but saves."
    ]


@pytest.mark.parametrize(
    ("label", "begins", "ends"),
    [
        ("asleep", "Ana falls asleep.", "Ana wakes up."),
        ("paralysed", "Ana is paralysed.", "Ana is no longer paralysed."),
        ("speed", "Ana is under the effect of speed.", "Ana is no longer under the effect of speed."),
        ("torch", "Ana has a light.", "Ana's torch goes out."),
    ],
)
def test_an_effect_is_a_sentence(fight, label, begins, ends):
    table = fight("odnd", warrior(), creature())
    assert told(table, f"effect ana {label}") + told(table, f"clear ana {label}") == [begins, ends]


@pytest.mark.parametrize(
    ("kind", "plural"),
    [
        *[("Lizard Man", "Lizard Men"), ("Human", "Humans"), ("Mummy", "Mummies"), ("Witch", "Witches")],
        *[("Dwarf", "Dwarves"), ("Guards", "Guards"), ("Ssú", "Ssú"), ("Priest of Set", "Priests of Set")],
    ],
)
def test_plurals(kind, plural):
    assert names_text([f"{kind} 2", f"{kind} 1"]) == f"{plural} 1 and 2"


def test_scattered_numbers_become_a_count():
    assert names_text([f"Orc {number}" for number in range(1, 30, 2)]) == "15 Orcs"


def test_the_outcome_goes_by_those_in_sight(fight):
    table = fight("odnd", warrior(), creature(), creature("Lurker", hidden=True))
    outcomes = []
    for line in (
        "effect thug asleep",
        "damage thug 99",
        "remove thug",
        "set lurker hidden=false",
        "damage ana 99",
    ):
        table.do(line)
        outcomes.append(player_view(table.state).outcome)
    assert outcomes == ["", "won", "won", "", "lost"]
    assert not player_view(fight("odnd", warrior(), creature(hidden=True)).state).outcome


def test_a_title_does_not_name_one_who_is_hidden(fight):
    table = fight("odnd", warrior(), creature("Orc"), creature("Ghoul"), start=False)
    table.do("set ghoul hidden=true", "start")
    assert [display(table, title).title for title in ("Ghoul's den", "Orcs!")] == ["A fight", "Orcs!"]
    table.do("set ghoul hidden=false")
    assert display(table, "Ghoul's den").title == "Ghoul's den"


@pytest.mark.parametrize(
    ("change", "title"),
    [
        ("set orc3 hidden=true", "Ghoul, Orc ×2"),
        ("set ghoul hidden=true", "Orc ×3"),
        ("set ghoul name=Beggar", "Beggar, Orc ×3"),
        ("remove orc3", "Ghoul, Orc ×2"),
    ],
)
def test_a_meetings_title_counts_only_those_in_sight(fight, change, title):
    table = fight("odnd", warrior(), creature("Orc", count=3), creature("Ghoul"), start=False)
    table.do(change, "start")
    assert display(table, "Orc ×3, Ghoul").title == title


def test_a_card_has_only_the_plain_name_of_what_is_not_identified(fight):
    table = fight("odnd", warrior(gear=["Potion of Speed", "Potion of Healing"]), creature(gear=["ruby"]))
    table.do('give ana "Plate +2" as="shining plate"', "unidentified speed", "unidentified healing")
    assert (card(table).armour, card(table).gear) == ("AC 3", ("a potion ×2", "shining plate"))
    assert display(table).view.combatants[1].card is None
    assert told(table, "use ana speed") == ["Ana uses a potion. Ana is hasted."]
    assert "Plate +2 is identified" in table.do("identify plate")
    assert (card(table).armour, card(table).gear) == ("AC 1", ("a potion", "Plate +2"))
    table.refuse("identify plate", "identified already")
    table.refuse("unidentified crown", 'There is no "crown"')


def test_an_unidentified_wand_keeps_its_name_and_charges_to_itself_as_it_changes_hands(fight):
    table = fight(
        "odnd", warrior(), ZED | {"gear": ["Wand of Cold (9 charges) (known as a bone wand)"]}, creature()
    )
    assert "Wand of Cold (8 left)" in table.do("use zed wand thug", "give ana wand from=zed")
    assert card(table).gear == ("a bone wand",) and "Cold" not in str(display(table).story)
    table.do("identify wand holder=ana")
    assert card(table).gear == ("Wand of Cold (8 charges)",)


def test_a_card_leaves_out_secret_powers_and_an_allys_abilities(fight):
    lure = {"name": "Lure", "effect": {"name": "lured", "secret": True}}
    mule = creature("Mule", side="party", powers=["Paralysis"])
    table = fight("odnd", warrior(powers=["Lure", "2 Sleep"]), mule, powers=[lure])
    spells = [
        [(spell.name, spell.left) for spell in one.card.spells] for one in display(table).view.combatants
    ]
    assert spells == [[("Sleep", 2)], []]


def test_armour_in_wizards_realm(fight):
    assert card(fight(WR, hero(armour=4), orc())).armour.startswith("Armor Rating 4, Defense Number ")


@pytest.mark.parametrize(
    ("line", "call"),
    [
        ("attack ana thug", RollCall("Ana", "d20", "to hit")),
        ("cast thug paralysis ana force", RollCall("Ana", "d20", "to save")),
        ("attack thug ana", None),
        ("cast lurker paralysis ana force", None),
        ("cast thug lure ana force", None),
        ("round", None),
    ],
)
def test_only_a_players_open_roll_is_called(fight, line, call):
    lure = {"name": "Lure", "save": "spells", "effect": {"name": "lured", "secret": True}}
    foes = creature(real_dice=True), creature("Lurker", hidden=True)
    table = fight("odnd", warrior(real_dice=True), *foes, powers=[lure])
    table.do("effect ana hexed escape=50 secret")
    with pytest.raises(RollNeeded) as needed:
        table.session.run(line, [])
    assert roll_call(table.state, needed.value) == call


def test_anyone_may_roll_the_partys_initiative(fight):
    table = fight("odnd", warrior(real_dice=True), creature(), start=False, initiative="side")
    with pytest.raises(RollNeeded) as needed:
        table.session.run("start", [])
    assert str(roll_call(table.state, needed.value)) == "The party rolls d6 for initiative"


@pytest.mark.parametrize(
    ("line", "purpose"),
    [
        ("use ana speed", "for how long it lasts"),
        ("use ana healing", "for healing"),
        ("save ana poison", "to save"),
    ],
)
def test_a_die_says_what_it_is_for(fight, line, purpose):
    table = fight("odnd", warrior(real_dice=True, gear=["Potion of Speed", "Potion of Healing"]), creature())
    with pytest.raises(RollNeeded) as needed:
        table.session.run(line, [])
    assert roll_call(table.state, needed.value).purpose == purpose


@pytest.mark.parametrize("ruleset", RULESETS)
def test_every_die_of_an_attack_or_a_power_has_a_purpose(ruleset):
    game = game_named(ruleset)
    for action in (*game.actions, game.verbs["cast"]):
        for roll in action.rolls:
            # Affray counts a thing's charges itself.
            assert roll.name == "charges" or ROLL_PURPOSES.get(roll.name) or VERB_PURPOSES.get(action.verb)


@pytest.mark.parametrize(
    ("line", "story"),
    [
        ("cast zed sleep giant", "Zed casts Sleep. Nobody seems affected."),
        ("cast zed sleep lurker", "Zed casts Sleep. Nobody seems affected."),
        ("cast zed sleep giant,thug", "Zed casts Sleep. Thug falls asleep."),
        ("cast zed knock force", "Zed casts Knock."),
    ],
)
def test_a_spell_with_no_result_in_sight_says_so(fight, line, story):
    table = fight("odnd", ZED, creature(), creature("Giant", hd=9), creature("Lurker", hidden=True))
    assert told(table, line) == [story]
