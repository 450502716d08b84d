"""Any input gives a value or an AffrayError."""

from collections import Counter
from pathlib import Path
from random import Random

import pytest
import tomli_w
from hypothesis import given, settings
from hypothesis import strategies as st

from affray.rules import AffrayError
from affray.rules.combat.entries import entry_fields
from affray.rules.dice.notation import parse_dice, parse_hit_dice
from affray.rules.game import game_of
from affray.rules.history.audit import differences
from affray.rules.history.playback import GMPlayback
from affray.rules.log.narration import narrate
from affray.rules.model.rulebook import Rulebook
from affray.rules.registry import game_named
from affray.rules.syntax.completion import completions
from affray.rules.text import UNSAFE
from affray.saves import open_session
from affray.saves.content.encounter import parse_encounter
from affray.saves.readers.importer import read_import
from affray.saves.sessions.reading import parse_saved
from tests.fights import IN_OLD_FORMATS, RULESETS, SAMPLES, seeded_demo, write

pytestmark = pytest.mark.slow
FILE = Path("fuzz.toml")
VALUES = [
    "",
    "0",
    "1",
    "-1",
    "00",
    "20",
    "3,4",
    "2d6",
    "d%",
    "1-1",
    "1/2",
    "true",
    "dead",
    "long",
    '"',
    "²",
    "9" * 40,
]
scalars = (
    st.sampled_from(VALUES)
    | st.text(max_size=8)
    | st.integers(-2, 30)
    | st.floats()
    | st.booleans()
    | st.dates()
)
anything = st.recursive(
    scalars,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(VALUES), inner, max_size=2),
)


def value_or_refusal(read):
    try:
        return read()
    except AffrayError as error:
        assert error.problems and not any(UNSAFE.search(problem) for problem in error.problems)


@st.composite
def mutated(draw, data):
    for _ in range(draw(st.integers(1, 3))):
        at = Random(draw(st.integers())).randint(0, len(data))  # evenly, as Hypothesis favours the start
        patch = draw(st.binary(max_size=3) | st.text('0123456789"[]{}=,.\n#-', max_size=3).map(str.encode))
        data = data[:at] + patch + data[at + draw(st.integers(0, 6)) :]
    return data


@pytest.mark.parametrize("parse", [parse_dice, parse_hit_dice])
def test_dice(parse):
    read = Counter()

    @settings(max_examples=300)
    @given(st.text("0123456789dD%+- /²½", max_size=14) | st.text())
    def check(text):
        value = value_or_refusal(lambda: parse(text))
        read[value is not None] += 1
        if value is not None:
            assert parse(str(value)) == value

    check()
    assert read[True] and read[False]


@pytest.mark.parametrize("ruleset", RULESETS)
def test_commands(ruleset):
    with open_session(seeded_demo(ruleset)) as session:
        rules = session.state.rules
        keys = {
            one.name for action in game_of(rules).verbs.values() for one in (*action.choices, *action.rolls)
        }
        keys = sorted(keys | {field.name for field in (*entry_fields(rules.game), *rules.game.options)})
        names = [f'"{one.name}"' for one in session.state.combatants.values()] + ["*", "@foes", "party", ","]
        pairs = st.builds("{}={}".format, st.sampled_from(keys), st.sampled_from(VALUES + names))
        words = pairs | st.sampled_from(keys + VALUES) | st.text(max_size=5)

        accepted = Counter()

        @settings(max_examples=400)
        @given(
            st.sampled_from(sorted(game_of(rules).verbs)),
            st.lists(st.sampled_from(names), max_size=2),
            st.lists(words, max_size=2),
        )
        def check(verb, who, rest):
            line = " ".join([verb, *who, *rest])
            assert completions(line, session.state)[0] <= len(line)
            if (events := value_or_refusal(lambda: session.run(line))) is not None:
                accepted[verb] += 1
                narrate(events, session.state)
                assert list(differences(session.history)) == []
                session.run("undo")

        check()
    assert len(accepted) >= 5 and accepted.total() < 400


@pytest.mark.parametrize("ruleset", RULESETS)
def test_encounter_values(ruleset):
    game = game_named(ruleset)
    fields = st.dictionaries(
        st.sampled_from([field.name for field in entry_fields(game)]), anything, max_size=2
    )
    rows = st.dictionaries(
        st.sampled_from(["1", "1-3", "7+", "long", "none", "dagger", "replace"]), anything, max_size=2
    )
    tables = st.dictionaries(st.sampled_from(sorted(game.tables)), rows | anything, max_size=1)
    base = {"name": "A", "hp": 5} | ({"hd": 1} if any(field.name == "hd" for field in game.fields) else {})

    opened = Counter()

    @settings(max_examples=150)
    @given(fields, tables)
    def check(given_fields, given_tables):
        text = tomli_w.dumps({"ruleset": ruleset, "tables": given_tables, "combatant": [base | given_fields]})
        encounter = value_or_refusal(lambda: parse_encounter(FILE, text.encode()))
        if given_fields or given_tables:
            opened[encounter is not None] += 1
        if encounter:
            assert encounter.start(1)[0].combatants

    check()
    assert opened[True] and opened[False]


def test_encounter_bytes():
    opened = Counter()

    @settings(max_examples=200)
    @given(mutated((game_named("ept").folder / "demo.toml").read_bytes()) | st.binary())
    def check(data):
        encounter = value_or_refusal(lambda: parse_encounter(FILE, data))
        opened[encounter is not None] += 1
        if encounter:
            count = sum(entry.get("count", 1) for entry in encounter.entries)
            assert len(encounter.start(1)[0].combatants) == count

    check()
    assert opened[True] and opened[False]


def test_spreadsheet_bytes():
    opened, game = Counter(), game_named("ept")

    @settings(max_examples=200)
    @given(mutated('Title\nName;HD;AC;Notes\nSsú;2+3;2;"a;b"\nQól;1;3;\n'.encode()) | st.binary())
    def check(data):
        roster = value_or_refusal(lambda: read_import(write("fuzz.csv", data), Rulebook(game)))
        opened[roster is not None] += 1
        if roster:
            assert parse_encounter(FILE, roster.as_encounter(game).encode()).entries == roster.entries

    check()
    assert opened[True] and opened[False]


@pytest.mark.parametrize("ruleset", IN_OLD_FORMATS)
def test_session_bytes(ruleset):
    sample = (SAMPLES / "format-1" / f"{ruleset}.session.toml").read_bytes()
    whole, opened = parse_saved(FILE, bytearray(sample)).history, Counter()

    @settings(max_examples=60)
    @given(mutated(sample))
    def check(data):
        saved = value_or_refusal(lambda: parse_saved(FILE, bytearray(data)))
        if saved and saved.history.start == whole.start:
            history = saved.history
            opened[len(history) == len(whole)] += 1
            assert history.state == whole.state_at(history.position)
            assert GMPlayback(history).recap().outcome
            steps = range(1, len(history) + 1)
            if all(history.step(n).command == whole.step(n).command for n in steps):
                assert list(differences(history)) == []

    check()
    assert opened[True] and opened[False]
