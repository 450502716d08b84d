"""How Wizards' Realm's events read. Saved fights hold these kinds, so never drop or rename one."""

from affray.rules.events import Wording
from affray.rules.wordings import open_to_all


def _opposed(verb: str, tone: str = "plain", manner: str = "") -> Wording:
    deed = f"{{who}} {verb} {{target}}"
    return Wording(f"{deed}: {{sum[0]}} against {{sum[1]}}{manner}.", f"{deed}.", tone=tone)


def _aimed(verb: str, tone: str = "plain") -> Wording:
    deed = f"{{who}} {verb} {{target}}"
    return Wording(f"{deed} ({{w[0]}}): {{n[0]}}, needing {{sum[0]}} or less.", f"{deed}.", tone=tone)


WORDINGS = {
    "hit": _opposed("hits", "hit", "{w[0]}"),
    "miss": _opposed("fails to hurt", manner="{w[0]}"),
    "punch": _opposed("punches", "hit"),
    "punch_miss": _opposed("swings in vain at"),
    "throws": _opposed("throws", "hit"),
    "thrown": _opposed("is thrown by"),
    "grapples": _opposed("grapples evenly with"),
    "shot_hit": _aimed("shoots", "hit"),
    "shot_miss": _aimed("shoots wide of"),
    "margin": Wording("{sum[0]} damage.", tone="hit", joins="."),
    "no_margin": Wording("{sum[0]}: no damage.", joins="."),
    "saved": Wording("{who} saves on {w[0]}: {n[0]}, needing {sum[0]} or less.", "{who} saves on {w[0]}."),
    "not_saved": Wording(
        "{who} fails on {w[0]}: {n[0]}, needing {sum[0]} or less.", "{who} fails on {w[0]}."
    ),
    "dodged": open_to_all("{target} dodges {who}.", "good", "."),
    "pickup": open_to_all("{who} picks up their weapon."),
    "danger": Wording(
        "In danger of death.", party="{target} is in danger of death.", tone="grave", joins="."
    ),
    "shocked": Wording(
        "Half lost: no attack this combat-turn.",
        party="{target} loses their attack.",
        tone="notice",
        joins=".",
    ),
    "wound_roll": Wording("{who} lost {n[0]} of {n[1]}; wound roll {n[2]}: {w[0]}."),
    "fatigue": Wording(
        "{target} tires: fatigue {n[0]} against Constitution {n[1]} costs {n[2]}.", "{target} tires."
    ),
}
