"""What the players may know. Every players' output is built from these two functions' results."""

import re
from collections.abc import Collection, Iterable

from msgspec.structs import replace

from affray.rules.events import Event
from affray.rules.state import Combatant, Effect, State
from affray.rules.text import fold

HEALTH_WORDS = ("", "badly hurt", "hurt", "unhurt")


def is_players(state: State, combatant: Combatant) -> bool:
    return fold(combatant.side) == fold(state.rules.options["players_side"])


def health_text(state: State, public: Combatant) -> str:
    """A public combatant's health: numbers for the players' own, and a word for the rest."""
    return f"{public.hp}/{public.max_hp}" if is_players(state, public) else HEALTH_WORDS[public.hp]


def hidden_ids(state: State) -> frozenset[int]:
    return frozenset(c.id for c in (*state.combatants.values(), *state.removed.values()) if c.hidden)


def public_combatant(state: State, combatant: Combatant) -> Combatant:
    hp, max_hp = combatant.hp, combatant.max_hp
    if not is_players(state, combatant):
        hp, max_hp = (3 if hp == max_hp else 2 if hp * 2 > max_hp else min(hp, 1)), 3
    return Combatant(
        combatant.id,
        combatant.name,
        combatant.side,
        combatant.name.rstrip("0123456789 "),  # the real kind might give away a disguise
        hp,
        max_hp,
        status=combatant.status,
        effects=tuple(Effect(effect.name) for effect in combatant.effects),
        last_round=combatant.last_round,
    )


def public_state(state: State, also_hidden: Collection[int] = ()) -> State:
    """The state without secrets. A foe's `hp` becomes an index into HEALTH_WORDS."""
    secret = hidden_ids(state).union(also_hidden)
    seen = {c.id: public_combatant(state, c) for c in state.combatants.values() if c.id not in secret}
    removed = {c.id: public_combatant(state, c) for c in state.removed.values() if c.id not in secret}
    public = State(
        state.rules, seen, removed, tuple(who for who in state.order if who in seen), (), state.round
    )
    if state.turn not in secret:
        return replace(public, turn=state.turn)
    # A gap in the order would betray a hidden turn, so the one before it seems to go on.
    before = [who for who in state.order[: state.order.index(state.turn)] if who in seen]
    acted = [who for who in before if seen[who].last_round == state.round]
    return replace(public, turn=next(iter([*acted[-1:], *(c.id for c in public.waiting())]), 0))


def public_events(events: Iterable[Event], state: State, hidden: Collection[int]) -> list[Event]:
    """The events that players may see, holding only what their wording shows."""
    result = []
    for event in events:
        wording = state.rules.wordings[event.kind]
        who, target = (
            0 if one in event.unseen or one in hidden else one for one in (event.who, event.target)
        )
        own = bool(wording.party and target and is_players(state, state.anyone(target)))
        template = wording.party if own else wording.public
        if not template or ("{who}" in template and not who) or ("{target}" in template and not target):
            continue
        shown = {(field, int(index)) for field, index in re.findall(r"\{([nw])\[(\d)\]", template)}
        numbers = tuple(n if ("n", index) in shown else 0 for index, n in enumerate(event.numbers))
        words = tuple(w if ("w", index) in shown else "" for index, w in enumerate(event.words))
        audience = "party" if own else "public"
        result.append(Event(event.kind, who, target, numbers, (), words, event.stand_in, (), audience))
    return result
