"""The page in a browser. Set AFFRAY_SCREENSHOTS to a folder to keep pictures of it."""

import os
import re
from pathlib import Path

import pytest

from affray.rules.log.player_view import RollCall
from affray.saves.sessions.opening import open_campaign
from affray.tui.web import server
from tests.fights import creature, warrior, write, write_encounter
from tests.tui.web.viewing import eventually, get

MARKUP = "<img src=x onerror=alert(1)>"
PHONE, TVS = (360, 640), [(960, 540), (1920, 950), (1920, 1080)]
ZED = warrior(
    "Zed",
    profession="magic-user",
    level=5,
    xp=21_000,
    powers=["2 Sleep", "Fire Ball"],
    gear=["6 Torch", "rope", "Potion of Speed (known as a red potion)"],
)
PARTY = [warrior("Ana", ac=2), warrior("Bor"), warrior("Chái"), warrior("Mirel the Unready"), ZED]
NAMED = [
    f"{name} {byname}"
    for name in ("Grak", "Ulfang", "Snaga", "Bolg", "Yazneg", "Lugdush", "Muzgash", "Radbug")
    for byname in ("the Red", "One-Eye", "Longarm", "the Sly", "Ironjaw")
]


@pytest.fixture
def table(fight, share):
    foes = [creature("Orc", count=24, hp=12), creature("Goblin", count=12), creature("Ogre", hd=5, hp=40)]
    return share(fight("odnd", *PARTY, *foes, creature("Priest")).session)


def visit(tab, table, size=PHONE):
    tab.set_viewport_size({"width": size[0], "height": size[1]})
    tab.goto(table.page.address)
    tab.wait_for_selector("#party button")


def pin(tab, name):
    tab.get_by_role("button", name=f"{name},").click()


def shows(tab, selector, text):
    tab.locator(selector).filter(has_text=text).wait_for()


def in_view(tab, selector):
    """Wholly on the screen, and not cut off by its list or covered."""
    return tab.locator(selector).evaluate_all(
        """(all) => all.length > 0 && all.every((one) => {
          const box = one.getBoundingClientRect(), x = (box.left + box.right) / 2;
          return [box.top + 2, box.bottom - 2].every((y) => one.contains(document.elementFromPoint(x, y)));
        })"""
    )


def smallest_text(tab):
    return tab.evaluate(
        """() => Math.min(...Array.from(document.querySelectorAll("body *"))
          .filter((one) => one.offsetHeight && !one.children.length && one.textContent)
          .map((one) => parseFloat(getComputedStyle(one).fontSize)))"""
    )


def check_layout(tab, size, picture):
    if folder := os.environ.get("AFFRAY_SCREENSHOTS"):
        tab.screenshot(path=f"{folder}/{picture}-{size[0]}x{size[1]}.png", full_page=True)
    width, height = tab.evaluate(
        "[document.documentElement.scrollWidth, document.documentElement.scrollHeight]"
    )
    assert width <= size[0] and (size == PHONE or height <= size[1])
    assert smallest_text(tab) >= (14 if size == PHONE else size[0] / 80)


def test_a_crowd_is_a_row_of_marks_at_every_size(tab, table):
    table.do(
        "cast zed sleep goblin1,goblin2,goblin3,goblin4,goblin5 targets=9",
        "damage orc13,orc14 3",
        f"cast zed fireball {','.join(f'orc{n}' for n in range(1, 13))},ogre,ana damage=18 force"
        f" save={'1,' * 8}{'20,' * 5}20",
        *["next"] * 5,
    )
    for size in (PHONE, *TVS):
        visit(tab, table, size)
        check_layout(tab, size, "crowd")
        assert size == PHONE or all(
            in_view(tab, one) for one in (".one", ".single", "#party li", "#log li:first-child")
        )
    goblins, orcs = (tab.locator(".crowd").nth(index) for index in (0, 1))
    shapes = [orcs.locator(f".mark.{shape}").count() for shape in ("gone", "badly", "hurt", "unhurt")]
    assert shapes == [8, 4, 2, 10] and orcs.locator(".up").inner_text().strip() == "9"
    assert "7 of 12 standing" in goblins.inner_text() and goblins.locator(".helpless").count() == 5
    assert tab.locator("#log li:first-child p").first.inner_text() == "Zed casts Fire Ball."
    assert "†" not in tab.inner_text("body")


