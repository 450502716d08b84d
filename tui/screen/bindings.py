"""A view's one table of actions, which feeds its keys, footer, menus and help."""

import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

_KEY_NAME = re.compile(
    r"[^\s]|ctrl\+[a-bd-gk-ln-pr-z]|f[0-9]{1,2}|(shift\+)?(tab|up|down|left|right)"
    r"|space|enter|backspace|delete|insert|home|end|pageup|pagedown"
)


class Binding(NamedTuple):
    """One action of a view, with its key and its place in the footer, menus and help."""

    id: str  # its name in the settings file
    title: str
    key: str
    run: Callable[[Any], object]  # takes the view
    does: str = ""  # for the help and the manual
    footer: str = ""  # its label in the footer, if it has a place there
    group: str = ""  # its heading in the help
    menu: str = ""  # the action that opens the menu that it is in, if it is in one
    menu_key: str = ""


def grouped(group: str, *bindings: Binding) -> list[Binding]:
    """Put the bindings in one group of the help."""
    return [binding._replace(group=group) for binding in bindings]


def menu(id: str, title: str, key: str, items: Iterable[Binding]) -> list[Binding]:
    """A menu's own action, and those in it. The key of each is then pressed after the menu's."""
    opener = Binding(id, title, key, lambda view: view.show_menu(id, title), f"opens the {title} menu")
    inside = (one._replace(key="", menu=id, menu_key=one.key) for one in items)
    return grouped(title, opener, *inside)


def rebound(bindings: Iterable[Binding], wanted: Mapping[str, str]) -> tuple[list[Binding], list[str]]:
    """Apply the GM's own keys, one action to a key. Return the bindings and any problems."""
    bindings = list(bindings)
    problems = []
    chosen = {}
    for binding in bindings:
        key = wanted.get(binding.id)
        if key is not None:
            key = key if len(key) == 1 else key.lower()
            if not key or _KEY_NAME.fullmatch(key):
                chosen[binding.id] = key
            else:
                problems.append(
                    f'{binding.id}: "{key}" is not a key to bind. Write one like "A", "f2" or "ctrl+d".'
                )
    holders: dict[str, str] = {}
    keys = {}
    for binding in sorted(bindings, key=lambda one: one.id not in chosen):
        key = keys[binding.id] = chosen.get(binding.id, binding.key)
        if key:
            holder = holders.setdefault(key, binding.id)
            if holder != binding.id:
                keys[binding.id] = ""
                if holder in chosen:
                    problems.append(f"{holder} has taken {key} from {binding.id}, which now has no key.")
    return [binding._replace(key=keys[binding.id]) for binding in bindings], problems
