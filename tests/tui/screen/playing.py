"""The real app under Textual's Pilot."""

from contextlib import asynccontextmanager
from pathlib import Path

from textual import events

from affray.rules.registry import game_named
from affray.saves.sessions.campaigns import new_campaign
from affray.saves.sessions.first_delve import copy_of_adventure, ready_made_party
from affray.saves.sessions.opening import open_session
from affray.saves.sessions.reading import read_any
from affray.tui.screen.app import AffrayApp
from affray.tui.screen.play.view import PlayView
from affray.tui.screen.start import StartView
from tests.fights import named

NAMED_KEYS = {
    "⏎": "enter",
    "⇥": "tab",
    "⎋": "escape",
    "⌫": "backspace",
    "↑": "up",
    "↓": "down",
    "←": "left",
    "→": "right",
}


def a_delve(ruleset):
    game, path = game_named(ruleset), Path("ours.campaign.toml")
    new_campaign(path, "Ours", ready_made_party(game), "party")
    session = open_session(path)
    for line in (f"adventure {copy_of_adventure(game, Path())}", "depth 1", "go 1"):
        session.run(line)
    session.save()
    session.close()
    return path


def app_for(path=None):
    return AffrayApp((lambda host: PlayView(host, open_session(Path(path)))) if path else StartView)


def send(app, keys, *names):
    """Each character is one key. They are all posted at once, as in a burst."""
    for key in (*(NAMED_KEYS.get(one, one) for one in keys), *names):
        app.post_message(events.Key(key, key if len(key) == 1 else None))


class Screen:
    def __init__(self, pilot):
        self.pilot = pilot
        self.app = pilot.app

    async def press(self, keys="", *names):
        send(self.app, keys, *names)
        await self.settle()

    async def settle(self):
        for _ in range(2):  # the keys, and whatever they have posted
            await self.pilot.pause(0)
        if self.app.crash:
            raise self.app.crash

    async def wait_for(self, text):
        for _ in range(3000):
            if text in self.text:
                return
            await self.pilot.pause(0.02)
        raise AssertionError(f"{text!r} never came:\n{self.text}")

    def pane(self, id):
        return self.app.canvas.panes[id].text

    async def click(self, pane, x, y):
        await self.pilot.click(offset=self.app.canvas.panes[pane].place.translate((x, y)).offset)

    @property
    def text(self):
        return "\n".join(pane.text for pane in self.app.canvas.panes.values())

    @property
    def view(self):
        return self.app.view

    @property
    def state(self):
        return self.view.state

    @property
    def steps(self):
        return self.view.session.history.position

    @property
    def on_disk(self):
        return read_any(self.view.session.path)[0].history.state

    def __getitem__(self, name):
        return named(self.state, name)


@asynccontextmanager
async def playing(what=None, size=(80, 24)):
    """`what` is an app, a file to play, or nothing for the start screen."""
    app = what if isinstance(what, AffrayApp) else app_for(what)
    try:
        async with app.run_test(size=size) as pilot:
            screen = Screen(pilot)
            await screen.settle()
            yield screen
    finally:
        app.view.close()