def test_forty_named_foes_fit_a_tv(tab, fight, share):
    table = share(fight("odnd", *PARTY, *map(creature, NAMED)).session)
    table.do("damage grak* 12", "damage bolg* 30", "effect snaga* asleep", *["next"] * 19)
    for size in (PHONE, *TVS):
        visit(tab, table, size)
        check_layout(tab, size, "named")
        assert tab.inner_text("#foes .up .name") == "Yazneg Ironjaw"
        assert size == PHONE or in_view(tab, "#foes li")


def test_whoever_is_up_stays_in_view_in_a_list_too_long_for_a_tv(tab, fight, share):
    party = [warrior(f"Hero {letter}") for letter in "ABCDEFGHIJKLMNOPQRSTUVWXYZ"]
    foes = [creature(f"{name} {rank}") for name in NAMED for rank in ("I", "II", "III")]
    table = share(fight("odnd", party[-1], creature("Zog"), *party[:-1], *foes).session)
    visit(tab, table, TVS[0])
    assert in_view(tab, "#party .up")
    table.do("next")
    shows(tab, "#turn", "Zog’s turn")
    assert in_view(tab, "#foes .up")
    check_layout(tab, TVS[0], "long")


def test_between_fights_it_shows_the_time_the_light_and_a_card(tab, cli, share):
    away = warrior("Gone", absent=True)
    cli("campaign", "new", "c.toml", "--from", write_encounter("odnd", *PARTY, away))
    with open_campaign(Path("c.toml")) as campaign:
        table = share(campaign)
        table.do("use zed torch", "wait 2", "cast zed sleep bor", "damage zed 3", "loot 500gp")
    for size in (PHONE, *TVS):
        visit(tab, table, size)
        pin(tab, "Zed")
        check_layout(tab, size, "between")
        assert in_view(tab, "#card div:first-child" if size == PHONE else "#card")
    assert tab.inner_text("#turn") == "Day 1, 06:20" and "Gone" not in tab.inner_text("body")
    assert tab.inner_text("#lights").strip() == "Zed’s torch: 40 min left"
    assert dict(
        zip(tab.locator("dt").all_inner_texts(), tab.locator("dd").all_inner_texts(), strict=True)
    ) == {
        "Hit points": "17 of 20",
        "Armour": "AC 9",
        "Effects": "torch",
        "Spells left": "Sleep ×1, Fire Ball ×1",
        "Gear": "a red potion, a rope",
        "Supplies": "Torch ×5",
        "Load": "100 coins (100 of it the party's treasure): 240 feet a turn",
        "Experience": "21,100 (next level at 35,000)",
    }
    tab.get_by_role("button", name="Unpin").click()
    assert not tab.is_visible("#card")


def test_a_pinned_phone_has_the_latest_step_on_its_first_screen(tab, table):
    table.do("damage ogre 3", "cast zed sleep orc1,orc2 targets=9")
    visit(tab, table)
    pin(tab, "Zed")
    assert tab.inner_text("#latest") == "Zed casts Sleep. Orcs 1 and 2 fall asleep." and in_view(
        tab, "#latest"
    )
    assert tab.inner_text("main").count("Zed casts") == tab.inner_text("main").count("Ogre is hurt") == 1
    check_layout(tab, PHONE, "latest")


