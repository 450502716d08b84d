"""Whom the players can see, and what they may call a fight."""

import re
from collections.abc import Iterable, Mapping

from msgspec.structs import replace

from affray.rules.combat.traits import is_absent
from affray.rules.model.combatant import Combatant, changed
from affray.rules.model.dungeon.meetings import fight_title
from affray.rules.model.effects import in_force, in_the_open
from affray.rules.model.rulebook import Rulebook
from affray.rules.model.state import State
from affray.rules.text import without_number


def is_unseen(rules: Rulebook, one: Combatant) -> bool:
    """Hidden, or a member who is away from the table."""
    return rules.is_hidden(one) or is_absent(one)


def without_secrets(one: Combatant) -> Combatant:
    if not one.effects:
        return one
    effects = in_force(in_the_open(one.effects))
    if any(effect.side for effect in effects):
        return changed(one, effects=effects)
    return changed(one, effects=effects, side=one.true_side, home_side="")


def as_known(state: State) -> State:
    """With nobody who is unseen, and no secret effect. It is for reading, and can't be played on."""

    def in_sight(roster: Mapping[int, Combatant]) -> dict[int, Combatant]:
        return {who: without_secrets(one) for who, one in roster.items() if not is_unseen(state.rules, one)}

    combatants = in_sight(state.combatants)
    return replace(
        state,
        combatants=combatants,
        removed=in_sight(state.removed),
        order=tuple(who for who in state.order if who in combatants),
        turn=state.turn if state.turn in combatants else 0,
    )


def public_name(combatant: Combatant) -> str:
    return combatant.known_as or combatant.name


def title_for_players(title: str, state: State, prepared: Iterable[Combatant]) -> str:
    """The fight's title, unless it names one of those `prepared` for it whom the players don't know of."""
    rules = state.rules
    everyone = (*state.combatants.values(), *state.removed.values())
    # One who was seen before they hid has kept their name for the players.
    met = [one for one in everyone if one.known_as or not rules.is_hidden(one)]
    met = [one for one in met if one.id in state.combatants or one.last_round or one.status != "active"]
    present = state.campaign.present if state.campaign else None
    if "×" in title or (present and present.of_the_meeting):  # it is a count of its monsters
        foes = (one for one in met if not rules.is_players(one.true_side))
        return fight_title(sorted(without_number(public_name(one)) for one in foes))
    known = " ".join(map(public_name, met)).casefold()
    names = {
        without_number(name).casefold()
        for one in prepared
        for name in (one.kind, one.name, *one.former_names)
    }
    for name in names:
        if name not in known and re.search(rf"(?<!\w){re.escape(name)}(e?s)?(?!\w)", title.casefold()):
            return "A fight"
    return title
