"""Beginning a campaign."""

from itertools import count
from pathlib import Path

from msgspec.structs import replace

from affray.rules.campaign.aftermath import back_with_the_party, renumbered, rules_for
from affray.rules.campaign.beginning import present_fight
from affray.rules.combat.scene import SUMMONED
from affray.rules.errors import AffrayError
from affray.rules.history.chapters import prepared_at
from affray.rules.history.history import History
from affray.rules.model.campaign import Campaign
from affray.rules.model.combatant import Combatant, changed
from affray.rules.model.state import State
from affray.rules.text import fold, in_quotes, suggestion
from affray.saves.disk import atomic, folders
from affray.saves.disk.paths import SESSION_SUFFIX
from affray.saves.journal.header import Heading
from affray.saves.journal.saved import new_history, text_of
from affray.saves.journal.step_text import StepText
from affray.saves.sessions.reading import fresh_seed
from affray.saves.sessions.session import Session


def side_of(state: State, side: str) -> list[Combatant]:
    """Those who would be the members of a campaign with that side as its party."""
    on_it = (one for one in state.combatants.values() if fold(one.true_side) == fold(side))
    party = [one for one in on_it if SUMMONED not in one.counters]
    if not party:
        raise AffrayError(f"there is no side {in_quotes(side)}. {suggestion(side, state.sides())}")
    return party


def unused_campaign_path(folder: Path, title: str) -> Path:
    """A path in the folder for a new campaign of that title."""
    stems = (folders.file_stem(title) + (f"-{number}" if number > 1 else "") for number in count(1))
    paths = (folder / f"{stem}.campaign.toml" for stem in stems)
    return next(path for path in paths if not atomic.exists(path))


def _write(path: Path, heading: Heading, history: History) -> None:
    if path.name.endswith(SESSION_SUFFIX):
        raise AffrayError(f"{path} is a session's name. Choose another.")
    if atomic.exists(path):
        raise AffrayError(f"{path} exists already. Choose another name.")
    atomic.make_folder(path.parent)
    with Session(path, heading, history) as campaign:
        campaign.save()


def new_campaign(path: Path, title: str, source: State, side: str) -> None:
    """Write a campaign whose party is that side of the source as it stands. The source may be empty."""
    members = side_of(source, side) if source.combatants else []
    ids = {one.id: number for number, one in enumerate(members, 1)}
    roster = {}
    for member in members:
        one = renumbered(back_with_the_party(member, ids), ids)
        # It is nobody's turn any more.
        effects = tuple(replace(effect, mid_turn=False) for effect in one.effects)
        roster[one.id] = changed(one, effects=effects)
    campaign = Campaign(members[0].true_side if members else side)
    start = State(rules_for(members, source), roster, order=tuple(roster), campaign=campaign)
    _write(path, Heading(title, fresh_seed()), new_history(start))


def campaign_in_a_fight(path: Path, title: str, fight: Session, side: str) -> None:
    """Write a campaign whose first chapter is a lone fight, with the same steps and still unsettled."""
    history, members = fight.history, side_of(fight.state, side)
    ready = history.state_at(prepared_at(history, history.state, history.position))
    as_they_went_in = [ready.find(one.id) or one for one in members]
    present = present_fight(fight.state.rules, fight.heading.title, 0, as_they_went_in)
    campaign = Campaign(members[0].true_side, present=present)
    start = replace(history.start, campaign=campaign, usual_rules=rules_for(members, fight.state))
    with text_of(history).text() as text:
        steps = StepText(bytearray(text), 0, len(history))
    heading = Heading(title, fight.heading.seed, fixed=fight.heading.fixed)
    _write(path, heading, History(start, history.start_drawn, steps, history.position))
