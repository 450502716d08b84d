"""Saves pictures here of the Petal Throne delve, and of the players' page in that game's demo."""

import asyncio
import os
import re
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.async_api import async_playwright

from affray.rules.history.display import display_of
from affray.rules.registry import game_named
from affray.saves import open_session
from affray.saves.sessions.campaigns import new_campaign
from affray.saves.sessions.first_delve import adventure_title, copy_of_adventure, ready_made_party
from affray.saves.sessions.opening import open_campaign
from affray.saves.sessions.session import Session
from affray.tui.screen.app import AffrayApp
from affray.tui.screen.play.view import PlayView
from affray.tui.web.server import Page

COMMANDS = (
    "start party=5 foes=2",
    "attack arjai ssu2 hit=17 damage=6,5",
    "attack mikusa hlaka hit=14 damage=4",
    "attack mikusa hlaka hit=6",
    "shoot hagarr ssu3 hit=9",
    "cast nelel sleep ssu3,ssu4",
    "attack ssu1,ssu3,ssu4,hlaka @party",
    "round",
)

DELVE = (
    "depth 1",
    "use arjai torch",
    "go 3",
    "damage durumu 3",
    "loot",
    "wait 2 check=2,4",
    "go 8",
    "confirm",
    "react roll=35",
)
REINFORCEMENTS = ("add Ssú count=10", "damage ssu5,ssu6,ssu9 4", "attack arjai ssu7 hit=18 damage=6,6 force")


async def photograph_page(session: Session) -> None:
    for line in REINFORCEMENTS:
        session.run(line)
    page = Page(display_of(session.heading.title, session.history), "127.0.0.1", 0)
    for _ in REINFORCEMENTS:
        session.run("undo")
    offline = ["--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
    async with async_playwright() as driver:
        browser = await driver.chromium.launch(executable_path=shutil.which("chromium"), args=offline)
        tab = await browser.new_page(viewport={"width": 1280, "height": 720}, color_scheme="dark")
        await tab.goto(page.address)
        await tab.wait_for_selector("#party button")
        await tab.click("#party button")  # to show a card
        await tab.screenshot(path=Path(__file__).with_name("players-page.png"))
    page.stop()


async def photograph(folder: Path) -> str:
    encounter = folder / "demo.toml"
    encounter.write_bytes(b"seed = 4\n" + (game_named("ept").folder / "demo.toml").read_bytes())
    with open_session(encounter) as session:
        for line in COMMANDS:
            session.do(line)
        await photograph_page(session)
    game, path = game_named("ept"), folder / "delve.campaign.toml"
    new_campaign(path, adventure_title(game), ready_made_party(game), "party")
    with open_campaign(path) as campaign:
        campaign.run(f'adventure "{copy_of_adventure(game, folder)}"')
        for line in DELVE:
            campaign.run(line)
        campaign.notices.clear()
        app = AffrayApp(lambda host: PlayView(host, campaign))
        async with app.run_test(size=(130, 30)) as pilot:
            await pilot.pause(8)  # for the odds
            return app.export_screenshot(simplify=True)


if __name__ == "__main__":
    with TemporaryDirectory() as name:
        os.environ["AFFRAY_HOME"] = name
        svg = asyncio.run(photograph(Path(name)))
    svg = re.sub(r"@font-face \{.*?\}", "", svg, flags=re.S)  # a picture shouldn't fetch anything
    Path(__file__).with_name("screenshot.svg").write_text(svg, encoding="utf-8")
