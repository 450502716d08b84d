"""The one state machine that every key goes through: to the prompt if there is one, or else to a binding."""

import os
import re
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property, partial
from pathlib import Path
from typing import NamedTuple

from affray.rules.errors import AffrayError, Forbidden
from affray.saves.disk import folders
from affray.tui.screen.bindings import Binding, grouped, rebound
from affray.tui.screen.drawing.rows import Row, Span, chip, packed, row_width, spread, wrapped
from affray.tui.screen.help import Entry, help_page
from affray.tui.screen.host import Host
from affray.tui.screen.prompts.menu import Item, Menu
from affray.tui.screen.prompts.pages import Reader
from affray.tui.screen.prompts.prompt import Prompt
from affray.tui.screen.prompts.question import Question, words

ALWAYS_FORCES = "!"  # for a terminal that keeps the usual key to itself
_SHOWN_KEYS = {"space": " ", "esc": "escape", "←": "left", "→": "right"}
APP_BINDINGS = grouped(
    "App",
    Binding("help", "Help", "?", lambda view: view.show_help(), "lists what you can do now", "Help"),
    Binding(
        "force",
        "Do what was just refused",
        "ctrl+f",
        lambda view: view.say("Nothing has been refused."),
        f"does what the rules have just refused, as {ALWAYS_FORCES} always does",
    ),
    Binding(
        "theme",
        "Switch light and dark",
        "ctrl+t",
        lambda view: view.host.switch_theme(),
        "switches between light and dark",
    ),
    Binding("quit", "Quit", "q", lambda view: view.quit(), "quits, with everything saved", "Quit"),
)


class Content(NamedTuple):
    """A pane's heading, and the function that draws its rows."""

    heading: str
    draw: Callable[[int, int], list[Row]]


