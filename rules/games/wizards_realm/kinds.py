"""Wizards' Realm's own kinds of event, and how they read."""

from affray.rules.model.events import EventKind, Tone, declared_in
from affray.rules.model.kinds import open_to_all


def _opposed(name: str, verb: str, tone: Tone = "plain", manner: str = "") -> EventKind:
    deed = f"{{who}} {verb} {{target}}"
    return EventKind(name, f"{deed}: {{sum[0]}} against {{sum[1]}}{manner}.", f"{deed}.", tone=tone)


def _aimed(name: str, verb: str, tone: Tone = "plain") -> EventKind:
    deed = f"{{who}} {verb} {{target}}"
    return EventKind(name, f"{deed} ({{w[0]}}): {{n[0]}}, needing {{sum[0]}} or less.", f"{deed}.", tone=tone)


HIT = _opposed("hit", "hits", "hit", "{w[0]}")
MISS = _opposed("miss", "fails to hurt", manner="{w[0]}")
PUNCH = _opposed("punch", "punches", "hit")
PUNCH_MISS = _opposed("punch_miss", "swings in vain at")
THROWS = _opposed("throws", "throws", "hit")
THROWN = _opposed("thrown", "is thrown by")
GRAPPLES = _opposed("grapples", "grapples evenly with")
SHOT_HIT = _aimed("shot_hit", "shoots", "hit")
SHOT_MISS = _aimed("shot_miss", "shoots wide of")
MARGIN = EventKind("margin", "{sum[0]} damage.", tone="hit", joins=".")
NO_MARGIN = EventKind("no_margin", "{sum[0]}: no damage.", joins=".")
# These two are met only in sessions of format 1.
SAVED = EventKind(
    "saved", "{who} saves on {w[0]}: {n[0]}, needing {sum[0]} or less.", "{who} saves on {w[0]}."
)
NOT_SAVED = EventKind(
    "not_saved", "{who} fails on {w[0]}: {n[0]}, needing {sum[0]} or less.", "{who} fails on {w[0]}."
)
DODGED = open_to_all("dodged", "{target} dodges {who}.", "good", ".")
PICKUP = open_to_all("pickup", "{who} picks up their weapon.")
DANGER = EventKind(
    "danger",
    "In danger of death.",
    party="{target} is in danger of death.",
    tone="grave",
    joins=".",
    befalls=True,
)
SHOCKED = EventKind(
    "shocked",
    "Half lost: no attack this combat-turn.",
    party="{target} loses their attack.",
    tone="notice",
    joins=".",
    befalls=True,
)
WOUND_ROLL = EventKind("wound_roll", "{who} lost {n[0]} of {n[1]}; wound roll {n[2]}: {w[0]}.")
FATIGUE = EventKind(
    "fatigue", "{target} tires: fatigue {n[0]} against Constitution {n[1]} costs {n[2]}.", "{target} tires."
)

KINDS = declared_in(globals())
