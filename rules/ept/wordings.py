"""How Petal Throne's events read. Saved fights hold these kinds, so never drop or rename one."""

from affray.rules import attack_table
from affray.rules.events import Wording

WORDINGS = attack_table.WORDINGS | {
    "natural_20": Wording("Natural 20; kill roll {n[0]}.", "A natural 20.", tone="hit", joins="."),
    "instant_death": Wording(
        "Natural 20; kill roll {n[0]}: instant death.", "A killing blow.", tone="grave", joins="."
    ),
    "spill": Wording("{n[0]} spills to {target}.", "the blow carries on to {target}.", tone="hit", joins=";"),
    "feat_done": Wording(
        "{who} succeeds ({w[0]}): {n[0]}, under {w[1]}.", "{who} succeeds ({w[0]}).", tone="good"
    ),
    "feat_failed": Wording("{who} fails ({w[0]}): {n[0]}, not under {w[1]}.", "{who} fails ({w[0]})."),
    "seized": Wording("{who} seizes {target}: {n[0]}, under {w[0]}.", "{who} seizes {target}.", tone="hit"),
    "not_seized": Wording(
        "{who} fails to seize {target}: {n[0]}, not under {w[0]}.", "{who} fails to seize {target}."
    ),
    "saved": Wording("{who} saves against {w[0]}: {terms[0]} against {n[0]}.", "{who} saves.", tone="good"),
    "not_saved": Wording(
        "{who} fails to save against {w[0]}: {terms[0]} against {n[0]}.", "{who} fails to save."
    ),
    "save_still_costs": Wording(
        "It still costs the lesser of half damage and 2d6.", tone="notice", joins="."
    ),
    "surprise": Wording("Surprise: {w[0]} {n[0]}."),
    "surprise_more": Wording("{w[0]} {n[0]}.", joins=","),
    "surprised": Wording("Surprised, with no attack this round: {w[0]}.", tone="notice", joins="."),
    "no_surprise": Wording("Nobody is surprised.", joins="."),
    "morale_due": Wording("{w[0]}: {n[0]} of {n[1]} left. A morale check is due.", tone="notice"),
    "morale_holds": Wording("Morale of {w[0]} holds: {sum[0]} against {terms[1]}."),
    "morale_breaks": Wording("Morale of {w[0]} breaks: {sum[0]} against {terms[1]}.", tone="notice"),
}
