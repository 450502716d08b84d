"""What an import says that it understood, and what it says that it didn't."""

import json
import re
import tomllib
from collections import Counter
from pathlib import Path
from random import Random

import pytest
from msgspec.structs import replace

from affray.rules.errors import AffrayError
from affray.rules.registry import game_named
from affray.saves.readers.stat_lines import finishing
from affray.saves.readers.stat_lines.markup import plain
from affray.saves.readers.stat_lines.notation import notation_of
from tests.fights import SAMPLES, write
from tests.saves.readers.stat_lines.test_stat_lines import LINES, read

MISREADS = tomllib.loads((SAMPLES / "misreads.toml").read_text("utf-8"))["line"]


def understood(cli, text, *flags, file="room.txt", ruleset="odnd"):
    return json.loads(cli("import", write(file, text), "--ruleset", ruleset, "--json", *flags).out)[
        "combatants"
    ]


def entry(text, ruleset="odnd", **choices):
    return read(text, ruleset, **choices).entries[0]


@pytest.mark.parametrize("line", MISREADS, ids=lambda line: line["name"])
def test_what_is_easy_to_misread_is_read_rightly(cli, line):
    found = understood(cli, line["text"], file=line.get("file", "room.txt"))
    one = found[0]
    assert len(found) == line.get("entries", 1)
    assert one["name"] in (line["name"], line["name"] + "s")
    assert (one["count"], one["from"]) == (line["count"], line.get("built_on"))
    assert all(one[key] == line[key] for key in ("ac", "hd") if key in line)
    if "blows" in line:
        right = [blow.split(" + ") for blow in line["blows"]]
        assert [blow["damage"] for blow in one["blows"]] == [dice for dice, *_ in right]
        assert all(
            {*riders} <= {*blow["riders"]} for (_, *riders), blow in zip(right, one["blows"], strict=True)
        )
    assert line.get("not_damage") not in [blow["damage"] for blow in one["blows"]]
    assert line.get("rider", "") in " ".join(rider for blow in one["blows"] for rider in blow["riders"])
    assert line.get("unread", "") in " ".join(one["unread"])
    assert line.get("told", "") in " ".join(one["remarks"])


def test_the_json_has_one_entry_for_a_group_and_writes_nothing(cli):
    text = "2 **Ghouls** (AC 6, HD 2, hp 9, 7, #AT 1, D 1-3 + paralysis) lurk here."
    (one,) = understood(cli, text, "-o", "out.toml")
    assert {key: one[key] for key in ("name", "count", "from", "ac", "hd", "hp", "unread")} == {
        **{"name": "Ghouls", "count": 2, "from": "Ghoul", "ac": 6, "hd": "2", "hp": [9, 7]},
        "unread": ["lurk here"],
    }
    assert not Path("out.toml").exists()
    assert understood(cli, text, "--as-printed")[0]["from"] is None


def mutations(count):
    random, texts = Random(2), [line["text"] for line in (*LINES, *MISREADS) if "file" not in line]
    pieces = [piece for text in texts for piece in re.findall(r"\w+|\W", text)]
    for _ in range(count):
        own = re.findall(r"\w+|\W", "\n".join(random.choices(texts, k=random.randint(1, 3))))
        for _ in range(random.randrange(5)):
            at = random.randrange(len(own) + 1)
            own[at : at + random.randrange(3)] = random.choices(pieces, k=random.randrange(4))
        yield "".join(own)


@pytest.mark.slow
def test_every_letter_and_digit_is_either_understood_or_unread():
    outcomes = Counter()
    for text in mutations(400):
        try:
            roster = read(text, hit_dice={"": "5"})
        except AffrayError:
            continue
        if roster.is_a_list:
            continue
        assert "".join(one.source.text for one in roster.creatures) == text
        places = Counter()
        for one in roster.creatures:
            places.update({place for span in one.understood for place in range(span.start, span.end)})
            places.update(place for piece in one.unread for place in range(piece.start, piece.end))
            assert all(piece.words in one.entries[0]["notes"] for piece in one.unread)
        assert all(places[place] == 1 for place, letter in enumerate(plain(text)) if letter.isalnum()), text
        outcomes[any(one.unread for one in roster.creatures)] += 1
    assert outcomes[True] > 150 and outcomes[False] > 5


@pytest.mark.parametrize(
    "stray", ["5% chance of rot", "+7 to hit", "see room 22", "3d6 gp", "Shock 2", "40' fall"]
)
def test_a_stray_figure_changes_nothing_wherever_it_stands(stray):
    fields = ["AC 6", "HD 2", "hp 9", "#AT 2 claws", "Dmg 1d4", "MV 9", "ML 7"]
    clean = entry("Bog Cat: " + ", ".join(fields))
    for place in range(1, len(fields) + 1):
        found = entry("Bog Cat: " + ", ".join([*fields[:place], stray, *fields[place:]]))
        assert found == clean | {"notes": stray}, place


