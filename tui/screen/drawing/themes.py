"""The colours behind each style name. Every signal also has a glyph or a word, so none of this is needed."""

from functools import lru_cache

from rich.style import Style
from textual.theme import Theme

NO_COLOUR = "ansi-dark"  # Textual's theme that leaves the terminal's own colours alone

_PALETTES = {
    "affray-dark": {
        "background": "#15171c",
        "foreground": "#d8dae0",
        "quiet": "#8b919e",
        "rule": "#434957",
        "selected": "#2a303c",
        "accent": "#e6b566",
        "party": "#7fb8e6",
        "foes": "#e0977f",
        "good": "#8fc98a",
        "grave": "#f07f86",
        "notice": "#c3a6ee",
    },
    "affray-light": {
        "background": "#faf7f0",
        "foreground": "#2b2d33",
        "quiet": "#666b76",
        "rule": "#bdb8ab",
        "selected": "#e9e2d0",
        "accent": "#8f5600",
        "party": "#1c5f9c",
        "foes": "#a4431f",
        "good": "#2c7030",
        "grave": "#b5202c",
        "notice": "#6a3fb0",
    },
}
_STYLES = {
    "": "",
    "plain": "",
    "bold": "bold",
    "underline": "underline",
    "cursor": "reverse",
    "quiet": "{quiet}",
    "rule": "{rule}",
    "selected": "on {selected}",
    "key": "bold {accent}",
    "heading": "bold {accent}",
    "chosen": "bold reverse {accent}",
    "hit": "{accent}",
    "party": "{party}",
    "foes": "{foes}",
    "good": "{good}",
    "grave": "bold {grave}",
    "error": "bold {grave}",
    "qr": "#000000 on #ffffff",  # in any theme, for a camera
    "reverse": "reverse",
    "banner": "bold reverse {grave}",
    "notice": "{notice}",
}
_UNCOLOURED = {"quiet": "dim", "rule": "dim", "selected": "underline", "hit": "bold"}

THEMES = [
    Theme(
        name,
        primary=colours["accent"],
        foreground=colours["foreground"],
        background=colours["background"],
        dark=name.endswith("dark"),
    )
    for name, colours in _PALETTES.items()
]


@lru_cache(maxsize=512)
def style_of(names: str, theme: str) -> Style:
    """Combine style names, with spaces between them, into one style of the theme."""

    def one(name: str) -> str:
        if theme in _PALETTES:
            return _STYLES[name].format(**_PALETTES[theme])
        return _UNCOLOURED.get(name, _STYLES[name].partition("{")[0])

    if theme in _PALETTES:
        base = "{foreground} on {background}".format(**_PALETTES[theme])
    else:
        base = ""
    return Style.parse(" ".join([base, *map(one, names.split())]).strip() or "none")
