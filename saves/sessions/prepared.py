"""An encounter as a campaign's fight takes it in. Its files are only read."""

from pathlib import Path

from msgspec.structs import replace

from affray.rules.campaign.aftermath import out_of_the_fight
from affray.rules.errors import AffrayError
from affray.rules.history.chapters import prepared_at
from affray.rules.model import kinds
from affray.rules.model.command import Prepared
from affray.rules.model.rulebook import Rulebook
from affray.rules.model.state import State
from affray.rules.text import keyword
from affray.saves.content.encounter import load_encounter
from affray.saves.content.house_rules import default_rules
from affray.saves.disk import atomic
from affray.saves.journal.header import is_session
from affray.saves.journal.saved import Saved
from affray.saves.sessions.reading import (
    check_is_no_campaign,
    encounter_path,
    read_saved,
    session_path,
    stale_warning,
)


def _check_game(path: Path, theirs: Rulebook, rules: Rulebook) -> None:
    if theirs.game.id != rules.game.id:
        raise AffrayError(f"{path}: it is {theirs.game.title}, but the party is of {rules.game.title}.")


def _prepared(
    title: str, state: State, base: Rulebook, rules: Rulebook, notes: tuple[str, ...] = ()
) -> Prepared:
    """The state as an encounter, with the rules in which it differs from `base`, less copied powers."""
    own = base.change_to(state.rules)
    if own:
        copies = {
            key for key, power in state.rules.powers.items() if power.origin != "house"
        } & rules.powers.keys()
        powers = (one for one in own.powers if keyword(one["name"]) not in copies)
        own = rules.change_to(rules.changed_by(replace(own, powers=tuple(powers), dropped_powers=())))
    combatants = tuple(
        replace(out_of_the_fight(one, ()), hp_dice=one.hp_dice, tally=one.tally, counters=one.counters)
        for one in map(state.combatants.__getitem__, state.order)
    )
    return Prepared(title, combatants, own, notes)


def _session_of(path: Path) -> Saved | None:
    if is_session(path):
        return read_saved(path)
    try:
        return read_saved(session_path(path)) if atomic.exists(session_path(path)) else None
    except AffrayError:  # the encounter itself serves
        return None


def read_prepared(path: Path, rules: Rulebook, seed: int, notices: list[str]) -> Prepared:
    """The fight before its start: as it was made ready in the app, or else as its encounter has it."""
    check_is_no_campaign(path)
    saved = _session_of(path)
    source = None if is_session(path) else path
    if saved:
        history = saved.history
        source = source or encounter_path(saved.path, saved.heading)
        ready = prepared_at(history, history.state, history.position)
        # The steps of a fight that is some campaign's were play, and no preparation.
        if source is None or (ready and not saved.campaign):
            _check_game(path, history.start.rules, rules)
            stale = stale_warning(saved.path, saved.heading)
            if stale:
                notices.append(f"{stale} They join the fight as it was prepared in the app.")
            events = (event for number in range(1, ready + 1) for event in history.events(number))
            notes = tuple(event.words[0] for event in events if event.is_a(kinds.NOTE))
            return _prepared(
                saved.heading.title, history.state_at(ready), default_rules(rules.game), rules, notes
            )
    encounter = load_encounter(source or path, rules.game, rules)
    _check_game(path, encounter.rules, rules)
    notices += encounter.warnings
    start, _ = encounter.start(seed if encounter.seed is None else encounter.seed)
    return _prepared(encounter.title, start, rules, rules)
