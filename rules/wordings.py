"""How the events common to all games read. Saved fights hold these kinds, so never drop or rename one."""

from affray.rules.events import Wording


def open_to_all(text: str, tone: str = "plain", joins: str = "", turning_point: bool = False) -> Wording:
    return Wording(text, text, tone=tone, joins=joins, turning_point=turning_point)


COMMON_WORDINGS = {
    "round": open_to_all("{round} {n[0]}{clock}", "heading"),
    "turn": open_to_all("{who} is up.", "quiet"),
    "side_initiative": Wording("Initiative: {w[0]} {n[0]}.", tone="quiet"),
    "side_initiative_more": Wording("{w[0]} {n[0]}.", tone="quiet", joins=","),
    "initiative": Wording("Initiative: {who} {sum[0]}.", tone="quiet"),
    "initiative_more": Wording("{who} {sum[0]}.", tone="quiet", joins=","),
    "order": Wording("{who} now goes {w[0]} {target}.", tone="quiet"),
    "option": Wording("Option {w[0]} is now {w[1]}.", tone="notice"),
    "note": Wording("Note: {w[0]}", tone="notice"),
    "roll": Wording("Rolled {sum[0]}."),
    "undo": Wording("Undone: {w[0]}", tone="notice"),
    "redo": Wording("Redone: {w[0]}", tone="notice"),
    "rerolled": Wording("Rerolled by the GM:", tone="notice"),
    "forced": Wording("Forced, although {w[0]}.", tone="notice"),
    "not_needed": Wording("({w[0]}={w[1]} was not needed.)", tone="quiet", joins="."),
    "warning": Wording("Warning for {who}: {w[0]}", tone="notice"),
    "group": Wording("Group of {n[0]}: {n[1]} of {n[2]} hit, {n[3]} damage, {n[4]} felled.", tone="notice"),
    "damage": Wording("{sum[0]}.", tone="hit", joins="."),
    "damage_raised": Wording("{sum[0]}, so {n[0]}.", tone="hit", joins="."),
    "damaged": Wording("{target} takes {n[0]}.", tone="hit"),
    "half_damage": Wording("{target} saved, and takes {n[0]} of {n[1]}.", tone="hit"),
    "harm": Wording(
        "{target} has {n[1]} left.",
        "{target} is hurt.",
        "{target} loses {n[0]} and has {n[1]} left.",
        joins=".",
    ),
    "last_harm": Wording("", party="{target} loses {n[0]}.", joins="."),
    "healed": Wording(
        "{target} heals {n[0]}, to {n[1]} of {n[2]}.",
        "{target} is healed.",
        "{target} heals {n[0]}, to {n[1]} of {n[2]}.",
        "good",
    ),
    "effect": Wording("{target}: {w[1]}.", "{target}: {w[0]}.", tone="notice", joins="."),
    "effect_ends": open_to_all("{target}: {w[0]} ends.", "quiet"),
    "active": open_to_all("{target} is back in the fight.", "good", ".", True),
    "down": open_to_all("{target} is down.", "grave", ".", True),
    "dead": open_to_all("{target} dies.", "grave", ".", True),
    "fled": open_to_all("{target} flees.", "notice", ".", True),
    "surrendered": open_to_all("{target} surrenders.", "notice", ".", True),
    "captured": open_to_all("{target} is captured.", "notice", ".", True),
    "joins": Wording("Joining {w[0]}: {target} ({n[0]} {hp}).", "{target} arrives.", turning_point=True),
    "joins_more": Wording("{target} ({n[0]}).", "{target} arrives.", joins=",", turning_point=True),
    "revealed": open_to_all("{target} appears.", "notice", ".", True),
    "removed": open_to_all("{target} is removed.", "quiet"),
    "set": Wording("{target}: {w[0]}.", tone="quiet"),
    "set_more": Wording("{target} too.", tone="quiet", joins="."),
    "one_side_left": Wording("One side is left standing: {w[0]}.", tone="notice"),
    "nobody_left": Wording("Nobody is left standing.", tone="notice"),
}