def test_spans_say_which_words_gave_which_field():
    text = "In the dark: 3 **Imps** (AC 7, HD 1, glows)"
    (one,) = read(text).creatures
    assert [(text[span.start : span.end], span.meaning) for span in one.understood] == [
        *(("3", "count"), ("Imps", "name"), ("AC", "ac"), ("7", "ac"), ("HD", "hd"), ("1", "hd"))
    ]
    assert [text[piece.start : piece.end] for piece in one.unread] == ["In the dark", "glows"]


def test_a_line_that_lacks_a_figure_does_not_take_the_next_ones():
    toad, odo = read("Toad: HD 4; hp 22\nOdo: Thief 4; AC 8; D 1-4").entries
    assert (toad.get("ac"), odo["name"], odo["ac"]) == (None, "Odo", 8)


def test_a_description_stays_with_its_own_monster():
    cat, dog = read("Bog Cat: AC 5, HD 2\nIt hunts at night.\nFen Dog: AC 6, HD 1").entries
    assert (cat["notes"], dog.get("notes")) == ("It hunts at night", None)


@pytest.mark.parametrize("armour, descending", [("[12]", 7), ("12", 8), ("7 [12]", 7), ("12 (7)", 7)])
def test_a_bracketed_armour_class_is_taken_from_19_and_a_bare_one_from_20(armour, descending):
    assert entry(f"Imp: AC {armour}, HD 1")["ac"] == descending


def test_poison_goes_on_the_last_blow_and_paralysis_on_every_one():
    line = "Lurker: AC 6; HD 3; #AT 3; Dmg 1d3/1d3/1d6; SA "
    assert entry(line + "poison")["routine"] == ("2 blow d3", "blow d6 + Poison")
    assert entry(line + "paralysis")["routine"] == ("2 blow d3 + Paralysis", "blow d6 + Paralysis")


@pytest.mark.parametrize(
    "name, base",
    [
        *(("Goblin Chief", "Goblin"), ("goblin archers", "Goblin"), ("Mummies", "Mummy"), ("Elves", "Elf")),
        *(("Giant, Hill", "Hill Giant"), ("Cavemen", "Caveman"), ("Salt Wraith", ""), ("Chief", "")),
    ],
)
def test_a_name_that_the_library_knows(name, base):
    assert read(f"{name}: AC 5, HD 2").creatures[0].built_on == base


def test_a_rider_goes_on_every_blow_that_has_one_in_the_library():
    (ghoul,) = read("Ghoul: AC 6, HD 2, #AT 3, D 1-3/1-3/1-3 + paralysis").creatures
    assert ghoul.entries[0]["routine"] == ("3 blow d3 + Ghoul's Touch",)
    assert ghoul.remarks[1:] == ("a hit sets off Ghoul's Touch.",)


@pytest.mark.parametrize(
    "ruleset, name, printed, rider",
    [
        ("basic", "Wight", "energy drain", "Wight's Drain"),
        ("basic", "Wight", "energy drain (2)", "Double Drain"),
        ("basic", "Spectre", "energy drain", "Double Drain"),
        ("basic", "Spectre", "energy drain (1)", "Energy Drain"),
        ("basic", "Ghoul", "paralysis", "Ghoul's Touch"),
        ("basic", "Ghoul", "poison", "Poison"),
        ("basic", "Giant Centipede", "poison", "Sickening Venom"),
        ("basic", "Giant Centipede", "Cobra Venom", "Cobra Venom"),
        ("basic", "Giant Rat", "poison", "Poison"),
        ("basic", "Gloom", "paralysis", "Paralysis"),
        ("ept", "Hlyss", "paralysis", "Paralysing Sting"),
    ],
)
def test_a_general_rider_is_the_library_monsters_own_of_that_kind(ruleset, name, printed, rider):
    line = f"{name}: AC 6, HD 2, #AT 1, D 1-3 + {printed}"
    assert entry(line, ruleset)["routine"] == (f"blow d3 + {rider}",)


def test_a_pasted_monster_keeps_its_nature_under_the_printed_figures():
    wight, troll = entry("Wight: AC 2, HD 4, D 1-4"), entry("Troll: AC 4, hp 30")
    assert (wight["ac"], wight["routine"], wight["tags"][0]) == (2, ("blow d4 + Energy Drain",), "undead")
    assert (troll["hd"], troll["regenerate"], troll["hp"]) == ("6+3", 3, 30)
    hydra = entry("Hydra: AC 5, HD 9, #AT 1")
    assert (hydra["attacks"], hydra.get("hp"), hydra.get("saves_as")) == (1, None, None)
    assert entry("Wight: AC 2, HD 4", as_printed=True) == {"name": "Wight", "ac": 2, "hd": "4"}


