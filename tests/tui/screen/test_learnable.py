"""Few keys, one meaning each, and the GM's words."""

import re
from collections import defaultdict

import pytest

from affray.rules.registry import game_named
from affray.saves.sessions.first_delve import premise_of_first_delve
from affray.saves.sessions.opening import open_session
from affray.tui.screen.app import AffrayApp
from affray.tui.screen.keymap import REPLACED, every_binding
from affray.tui.screen.play.guide import next_step
from affray.tui.screen.play.keys import play_bindings
from affray.tui.screen.play.view import PlayView
from affray.tui.screen.prompts.sharing_out import SharingOut
from affray.tui.screen.replay import REPLAY_BINDINGS
from affray.tui.screen.start import start_bindings
from affray.tui.screen.view import APP_BINDINGS
from tests.fights import RULESETS, creature, seeded_demo, warrior, write, write_encounter
from tests.pace import first_quick
from tests.tui.screen.playing import a_delve, playing

NOT_THE_GMS_WORDS = re.compile(
    r"[a-z]_[a-z]|[a-z]=|--[a-z]|\[\[|affray [a-z]+|\b(mod|nospill|false)\b|: true|(?<![\w)])/\w+/"
)
LEAVE_THE_VIEW = ("quit", "fights", "replay", "share", "command", "theme")


def fighter(name="Ana", **fields):
    return warrior(name, profession="fighter", **fields)


def test_a_letter_means_the_same_on_every_screen_and_in_every_game():
    meanings = defaultdict(set)
    playing_screens = [play_bindings(game_named(one), when) for one in RULESETS for when in (False, True)]
    alike = {"new_campaign": "campaign"}
    for screen in (*playing_screens, REPLAY_BINDINGS, start_bindings()):
        keys = [one.key for one in screen if one.key]
        assert len(keys) == len(set(keys))
        for one in screen:
            if len(one.key) == 1 and one.key.isalpha():
                meanings[one.key].add(alike.get(one.id, one.id))
    assert {key: ids for key, ids in meanings.items() if len(ids) > 1} == {}


@pytest.mark.parametrize("between_fights", [False, True])
@pytest.mark.parametrize("ruleset", first_quick(RULESETS))
async def test_every_prompt_speaks_the_gms_words_and_no_action_is_silent(ruleset, between_fights):
    path = a_delve(ruleset) if between_fights else seeded_demo(ruleset)
    async with playing(path) as screen:
        view = screen.view
        if not between_fights:
            view.submit("start")
        view.submit("set @party real_dice=true")
        start = screen.steps

        def seen():
            prompt = view.prompt
            rows = [*view.controller_rows(200, 9), *view.footer_rows(200, 1)]
            rows += prompt.page(200, 2000) if prompt and prompt.page_title else []
            return "\n".join(
                [prompt.page_title if prompt else "", *("".join(s.text for s in row) for row in rows)]
            )

        def signs_of_life():
            return screen.steps, view.prompt, view.message, view.selected, view.log.scrolled, view.gauge

        for binding in view.bindings:
            if binding.id in (*LEAVE_THE_VIEW, "log_down"):
                continue
            before = signs_of_life()
            view.attempt(lambda binding=binding: binding.run(view))
            assert signs_of_life() != before, binding.id
            leaves = binding.id in ("choose", "next_fight", "prepare", "campaign", "help", "last_time")
            for key in ["tab"] if leaves else ["tab", "shift+tab", "enter", "tab", "shift+tab", "enter"]:
                assert not (found := NOT_THE_GMS_WORDS.search(seen())), (binding.id, found[0], seen())
                if view.prompt:
                    view.press(key)
            assert screen.view is view, binding.id
            view.ask(None)
            view.set_gauge(False)
            while screen.steps > start:
                view.submit("undo")
            view.cancel()
            view.say("")


FOUND_BY_A_WORD = [  # in a fight, and between fights
    ("torch", "give", "cast"),
    ("torches", "give", "cast"),
    ("poison", "save", "save"),
    ("loot", None, "treasure"),
    ("time", "round", "wait"),
    ("flee", "status", "status"),
    ("run away", "status", "status"),
    ("recap", "export", "export"),
    ("history", "replay", "replay"),
    ("marching order", None, "march"),
    ("rear", "set", "march"),
    ("next turn", "next", None),
    ("define a spell", "power", "power"),
    ("save game", "keep", "keep"),
    ("go to town", None, "travel"),
    ("search for traps", None, "task"),
    ("heal everybody", "heal", "heal"),
    ("wanderers", None, "table"),
    ("unidentified", "identify", "identify"),
    ("stop sharing", "share", "share"),
    ("bring back", "status", "status"),
]