class View:
    """One screen of the app: its actions, its panes, and the prompt that is open."""

    def __init__(self, host: Host) -> None:
        self.host = host
        self.behind: View | None = None  # waits for this one to close
        self.prompt: Prompt | None = None
        self.message: Span | None = None
        self.force: Callable[[], object] | None = None  # does what the rules have just refused
        self._beneath: Prompt | None = None  # waits while its problems are being read

    def table(self) -> Iterable[Binding]:
        """Return the view's own actions."""
        return ()

    def panes(self) -> dict[str, Content]:
        """Return what to show, by pane: `roster`, `log` and perhaps `card` and `room`, or else `page`."""
        raise NotImplementedError

    def roster_length(self) -> int:
        """Return how many rows the roster would like."""
        return 0

    def controller_heading(self) -> str:
        return ""

    def idle_rows(self, width: int) -> list[Row]:
        """Draw the controller while no prompt is open."""
        return []

    def banner(self) -> str:
        """Return a warning to keep on screen, or ""."""
        return ""

    def opened(self) -> None:
        """Called when the view has come on screen."""

    def close(self) -> None:
        """Called when the view is left for good. It closes any prompt."""
        self._beneath = None
        self.ask(None)

    def quit(self) -> None:
        self.host.leave()

    def select(self, who: int) -> None:
        """Take a click in the roster."""

    def wheel(self, pane: str, direction: str) -> None:
        """Take a turn of the mouse wheel over a pane."""
        self.press(direction)

    @cached_property
    def _bound(self) -> tuple[list[Binding], list[str]]:
        return rebound((*self.table(), *APP_BINDINGS), self.host.settings.keys)

    def bind_again(self) -> None:
        """Work the keys out again, after `table` has changed."""
        for name in ("_bound", "keys"):
            self.__dict__.pop(name, None)

    @property
    def bindings(self) -> list[Binding]:
        return self._bound[0]

    def settings_problems(self) -> list[str]:
        """List the problems in the settings file, including those of its keys."""
        problems = self._bound[1]
        unbound = [id for id in self.host.settings.keys if id not in self.keys]
        if unbound:
            problems = problems + self.host.unknown_actions(unbound)
        return [*self.host.settings.problems, *(f"settings.toml: {problem}" for problem in problems)]

    @cached_property
    def keys(self) -> dict[str, str]:
        """What to press for each action. For one in a menu, that is the menu's key and then its own."""
        own = {binding.id: binding.key for binding in self.bindings}
        in_menus = (one for one in self.bindings if not one.key and own.get(one.menu))
        return own | {one.id: f"{own[one.menu]} {one.menu_key}" for one in in_menus}

    def ask(self, prompt: Prompt | None) -> None:
        """Open a prompt in place of the present one. None only closes that."""
        if self.prompt:
            self.prompt.close()
        self.prompt = prompt or self._beneath
        self._beneath = None

    def ask_over(self, prompt: Prompt) -> None:
        """Open a prompt, and come back to the present one when it closes."""
        self._beneath = self.prompt
        self.prompt = prompt

    def say(self, text: str, style: str = "notice") -> None:
        """Show a message in the controller. Empty text clears it."""
        self.message = Span(self._without_folders(text), style) if text else None

    def own_folders(self) -> list[Path]:
        """Return the folders that messages leave out of a file's name."""
        return [folders.fights_folder(), folders.library_folder(), folders.settings_file().parent]

    def _without_folders(self, text: str) -> str:
        """Shorten the paths of files in `own_folders` to their names."""
        if os.sep in text:
            for folder in sorted(map(str, self.own_folders()), key=len, reverse=True):
                text = re.sub(rf"(?<![\w.]){re.escape(folder + os.sep)}", "", text)
        return text

    def choose(self, label: str, hint: str, choices: Mapping[str, Callable[[], object]]) -> None:
        """Ask for one of a few choices. Enter alone takes the first, so that must be a safe one."""
        self.ask(Question(label, lambda word: choices[word](), words(list(choices)), hint=hint))

    def cancel(self) -> None:
        """Take Escape when there is no prompt to close."""

    def attempt(self, act: Callable[[], object]) -> None:
        """Do something for the GM. A refusal becomes a message, and leaves the prompt as it was."""
        prompt = self.prompt
        self.message = None
        try:
            if act() is True and self.prompt is prompt:
                self.ask(None)
        except AffrayError as error:
            self._refuse(error)
        except OSError as error:
            self._refuse(AffrayError(f"{error.strerror or error}: {error.filename or 'the working folder'}"))

    def _refuse(self, error: AffrayError) -> None:
        if isinstance(error, Forbidden):
            key = self.keys["force"]
            other = f" (or {ALWAYS_FORCES})" if key else ""
            self.say(f"{error.reason}. {key or ALWAYS_FORCES} does it anyway{other}.", "error")
        elif (self.prompt and self.prompt.refused(error)) or len(error.problems) == 1:
            self.say(error.problems[0], "error")
        else:
            problems = [[Span(self._without_folders(problem))] for problem in error.problems]
            self.ask_over(
                Reader("Problems", lambda width: [row for one in problems for row in wrapped(one, width, 2)])
            )

    def press(self, key: str) -> None:
        """Give a key to the prompt if there is one, or else run the action that it is bound to."""
        prompt = self.prompt
        force = self.force
        self.force = None
        if force and key in (self.keys["force"], ALWAYS_FORCES):
            self.attempt(lambda: force() is None)
        elif key == "ctrl+q" or (key == "ctrl+c" and not prompt):
            self.attempt(self.quit)
        elif key in ("escape", "ctrl+c"):
            self.attempt((lambda: True) if prompt else self.cancel)
        elif prompt:
            self.attempt(lambda: prompt.key(key))
        else:
            name = "space" if key == " " else key
            binding = next((one for one in self.bindings if one.key == name), None)
            if binding:
                self.attempt(lambda: binding.run(self))
            else:
                self.say(self.why_unbound(name))

    def why_unbound(self, key: str) -> str:
        """Explain why a key does nothing here."""
        for one, reason in self.elsewhere():
            if one.key == key:
                return f"{one.title}: {reason[0].lower()}{reason[1:]}"
        in_menus = [f"{self.keys[one.id]} is {one.title}" for one in self.bindings if one.menu_key == key]
        if in_menus:
            return f"{key} needs its menu's key first: {'; '.join(in_menus)}."
        return f"{key} does nothing here. {self.keys['help'] or 'The help'} lists what you can do."

    def paste(self, text: str) -> None:
        """Give pasted text to the prompt, if there is one."""
        prompt = self.prompt
        if prompt:
            self.attempt(lambda: prompt.paste(text))

    def click(self, token: str) -> None:
        """Take a click on a span, given the span's token."""
        verb, *rest = token.split() or [""]
        if verb == "pick":
            prompt = self.prompt
            if prompt:  # a second click may arrive after it has closed
                self.attempt(lambda: prompt.pick(int(rest[0])))
        elif verb == "select":
            self.attempt(lambda: self.select(int(rest[0])))
        elif verb == "wheel":
            self.wheel(*rest)
        else:
            for key in token.split():  # an action in a menu has two
                self.press(_SHOWN_KEYS.get(key, key))

    def controller_height(self, width: int) -> int:
        """Return how many rows the controller needs, if that may be more than usual."""
        if not self.prompt:
            return 0
        return len(self.prompt.rows(width)) + (len(wrapped([self.message], width)) if self.message else 0)

    def controller_rows(self, width: int, height: int) -> list[Row]:
        """Draw the prompt or the idle rows, with the message at the bottom."""
        if self.prompt:
            rows = self.prompt.rows(width)
        else:
            rows = self.idle_rows(width)
        if self.message:
            message = wrapped([self.message], width)[: height - 1]
        else:
            message = []
        room = height - len(message)
        return [*rows[:room], *[[]] * (room - len(rows)), *message]

    def keys_that_matter(self) -> Iterable[tuple[str, str]]:
        """Return the id and the label of each action for the footer."""
        return ((one.id, one.footer) for one in self.bindings if one.footer and one.group != "App")

    def footer_rows(self, width: int, _: int) -> list[Row]:
        """Draw the prompt's keys, or else the view's."""
        if self.prompt:
            return packed((chip(*pair) for pair in (*self.prompt.keys(), ("esc", "Back"))), width)
        listed = [one for one in self.bindings if one.footer and one.key]
        own = [chip(self.keys[id], label) for id, label in self.keys_that_matter() if self.keys[id]]
        shared = [chip(one.key, one.footer) for one in listed if one.group == "App"]
        right = next(iter(packed(shared, width)), [])
        return [spread(next(iter(packed(own, width - row_width(right) - 2)), []), right, width)]

    def why_not(self, id: str) -> str:
        """Say why one of its actions can't be done now, or return "" if it can."""
        return ""

    def elsewhere(self) -> Iterable[Entry]:
        """Return the actions that can't be done here, but that a GM might look for."""
        return ()

    def show_menu(self, id: str, title: str) -> None:
        items = {
            one.menu_key: Item(one.title, partial(one.run, self), possible=not self.why_not(one.id))
            for one in self.bindings
            if one.menu == id
        }
        self.ask(Menu(title, items))

    def show_help(self) -> None:
        def run(entry: Entry) -> None:
            if entry.binding not in self.bindings:
                raise AffrayError(entry.why_not)
            self.ask(None)
            entry.binding.run(self)

        menus = {one.menu for one in self.bindings}
        own = (one for one in self.bindings if one.id not in ("help", "force", *menus))
        entries = [*(Entry(one, self.why_not(one.id)) for one in own), *self.elsewhere()]
        self.ask(help_page(entries, self.keys, run))
