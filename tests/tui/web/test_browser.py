"""The page in a browser. Set AFFRAY_SCREENSHOTS to a folder to keep pictures of it."""

import os
import re
from pathlib import Path

import pytest

from affray.rules.log.player_view import RollCall
from affray.saves.campaign.opening import open_campaign
from affray.tui.web import server
from tests.fights import creature, warrior, write, write_encounter
from tests.tui.web.viewing import eventually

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
        assert in_view(tab, "#card")
    assert tab.inner_text("#turn") == "Day 1, 20 min" and "Gone" not in tab.inner_text("body")
    assert tab.inner_text("#lights").strip() == "Zed’s torch: 40 min left"
    assert dict(
        zip(tab.locator("dt").all_inner_texts(), tab.locator("dd").all_inner_texts(), strict=True)
    ) == {
        "Hit points": "17 of 20",
        "Armour": "AC 9",
        "Effects": "torch",
        "Spells left": "Sleep ×1, Fire Ball ×1",
        "Gear": "a red potion, rope, Torch ×5",
        "Experience": "21,100 (next level at 35,000)",
    }
    tab.get_by_role("button", name="Unpin").click()
    assert not tab.is_visible("#card")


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
