"""A real browser, and a table whose page it opens. `.ci/firefox` runs the same tests in Firefox."""

import os
import shutil
from urllib.parse import urlsplit

import pytest
from msgspec.structs import replace

from affray.rules.history.display import display_of
from affray.tui.web.server import Page

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
FIREFOX = os.environ.get("AFFRAY_FIREFOX")


@pytest.fixture(scope="module")
def browser():
    """It can look up no name, so it reaches only 127.0.0.1."""
    if not (CHROMIUM or FIREFOX or os.environ.get("AFFRAY_NEEDS_BROWSER")):
        pytest.skip("there is no chromium on the PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as driver:
        if FIREFOX:
            offline = {"network.dns.disabled": True, "network.proxy.type": 0}
            yield driver.firefox.launch(
                channel="moz-firefox", executable_path=FIREFOX, firefox_user_prefs=offline
            )
        else:
            offline = ["--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
            yield driver.chromium.launch(executable_path=CHROMIUM, args=offline)


@pytest.fixture
def tab(browser):
    made, errors = browser.new_page(viewport={"width": 360, "height": 640}), []
    made.on("pageerror", lambda error: errors.append(error))
    yield made
    made.close()
    assert not errors


class Table:
    def __init__(self, session):
        self.session, self.port = session, 0
        self.share()

    def share(self):
        self.page = Page(display_of("The crypt", self.session.history), "127.0.0.1", self.port)
        self.port = urlsplit(self.page.address).port

    def do(self, *lines, roll=None):
        for line in lines:
            self.session.run(line)
        self.page.show(replace(display_of("The crypt", self.session.history), roll=roll))


@pytest.fixture
def share():
    tables = []
    yield lambda session: tables.append(Table(session)) or tables[-1]
    for table in tables:
        table.page.stop()
