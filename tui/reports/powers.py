"""A power in a line of plain words."""

import re

from affray.rules.model.powers import Bands, Power
from affray.rules.model.rulebook import GameData
from affray.rules.text import listed, plural

_NO_TOP = "1000"  # hit dice, as the last band of a power is written


def _bands(bands: str | Bands, link: str = "of") -> str:
    if isinstance(bands, str):
        return bands
    return ", ".join(
        f"{figure} for the rest" if str(top) == _NO_TOP else f"{figure} {link} up to {top} HD"
        for top, figure in bands
    )


def power_summary(game: GameData, power: Power) -> str:
    """Say in a line what a power does."""
    fixed = isinstance(power.save, tuple) or power.save.isdigit()
    save = f"save {'on' if fixed else 'against'} {_bands(power.save, 'for')}"
    save = re.sub(r", (?=[0-9]+ for)", ", on ", save.replace("save on none", "no save"))
    save = re.sub(r", (?=[a-z]+ for the rest)", ", save against ", save)
    if power.save_mod:
        save += f" at {power.save_mod:+}"
    if power.effect:
        effect = power.effect.described(game.duration_word)
    else:
        effect = ""
    counted = " hit dice" if power.by_hit_dice else ""
    parts = (
        (power.chance, f"{power.chance}% of the time"),
        (power.aimed, f"aimed at {power.hit_mod:+}" if power.hit_mod else "aimed"),
        (power.damage, f"{power.damage} {power.type or 'damage'}"),
        (power.heal, f"heals {power.heal}"),
        (power.summons, f"summons {power.summons}"),
        (effect, effect),
        (power.lasts, f"for {power.lasts}" + "".join(f" ({entry})" for entry in power.lasts_for)),
        (power.status, "raises the dead" if power.status == "active" else power.status),
        (power.drain, f"drains {plural(power.drain, 'level')}"),
        (power.ends, f"ends {listed(power.ends, 3)}"),
        (power.cancels, f"cancels {listed(power.cancels, 3)}"),
        (power.save, save + (f" for {power.saved}" if power.saved != "none" else "")),
        (power.targets not in ("", "1"), f"takes {_bands(power.targets)}{counted}"),
        (power.max_hd, f"up to {power.max_hd} HD"),
        (power.monster_hd, f"monsters up to {power.monster_hd} HD"),
        (power.revives, f"revives those just dead of {' or '.join(power.revives)}"),
        (power.raised, f"leaves them {power.raised}"),
        (power.alone_hd, f"or one alone of {power.alone_hd} HD"),
        (power.only, f"{' or '.join(power.only)} only"),
        (power.often, f"used in a round on {power.often}"),
    )
    does = ", ".join(text for given, text in parts if given) or power.note or "a label only"
    return f"{power.cost} PP: {does}" if power.cost else does
