import unicodedata

import pytest

from affray.rules import AffrayError
from affray.rules.model.combatant import Effect
from affray.rules.registry import game_named
from affray.saves.content.encounter import encounter_text, load_encounter
from tests.fights import write

CLEAN = """title = "Sákbe road"
ruleset = "ept"

[options]
capture_save = "near_limit"

[[combatant]]
name = "Nélel"
side = "party"
profession = "magic user"
level = 4
hp = 12
armour = "leather"
weapon = "morning star"

[[combatant]]
name = "Ssú"
count = 2
hd = "2+3"
hp = "d100"
damage = "d6"
"""


def start_of(text):
    state = load_encounter(write("fight.toml", text)).start(1)[0]
    return state.rules, [
        (one.name, one.side, one.hp, state.rules.game.profile(state.rules, one.sheet))
        for one in state.combatants.values()
    ]


@pytest.mark.parametrize(
    "variant",
    [
        *(CLEAN.encode(name) for name in ("utf-8-sig", "utf-16", "utf-32", "cp1252")),
        CLEAN.replace("\n", "\r\n"),
        unicodedata.normalize("NFD", CLEAN),
        CLEAN.replace("[[combatant]]", "[[Combatant]]", 1)
        .replace("level", "LEVEL")
        .replace("options", "Options"),
        CLEAN.replace('"ept"', '"EPT"').replace("leather", "Leather").replace("party", "Party"),
        CLEAN.replace("armour", "armor")
        .replace("magic user", "Magic-User")
        .replace("morning star", "Morningstar"),
        CLEAN.replace("= 4", '= "4"').replace("= 12", '= "12"').replace("near_limit", "Near limit"),
        CLEAN.replace("2+3", "2 + 3").replace('"d6"', '"1D6"').replace("d100", "d%"),
    ],
    ids=lambda _: "",
)
def test_a_hand_typed_file_reads_like_a_clean_one(variant):
    assert variant not in (CLEAN, CLEAN.encode())
    assert start_of(variant) == start_of(CLEAN)


@pytest.mark.parametrize(
    "old, new, message",
    [
        ('"Nélel"', "“Nélel”", "line 8: name: curly quotes"),
        ("level = 4", "level = 4\nlevel = 5", "line 12: level: given twice"),
        ("level = 4", "level = 4\nLevel = 5", 'combatant 1 ("Nélel"): level: given twice'),
        ("level = 4", "levle = 4", 'unknown key "levle". Did you mean level?'),
        ("level = 4", "level = 0", "level: 0 is out of range. Use 1 to 100"),
        ("level = 4", "level = 4.5", "not a whole number"),
        ('"2+3"', "2+3", 'hd: put the value in quotes: hd = "2+3"'),
        ('"Ssú"\ncount = 2', '"nelel"', "two combatants are called"),
        ("morning star", "morning stare", "Did you mean morning star?"),
        ('"ept"', '"etp"', "ruleset:"),
        ('ruleset = "ept"', "", "ruleset: it is missing"),
        ("capture_save", "capture_saves", "Did you mean capture_save?"),
        ('"Ssú"', '"Ss\\u001b[2Jú"', "control character U+001B"),
        ("count = 2", 'from = "Ssuu"', "Did you mean Ssú?"),
    ],
)
def test_a_mistake_names_the_file_the_place_and_the_fix(cli, old, new, message):
    told = cli("check", write("fight.toml", CLEAN.replace(old, new)), expect=1).err
    assert told.startswith("fight.toml: ") and message in told
    assert "\x1b" not in told


def test_check_lists_every_problem_at_once(cli):
    text = CLEAN.replace("title", "titel").replace("level", "levle").replace("count = 2", "count = 0")
    assert len(cli("check", write("fight.toml", text), expect=1).err.splitlines()) == 3


def test_from_starts_with_a_library_entry(home):
    write(
        home / "library/mine.toml", 'ruleset = "ept"\n[[combatant]]\nname = "Black Ssú"\nfrom = "ssu"\nhd = 4'
    )
    text = 'ruleset = "ept"\n[[combatant]]\nfrom = "black ssu"\nname = "Chief"\nattacks = 2'
    (entry,) = load_encounter(write("fight.toml", text)).entries
    assert (entry["name"], entry["hd"], entry["ac"], entry["attacks"]) == ("Chief", "4", 2, 2)


def test_a_circle_of_from_is_refused():
    text = 'ruleset = "ept"\ncombatant = [{ name = "A", from = "B" }, { name = "B", from = "A" }]'
    with pytest.raises(AffrayError, match="circle"):
        load_encounter(write("fight.toml", text))


def test_a_note_that_looks_like_a_header_is_untouched():
    note = "above\n[[ Combatant ]]\nbelow"
    text = CLEAN.replace("[[combatant]]", "[[ Combatant ]]", 1) + f'notes = """{note}"""'
    first, second = load_encounter(write("fight.toml", text)).entries
    assert (first["name"], second["notes"]) == ("Nélel", note)


@pytest.mark.parametrize("name", ["Иван", "龍王", "Ωμέγα ☠☠☠", "😀", "é" * 90, "!@$%^&*~" * 9])
def test_any_utf_8_is_read_as_it_is(name):
    assert load_encounter(write("fight.toml", CLEAN.replace("Nélel", name))).entries[0]["name"] == name


def test_a_written_encounter_takes_another_entry_at_its_end():
    effects = (Effect("a long name " * 8 + "x", 2, attack=1), Effect("prone"))
    entry = {"name": "A", "hd": "1", "notes": 'x,\n    ] "[\n    \x7e', "effects": effects}
    text = encounter_text("T", game_named("ept"), [entry]) + '[[combatant]]\nname = "B"\nhd = 1'
    assert load_encounter(write("fight.toml", text)).entries == (entry, {"name": "B", "hd": "1"})
