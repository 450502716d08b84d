"""The Basic game's options."""

from affray.rules.game import common_options
from affray.rules.games import attack_table
from affray.rules.games.attack_table.dnd import dnd_options
from affray.rules.model.fields import Field

_TRANSCRIBED = (
    "at_zero",
    "initiative",
    "reroll_initiative",
    "initiative_die",
    "declared_spells",
    "rounds_per_turn",
    "check_every",
    "check_die",
    "check_chance",
    "rest_every",
    "outrun_by",
)
_DEFAULTS = {
    "initiative_die": 6,
    "declared_spells": True,
    "rounds_per_turn": 60,
    "check_every": 2,
    "outrun_by": 1,
}


def _flag(name: str, help: str) -> Field:
    return Field(name, "flag", help, True, origin="transcribed")


def _number(name: str, help: str, default: int, low: int) -> Field:
    return Field(name, "number", help, default, low, 100, origin="transcribed")


OPTIONS = (
    *common_options(
        "side", True, dict.fromkeys(_TRANSCRIBED, "transcribed"), rest_every=6, defaults=_DEFAULTS
    ),
    *attack_table.OPTIONS,
    *dnd_options(naturals=True, least_damage=1, turning_counts="hit dice", origin="transcribed"),
    Field(
        "armour_class",
        "choice",
        "which way the armour classes that are shown run",
        "descending",
        choices=("descending", "ascending"),
        origin="transcribed",
    ),
    _flag("attack_matrix", "the number needed is never under 2 or over 20"),
    Field("weapon_damage", "flag", "a named weapon does its own damage, and not d6", True),
    _flag("slow_weapons", "those with a slow weapon act last"),
    _number("backstab_bonus", "added to the roll for a backstab", 4, low=0),
    _number("backstab_times", "what a backstab multiplies the damage by", 2, low=1),
    _number("monster_hit_die", "the sides of a monster's hit die", 8, low=2),
    Field("daily_healing", "dice", "the hit points regained in a day of rest", "d3", origin="transcribed"),
    _flag("one_level_at_a_time", "an award stops 1 short of a second new level"),
)
