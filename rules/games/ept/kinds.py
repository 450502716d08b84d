"""Petal Throne's own kinds of event, and how they read."""

from affray.rules.games import attack_table
from affray.rules.model.events import EventKind, declared_in
from affray.rules.model.kinds import open_to_all

NATURAL_20 = EventKind("natural_20", "Natural 20; kill roll {n[0]}.", "A natural 20.", tone="hit", joins=".")
INSTANT_DEATH = EventKind(
    "instant_death",
    "Natural 20; kill roll {n[0]}: instant death.",
    "A killing blow.",
    tone="grave",
    joins=".",
)
SPILL = EventKind(
    "spill", "{n[0]} spills to {target}.", "the blow carries on to {target}.", tone="hit", joins=";"
)
FEAT_DONE = EventKind(
    "feat_done", "{who} succeeds ({w[0]}): {n[0]}, under {w[1]}.", "{who} succeeds ({w[0]}).", tone="good"
)
FEAT_FAILED = EventKind(
    "feat_failed", "{who} fails ({w[0]}): {n[0]}, not under {w[1]}.", "{who} fails ({w[0]})."
)
FEAT_DONE_ON = EventKind(
    "feat_done_on",
    "{who} succeeds against {target} ({w[0]}): {n[0]}, under {w[1]}.",
    "{who} succeeds against {target} ({w[0]}).",
    tone="good",
)
FEAT_FAILED_ON = EventKind(
    "feat_failed_on",
    "{who} fails against {target} ({w[0]}): {n[0]}, not under {w[1]}.",
    "{who} fails against {target} ({w[0]}).",
)
FEAT_RESISTED = open_to_all("feat_resisted", "It comes to nothing.", joins=".")
BODY_TAKES_IT = EventKind(
    "body_takes_it", "{who}'s Constitution holds: {terms[0]}, needing {sum[1]} or less."
)
BODY_REFUSES = EventKind(
    "body_refuses", "{who}'s Constitution fails: {terms[0]}, needing {sum[1]} or less.", "It fails on {who}."
)
SEIZED = EventKind(
    "seized", "{who} seizes {target}: {n[0]}, under {w[0]}.", "{who} seizes {target}.", tone="hit"
)
NOT_SEIZED = EventKind(
    "not_seized", "{who} fails to seize {target}: {n[0]}, not under {w[0]}.", "{who} fails to seize {target}."
)
_CALLS = "{who} calls on {w[0]}: {sum[0]}, where up to {n[0]} angers and over {n[1]} is heard. "
INTERVENTION = EventKind(
    "intervention",
    _CALLS + "Help comes, in a way that you choose.",
    "{who} calls on {w[0]}, and is heard.",
    tone="good",
)
UNANSWERED = EventKind("unanswered", _CALLS + "Nothing happens.", "{who} calls on {w[0]}, in vain.")
RETRIBUTION = EventKind(
    "retribution", _CALLS + "Retribution.", "{who} calls on {w[0]}, and is punished.", tone="grave"
)
SMITTEN = EventKind("smitten", "Damage: {sum[0]}.", joins=".")
# These two are met only in sessions of format 1.
SAVED = EventKind(
    "saved", "{who} saves against {w[0]}: {sum[0]}, needing {n[0]}.", "{who} saves.", tone="good"
)
NOT_SAVED = EventKind(
    "not_saved", "{who} fails to save against {w[0]}: {sum[0]}, needing {n[0]}.", "{who} fails to save."
)
SAVE_STILL_COSTS = EventKind(
    "save_still_costs", "It still costs the lesser of half damage and 2d6.", tone="notice", joins="."
)

STRAYS = EventKind(
    "strays",
    "{who}'s aim strays to {target}: d100 {n[0]}, within {n[1]} for low Dexterity.",
    "{who}'s aim strays to {target}.",
    tone="notice",
)
GOES_WIDE = EventKind(
    "goes_wide",
    "{who}'s aim strays wide of {target}: d100 {n[0]}, within {n[1]} for low Dexterity.",
    "{who}'s aim strays wide of {target}.",
)
REVIVAL_TOLL = EventKind(
    "revival_toll",
    "It leaves {who} a Constitution of {n[2]}: d100 {n[0]}, needing {n[1]} to lose none.",
    joins=".",
)
KINDS = attack_table.KINDS | declared_in(globals())