@pytest.mark.parametrize("between_fights", [False, True])
async def test_the_help_knows_the_gms_words(between_fights):
    async with playing(a_delve("odnd") if between_fights else seeded_demo("odnd")) as screen:
        for word, *wanted in FOUND_BY_A_WORD:
            await screen.press(f"⎋?{word}")
            entry = screen.view.prompt.option.value
            assert (None if entry.why_not else entry.binding.id) == wanted[between_fights], word


async def test_the_help_lists_what_can_be_done_now_and_does_it():
    async with playing(write_encounter("odnd", fighter(), creature()), size=(100, 100)) as screen:
        await screen.press("?")
        assert "Attack" in screen.text and "Settle" not in screen.text and "Pass a turn" not in screen.text
        await screen.press("pass a turn⏎")
        assert "That is for a campaign" in screen.pane("controller")
        await screen.press("⎋?")
        await screen.press("next⏎?flee⏎⏎")
        assert screen["Ana"].status == "fled"


async def test_a_key_that_does_not_apply_says_why():
    async with playing(write_encounter("odnd", fighter(), creature())) as screen:
        for keys, reason in (
            ("~", "~ does nothing here. ? lists"),
            ("⏎", "has not started"),
            (" ⏎", "not over"),
            ("$", "Treasure: take, pay, split: that is for a campaign"),
            ("w", "has no rule for that (wrestle)"),
        ):
            await screen.press(keys)
            assert reason in screen.pane("controller")
    async with playing() as screen:
        await screen.press(";")
        assert "New fight" in screen.text and "Import a list" in screen.text


async def test_a_menu_shows_its_keys_and_names_itself_if_it_is_forgotten():
    async with playing(write_encounter("odnd", fighter(), creature())) as screen:
        await screen.press(".")
        assert "H Hide or reveal" in screen.text
        await screen.press("H")
        assert screen["Ana"].hidden
        await screen.press("H")
        assert screen["Ana"].hidden and ". H is Hide or reveal" in screen.text


async def test_the_controller_says_when_the_selected_is_not_the_one_who_is_up():
    async with playing(write_encounter("odnd", fighter(), creature())) as screen:
        await screen.press(" ")
        assert "selected" not in screen.pane("controller")
        await screen.press("↓")
        assert "▌Thug selected" in screen.pane("controller")


async def test_a_save_takes_the_gms_word_and_a_potion_is_drunk_after_victory():
    ana = fighter(hp=1, max_hp=9, gear=["Potion of Healing"])
    async with playing(write_encounter("odnd", ana, creature(hp=1))) as screen:
        await screen.press(" vpoison⏎")
        assert "death or poison" in screen.pane("log")
        await screen.press(":attack ana thug hit=20 damage=6⏎z⏎⏎")
        assert screen["Ana"].hp > 1


async def test_a_charmed_friend_is_suggested_after_the_foes():
    path = write_encounter("odnd", fighter(), fighter("Bor"), creature("Wizard", powers=["Charm Person"]))
    async with playing(path) as screen:
        await screen.press(" :cast wizard charm bor save=1⏎a")
        assert screen["Bor"].side == "foes" and "[Wizard]" in screen.text


async def test_a_groups_blows_keep_to_one_target_each_and_the_rear_shoots():
    party = [fighter(name, hp=90) for name in ("Ana", "Bor", "Cy")]
    foes = [creature("Ghoul", count=2, attacks=3), creature("Archer", count=2, rear=True)]
    async with playing(write_encounter("odnd", *party, *foes), size=(120, 60)) as screen:
        await screen.press(" gghoul⏎⏎")
        struck = re.findall(r"(Ghoul \d) (?:hits|misses) (\w+)", screen.pane("log"))
        assert len(struck) == 6 and len(set(struck)) == 2
        await screen.press("garcher⏎⏎")
        assert "Archer 1 shoots" in screen.pane("log")


@pytest.mark.parametrize("keys", ["nBor: fighter 4; hp 20⏎", "n⏎Bor⇥fighter⇥4⇥20⏎"])
async def test_a_new_character_has_the_experience_of_their_level(keys):
    async with playing(a_delve("odnd")) as screen:
        await screen.press(keys)
        assert screen["Bor"].sheet["xp"] == 8000


async def test_the_roster_counts_spells_when_their_names_do_not_fit():
    spells = ["2 Sleep", "Charm Person", "Fire Ball", "Lightning Bolt", "Hold Person"]
    mage = warrior(profession="magic user", level=7, powers=spells, real_dice=True)
    async with playing(write_encounter("odnd", mage, creature()), size=(120, 40)) as screen:
        assert "6 spells" in screen.pane("roster") and "real dice" not in screen.pane("roster")


async def test_a_powers_text_is_whole_on_a_small_screen():
    about = "It goes on and on. " * 16 + "The end."
    path = write_encounter("odnd", fighter(powers=["Drone"]), creature())
    write(path, path.read_text("utf-8") + f'\n[[power]]\nname = "Drone"\ndamage = "d6"\nabout = "{about}"\n')
    async with playing(path) as screen:
        await screen.press(" z")
        assert "end." in screen.pane("controller")