@pytest.mark.parametrize("name", ["Guinevere", "Bartholomew", "Wilhelmina"])
def test_a_name_is_not_broken_in_mid_word(tab, fight, share, name):
    visit(tab, share(fight("odnd", warrior(name, hp=100), warrior(), creature()).session))
    heights = [one.bounding_box()["height"] for one in tab.locator("#party .name").all()]
    assert heights[0] == heights[1]
    check_layout(tab, PHONE, name)


def test_a_name_too_long_for_any_line_stays_in_its_box(tab, fight, share):
    visit(tab, share(fight("odnd", warrior("Zed" * 15), warrior()).session))
    check_layout(tab, PHONE, "long-name")


def test_a_torchs_last_minutes_bring_a_warning(tab, cli, share):
    cli("campaign", "new", "c.toml", "--from", write_encounter("odnd", ZED))
    with open_campaign(Path("c.toml")) as campaign:
        table = share(campaign)
        table.do("use zed torch", 'wait "49 minutes"')
        visit(tab, table)
        assert "11 min left" in tab.inner_text("#lights") and not tab.locator("#lights .low").count()
        assert "last light" not in tab.inner_text("body")
        table.do('wait "1 minute"')
        shows(tab, "#lights .low", "10 min left")
        assert "The last light has 1 turn left." in tab.inner_text("#latest")


def test_a_looted_room_and_an_ambush_give_nothing_away(tab, cli, share):
    def shown(picture):
        check_layout(tab, PHONE, picture)
        sent = get(table.page.address, "state.json").read().decode()
        assert not re.search(r"(?i)poison|extra|ogre|\+[12]|is over", tab.content() + sent)
        return tab.inner_text("body")

    party = warrior("Guinevere"), warrior("Bor")
    cli("campaign", "new", "c.toml", "--from", write_encounter("odnd", *party))
    key = write("key.md", "## 1. Vault\nA chest holds a sword +1, plate +2 and a potion of poison.")
    cli("campaign", "adventure", "c.toml", key)
    foes = creature("Orc", gear=["Potion of Extra Healing"]), creature("Ogre", hidden=True)
    with open_campaign(Path("c.toml")) as campaign:
        table = share(campaign)
        gifts = [f'give guin "{thing}"' for thing in ("Sword +1", "Plate +2", "Potion of Poison")]
        table.do(
            "go 1",
            "loot",
            *gifts,
        )
        visit(tab, table)
        pin(tab, "Guinevere")
        assert "a potion, a suit of armour, a sword" in shown("looted") and "AC 3" in shown("looted")
        table.do(f"fight {write_encounter('odnd', *foes, file='lair.toml')}")
        table.do("start", "use orc potion", "damage orc 99", "next", "next")
        assert campaign.state.combatants[campaign.state.turn].name == "Ogre"
        table.do("attack ogre guin hit=20 damage=4")
        shows(tab, "#latest", "Guinevere loses 4 and has 16 left.")
        assert "Orc uses a potion." in shown("ambush") and in_view(tab, "#latest")
        assert tab.inner_text("#turn") == "Bor’s turn"
        table.do("next")
        shows(tab, "#call", "Your turn, Guinevere!")
        assert "No foe in sight is standing." in shown("after")


def test_the_pin_survives_a_second_tap_a_new_name_and_a_reload(tab, table):
    visit(tab, table)
    box = tab.get_by_role("button", name="Chái,").bounding_box()
    for _ in range(2):
        tab.mouse.click(box["x"] + 20, box["y"] + 20)
    assert tab.inner_text("[aria-pressed=true] .name") == "Chái"
    table.do(f'set chai name="{MARKUP}"')
    shows(tab, "[aria-pressed=true]", MARKUP)
    tab.reload()
    shows(tab, "#card-heading", MARKUP)
    assert tab.locator("img").count() == 0


