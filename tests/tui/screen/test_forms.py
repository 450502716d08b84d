"""A form asks for its common fields first, and typing in it loses nothing."""

from pathlib import Path

import pytest

from affray.rules.model.campaign import Campaign
from affray.rules.model.fields import Field
from affray.rules.model.rulebook import Rulebook
from affray.rules.model.state import State
from affray.rules.registry import game_named
from affray.saves.journal.header import Heading
from affray.saves.journal.saved import new_history
from affray.saves.sessions.session import Session
from affray.tui.screen.play.flows import commands, corrections, overrules, powers
from affray.tui.screen.prompts.editor import AddingInput, input_for
from affray.tui.screen.prompts.settling import SettlingPage
from tests.fights import seeded_demo, write, write_encounter
from tests.tui.screen.playing import playing


def names(inputs):
    return [one.field.name for one in inputs]


@pytest.mark.parametrize(
    ("ruleset", "most_for_a_character"), [("ept", 12), ("odnd", 10), ("basic", 10), ("wizards-realm", 17)]
)
async def test_each_long_form_begins_with_a_few_fields(ruleset, most_for_a_character):
    async with playing(seeded_demo(ruleset)) as screen:
        view = screen.view
        forms = [
            (lambda: overrules.options(view), 9),
            (lambda: powers._define(view, "Dart", None), 11),
            (lambda: overrules._add_new(view, "Bo", character=False), 11),
            (lambda: overrules._add_new(view, "Bo", character=True), most_for_a_character),
        ]
        for open_form, most in forms:
            open_form()
            form = view.prompt
            assert len(form.inputs) <= most, names(form.inputs)
            last_row = "".join(span.text for span in form.page(78, 8)[-1])
            assert last_row.startswith(f"  ↓ {len(form.more)} more: {form.more[0].field.title.lower()}")


async def test_what_has_been_set_is_not_kept_under_more():
    path = write_encounter("odnd", {"from": "Orc", "name": "Ana"}, {"from": "Ghoul"}, outrun_by=50)
    async with playing(path) as screen:
        view = screen.view
        overrules.options(view)
        assert "outrun_by" in names(view.prompt.inputs) and "check_die" in names(view.prompt.more)

        powers._define(view, "Sleep", view.state.rules.power("Sleep"))
        assert "spares" in names(view.prompt.inputs) and "price" in names(view.prompt.more)

        view.selected = screen["Ghoul"].id
        overrules.edit(view)
        assert "routine" in names(view.prompt.inputs)

        view.submit("effect ana warded resists=fire")
        corrections._change(view, screen.steps)
        assert names(view.prompt.inputs)[-2:] == ["saves", "resists"] and "wards" in names(view.prompt.more)


async def test_an_effects_rare_choices_appear_when_tab_reaches_them():
    async with playing(write_encounter("odnd", {"from": "Orc", "name": "Ana"}), size=(120, 40)) as screen:
        commands.begin(screen.view, screen.state.rules.game.verbs["effect"])
        await screen.press("slow⇥⇥⇥⇥⇥")
        assert " more" in screen.text and "Blows" not in screen.text
        await screen.press("⇥0.5⏎")
        assert screen["Ana"].effects[0].blows == 0.5


@pytest.mark.parametrize(
    ("kind", "value", "keys", "result"),
    [
        ("words", ("undead",), "huge", "undead, huge"),
        ("words", ("undead",), ", huge", "undead, huge"),
        ("words", ("undead",), ["ctrl+u", *"huge"], "huge"),
        ("words", (), "huge", "huge"),
        ("own", ("rope", "6 torches"), "oil", "rope, 6 torches, oil"),
        ("text", "Lame.", "Owes 5.", "Lame. Owes 5."),
        ("number", 12, "7", "7"),
        ("numbers", (12, 13), "7", "7"),
        ("name", "sword", "axe", "axe"),
    ],
)
def test_typing_adds_to_a_list_or_a_note_and_replaces_a_figure(kind, value, keys, result):
    one = input_for(Field("field", kind), value)
    for key in keys:
        one.key(key)
    assert one.value == result


@pytest.mark.parametrize(
    ("filled", "keys", "result"),
    [
        ("", ["right"], "type B"),
        ("", ["right", "right"], "type C"),
        ("40 gp", ["right"], "40 gp; type B"),
        ("40 gp", ["right", "right"], "40 gp; type C"),
        ("", [*"40", "right"], "40; type B"),
        ("type B", ["right"], "type B"),
    ],
)
def test_a_suggestion_is_added_to_what_is_there(filled, keys, result):
    one = AddingInput(Field("treasure", "text"), filled, ["type B", "type C"], "; ")
    for key in keys:
        one.key(key)
    assert one.value == result


@pytest.mark.parametrize(("keys", "treasure"), [("50", 350), (" + 50", 350), (["ctrl+u", *"50"], 50)])
def test_typing_in_the_settlement_adds_to_the_rooms_treasure(keys, treasure):
    write("key.md", "1. Hall\n1 orc. Treasure: 300 gp.")
    start = State(Rulebook(game_named("odnd")), campaign=Campaign("party"))
    with Session(Path("trip.campaign.toml"), Heading("Trip", 1), new_history(start)) as session:
        for line in ("add Ana: fighter 1; hp 9", "adventure key.md", "go 1", "fight", "damage orc 99"):
            session.do(line)
        page = SettlingPage(session, lambda line, then: session.do(line))
        for key in (*keys, "enter"):
            page.key(key)
        assert session.campaign.treasure == treasure