@pytest.mark.parametrize(
    "power, typed, asked",
    [
        ("Sleep", "thug", "Ana rolls 2d8 for how many it takes"),
        ("Cure Light Wounds", "ana", "Ana rolls d6 for Cure Light Wounds"),
    ],
)
async def test_a_request_for_dice_is_a_plain_sentence(power, typed, asked):
    ana = warrior(profession="magic user", powers=[power], real_dice=True)
    async with playing(write_encounter("odnd", ana, creature())) as screen:
        await screen.press(f" z⏎{typed}⏎")
        assert asked in screen.pane("controller")


async def test_a_replay_begins_after_the_preparation_and_draws_its_chart_once():
    async with playing(write_encounter("odnd", fighter()), size=(120, 40)) as screen:
        await screen.press("nogre⏎⏎norc⏎⏎ ,t")
        assert "step 0 of 1" in screen.text and "Ogre" in screen.pane("roster")
        assert "party" in screen.pane("card") and "party" not in screen.pane("controller")


async def test_an_elf_with_a_spell_opens_with_no_warning():
    elf = fighter(race="elf", powers=["Sleep"])
    path = write_encounter("odnd", elf, creature())
    async with playing(AffrayApp(lambda host: PlayView(host, open_session(path.resolve())))) as screen:
        assert screen.view.message is None


async def test_the_start_of_a_powers_name_is_filled_out_in_a_form():
    async with playing(write_encounter("odnd", fighter())) as screen:
        await screen.press("=")
        form = screen.view.prompt
        form.pick([one.field.name for one in form.inputs].index("powers"))
        await screen.press("2 slee, cure⏎")
        assert "Did you mean Cure Light Wounds or" in screen.text
        await screen.press(" li⏎")
        assert screen["Ana"].sheet["powers"] == ("2 Sleep", "Cure Light Wounds")


async def test_a_list_narrows_by_words_in_any_order():
    async with playing(write_encounter("odnd", fighter())) as screen:
        await screen.press("ngiant hil⏎⏎")
        assert screen["Hill Giant"]


async def test_the_list_of_rooms_says_why_it_has_no_odds():
    async with playing(a_delve("odnd")) as screen:
        await screen.press(":damage @party 99⏎⏎")
        assert "There are no odds." in screen.pane("controller")


def test_there_are_few_actions_and_each_has_a_key_or_a_place_in_a_menu():
    bindings = [one for when in (False, True) for one in play_bindings(game_named("ept"), when) if one.does]
    assert len({one.id for one in (*bindings, *APP_BINDINGS)}) <= 85
    assert [one.id for one in bindings if bool(one.key) == bool(one.menu)] == []


@pytest.mark.parametrize(("old", "new"), [("rest_longer", "rest"), ("unidentified", "identify")])
async def test_an_action_that_has_gone_is_reported_with_what_replaced_it(home, old, new):
    known = {one.id for one in every_binding()}
    assert not known & REPLACED.keys() and known >= set(REPLACED.values())
    write(home / "settings.toml", f'[keys]\n{old} = "f2"')
    async with playing() as screen:
        assert f'"{old}" is now part of "{new}"' in screen.text


@pytest.mark.parametrize("ruleset", first_quick(RULESETS))
async def test_a_first_delve_can_be_played_by_its_guide_alone(ruleset, monkeypatch):
    monkeypatch.setattr("affray.saves.sessions.campaigns.fresh_seed", lambda: 1)
    async with playing() as screen:
        await screen.press(f"⏎{game_named(ruleset).title}⏎")
        view = screen.view
        assert premise_of_first_delve(game_named(ruleset), view.state.campaign.adventure)[:30] in screen.text
        assert "Next: z" in screen.text
        for _ in range(300):
            if view.state.campaign.treasure and view.state.between_fights:
                return
            if isinstance(view.prompt, SharingOut):
                view.press("1")
            keys = ["enter"] if view.prompt else next_step(view).split()[:2]
            for key in keys if keys[0] in "#GJ" else keys[:1]:
                view.press(" " if key == "space" else key)
        pytest.fail(f"It led to no treasure, and says: {next_step(view)}")


async def test_a_game_whose_own_first_delve_cannot_be_read_plays_another_key(cli, home):
    cli("games", "--copy", "odnd", "mine")
    (home / "games" / "mine" / "adventure.md").write_bytes(b"\0\0\0 broken")
    cli("campaign", "new", "band.toml", "--ruleset", "mine")
    cli("do", "band.toml", "add Ana: fighter 1; hp 6", f"adventure {write('crypt.md', '1. Stair. Dust.')}")
    async with playing("band.toml") as screen:
        assert "Stair" in screen.text