def test_a_player_is_called_wherever_the_page_is_scrolled_to(tab, table):
    visit(tab, table)
    for key in ("Tab", "Tab", "Enter"):
        tab.keyboard.press(key)
    shows(tab, "#call", "You are next.")
    tab.evaluate("scrollTo(0, document.body.scrollHeight)")
    table.do("next")
    shows(tab, "#call", "Your turn, Bor!")
    assert tab.evaluate("scrollY") > 100 and in_view(tab, "#call") and "Bor" in tab.inner_text(":focus")
    table.do(roll=RollCall("Bor", "d20", "to hit"))
    shows(tab, "#call", "Roll a d20 to hit!")
    check_layout(tab, PHONE, "roll")
    table.do("effect bor paralysed", roll=RollCall("Ana", "d20", "to save"))
    shows(tab, "#call", "You can’t act: paralysed.")
    table.do("clear bor paralysed", "damage @foes 99")
    shows(tab, "#outcome", "No foe in sight is standing.")
    assert (tab.inner_text("#turn"), tab.inner_text("#call")) == ("Bor’s turn", "Your turn, Bor!")


def test_it_comes_back_after_a_dropped_connection(tab, table):
    visit(tab, table)
    pin(tab, "Ana")
    table.page.stop()
    shows(tab, "#notice", "Out of date")
    assert not tab.is_visible("#call")
    table.session.run("damage ana 3")
    table.share()
    shows(tab, "#card", "17 of 20")
    assert not tab.is_visible("#notice") and tab.is_visible("#call")


def test_a_hidden_tab_hangs_up_and_catches_up_on_its_return(tab, table):
    def set_hidden(hidden):  # a headless browser never hides a tab by itself
        tab.evaluate(
            """(value) => {
              Object.defineProperty(document, "hidden", { value, configurable: true });
              document.dispatchEvent(new Event("visibilitychange"));
            }""",
            hidden,
        )

    visit(tab, table)
    set_hidden(True)
    eventually(lambda: table.page.viewers == 0)
    table.do("next")
    assert tab.inner_text("#turn") == "Ana’s turn"
    set_hidden(False)
    shows(tab, "#turn", "Bor’s turn")


def test_a_new_code_stops_the_old_page_and_locks_nobody_out(tab, table, home):
    visit(tab, table)
    old = table.page.address
    table.page.stop()
    write(home / "page-code.txt", "zzzzzz")
    table.share()
    shows(tab, "#notice", "The address has changed")
    asked = []
    tab.on("request", lambda request: asked.append(request.url))
    tab.evaluate('document.dispatchEvent(new Event("visibilitychange"))')
    tab.wait_for_timeout(1700)  # longer than it waits to try again
    assert not asked
    tab.goto(old)
    assert tab.inner_text("h1") == "That code is wrong." and smallest_text(tab) >= 20
    assert "device-width" in tab.get_attribute("meta[name=viewport]", "content")
    visit(tab, table)


NEWER_METHODS = """
  for (const name of ["append", "prepend", "replaceChildren", "scrollTo"]) delete Element.prototype[name];
  for (const name of ["flat", "flatMap", "at", "findLast"]) delete Array.prototype[name];
  for (const name of ["padStart", "padEnd", "replaceAll", "matchAll"]) delete String.prototype[name];
"""
NEWER_SCRIPT = r"\?\.|\?\?|\basync\b|catch \{|Object\.(values|entries|fromEntries)|\{ \.\.\.|,\s*\)"
NEWER_STYLE = r"\b(max|min|clamp)\(|grid|\bgap:|sticky|inset:|anywhere|overflow: \w+ \w+|:is\(|:has\(|dvh"


def test_it_uses_nothing_that_an_old_tv_lacks(tab, table):
    folder = Path(server.__file__).parent
    assert not re.search(NEWER_SCRIPT, (folder / "page.js").read_text("utf-8"))
    assert not re.search(NEWER_STYLE, (folder / "page.css").read_text("utf-8"))
    tab.add_init_script(NEWER_METHODS)
    visit(tab, table, TVS[2])
    assert (tab.locator("#party li").count(), tab.locator("#foes .mark").count()) == (5, 38)