@pytest.mark.parametrize("ruleset, profession", [("odnd", "cleric"), ("ept", "priest")])
def test_a_casters_class_level_and_spells(ruleset, profession):
    found = entry("Ana, 5th-level cleric: AC 2, hp 20, Spells: 1st: cure light wounds x2, Web", ruleset)
    assert (found["profession"], found["level"], found["notes"]) == (profession, 5, "Web")
    assert found["powers"] == ("2 Cure Light Wounds",)


@pytest.mark.parametrize("text", ["Bex: AC 4; F3; hp 17", "Bex: AC 4; HD F3", "Bex (Ftr3): AC 4; hp 17"])
def test_a_fighters_level_is_their_hit_dice(text):
    assert (entry(text)["hd"], entry(text)["saves_as"], entry(text)["tags"]) == (
        "3",
        "fighter 3",
        ("person",),
    )


def test_an_alternative_may_be_a_bow_or_a_power():
    archer = entry("Raider: AC 6, HD 1, Atk sword (1d8) or crossbow (1d4)", "ept")
    assert (archer["routine"], archer["damage"], archer["missile"]) == (("sword d8",), "d4", "crossbow")
    assert "notes" not in archer
    assert entry("Drake: AC 2, HD 6, Att bite (2d8) or fire breath")["powers"] == ("3 Fire Breath",)


def test_printed_saves_and_experience_go_to_the_fields_that_a_game_has_for_them(monkeypatch):
    text = "Imp: AC 7, HD 3, THAC0 17 [+2], SV D10 W11 P12 B13 S14 (4), XP 1,200"
    (imp,) = read(text).creatures
    assert imp.printed == {"thac0": 17, "saves": (10, 11, 12, 13, 14), "experience": 1200}
    assert (imp.entries[0]["saves_as"], imp.entries[0].get("xp"), imp.unread) == ("fighter 4", None, ())
    assert "XP 1200" in imp.entries[0]["notes"]
    declared = replace(notation_of(game_named("odnd")), printed={"experience": "xp"})
    monkeypatch.setattr(finishing, "notation_of", lambda game: declared)
    assert entry(text)["xp"] == 1200


@pytest.mark.parametrize("ruleset", ["odnd", "ept", "basic"])
def test_a_games_notation_names_only_its_own_powers_and_professions(ruleset):
    game = game_named(ruleset)
    notation, fields = notation_of(game), {field.name: field for field in game.fields}
    assert all(game.built_in_power(name).name == name for name in (*notation.riders, *notation.uses))
    assert {*notation.classes, *notation.casters} - {""} == set(fields["profession"].choices)


def test_a_statblock_among_other_text():
    block = "name: Dusk Hare\nac: 6\nhit_dice: 2\ntraits:\n  - name: Undead\n"
    block += "actions:\n  - name: kick\n    desc: 1d4\n"
    hare, imp = read(f"---\ntags: [foe]\n---\n```statblock\n{block}```\n\nImp: AC 7, HD 1").entries
    assert (hare["name"], hare["damage"], hare["tags"], imp["name"]) == (
        "Dusk Hare",
        "d4",
        ("undead",),
        "Imp",
    )


def test_a_correction_replaces_a_field_or_drops_it():
    fixed = {1: {"name": "Imps", "hp": "3, 4", "morale": "", "from": "Ghoul"}}
    first, second = read("Lurker: AC 6, HD 2, hp 9, ML 5", corrections=fixed).entries
    assert (first["name"], second["hp"], first.get("morale"), first["tags"][0]) == (
        "Imps 1",
        4,
        None,
        "undead",
    )


@pytest.mark.parametrize(
    "text, message",
    [
        (" \n", "it is empty"),
        ("Hydra: AC 5, HD 6/10/14", "is a range"),
        ("Name,HD\nHydra,6/10/14", "is a range"),
        ("Ogre: AC 5, HD 4, hp 1,200", "one figure or two"),
        ("Imp: AC 7, HD 1, Atk 500 claws", "limit of 100 blows"),
        ("Notes\n```statblock\nname: Imp\nsaves: [,,]\n```", "line 4: the statblock is not valid YAML"),
        ("```statblock\nname: " + "[" * 5000 + "\n```", "not valid YAML"),
        ("Imp: AC 7, HD 1\n" * 5001, "limit of 5,000 stat lines"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_input_names_its_cause(text, message):
    with pytest.raises(AffrayError, match=message):
        read(text)
