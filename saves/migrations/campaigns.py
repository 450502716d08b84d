"""An old campaign and the files of its fights, as one history."""

from collections.abc import Mapping
from pathlib import Path

from msgspec.structs import replace

from affray.rules import limits
from affray.rules.combat.traits import is_alive_and_present
from affray.rules.errors import AffrayError
from affray.rules.history.changes import after_changes
from affray.rules.history.history import History
from affray.rules.history.steps import Counts, Step
from affray.rules.log.narration import gist
from affray.rules.model import kinds
from affray.rules.model.events import Event
from affray.rules.model.state import State
from affray.rules.text import listed
from affray.saves.disk.read import read_bytes
from affray.saves.journal.saved import new_history
from affray.saves.migrations.chapters import Chapter
from affray.saves.migrations.fight_files import FightFinder
from affray.saves.migrations.fights import fight_history
from affray.saves.migrations.old_files import OldFile, read_old_file
from affray.saves.migrations.old_states import FightLink, OldState, todays_campaign
from affray.saves.migrations.old_steps import OldStep
from affray.saves.migrations.steps import todays_step


def _link_in(old: OldState) -> FightLink | None:
    return old.campaign.present if old.campaign else None


def _present_began(old: OldFile) -> int:
    """The number of the old step that began the present fight, once the corrections count, or 0."""
    told = dict(enumerate(old.steps[: old.position], 1))
    for step in old.steps[: old.position]:
        told |= step.revised
    state, began = old.start, 0
    for number, step in told.items():
        state = step.after(state)
        if _link_in(state) is None:
            began = 0
        elif not began:
            began = number
    return began


def _between_fights(old: OldState, before: State | None) -> State:
    """The old state as today's. Those who were removed before the last fight are forgotten."""
    assert old.campaign
    removed = {who: one for who, one in old.state.removed.items() if before and before.find(who)}
    return replace(old.state, removed=removed, campaign=todays_campaign(old.campaign, old.state.rules))


def _last_id(old: OldFile) -> int:
    """The highest id that any member has had."""
    versions = [version for step in old.steps for version in (step, *step.revised.values())]
    ids = [who for step in versions for who, _, _ in step.changes]
    ids += [who for step in versions if step.result for who in step.result.state.combatants]
    return max([0, *old.start.state.combatants, *ids])


def _settled_checksums(old: OldFile) -> dict[str, int]:
    """The checksum of each fight's steps when it was last settled, by its id, or 0 if none was recorded."""
    checksums: dict[str, int] = {}
    for number, step in enumerate(old.steps, 1):
        for version in (step, *(step.revised.values() if number <= old.position else ())):
            checksums |= {one.words[4]: one.numbers[1] for one in version.events if one.is_a(kinds.SETTLED)}
    return checksums


class Splicer:
    """Goes through the old steps in order, and puts each fight's steps after the one that began it."""

    def __init__(self, path: Path, old: OldFile) -> None:
        self._old, self._finder = old, FightFinder(path)
        self._checksums, self._last_id = _settled_checksums(old), _last_id(old)
        self._told_steps: list[OldStep] = []  # as corrected so far
        self._told = [old.start]  # the old state after each of those
        self._ends = [0]  # the new position after each old step
        self._chapters: dict[int, Chapter] = {}  # by the number of the old step that began them
        self._without_steps: list[str] = []  # the titles of fights of which only the result is known
        self._damage: list[str] = []  # to the file of a fight that is not settled
        self._present_began = _present_began(old)
        self._position = 0
        self.history = new_history(_between_fights(old.start, None), old.drawn)

    def _record(self, step: Step, state: State, drawn: int, revised: Mapping[int, Step] = {}) -> None:
        self.history.record(len(self.history), step, state, Counts(drawn, self._last_id), revised)

    def _read_fight(self, link: FightLink) -> OldFile | None:
        path = self._finder.find(link)
        if path is None:
            return None
        try:
            fight = read_old_file(path, read_bytes(path, limits.SESSION_BYTES))
        except AffrayError:
            return None
        if fight.start.state.rules.game.id != self.history.start.rules.game.id:
            return None
        return fight

    def _is_unsettled(self, number: int) -> bool:
        """Whether this old step is in force, and no step in force after it has settled a fight."""
        later = self._old.steps[number : self._old.position]
        return number <= self._old.position and not any(map(_settles, later))

    def _add_fight(self, number: int, link: FightLink) -> bool:
        """Add the fight that an old step began. Returns whether the later old steps still follow from it."""
        fight, drawn = self._read_fight(link), self._old.steps[number - 1].drawn
        is_settled_later = any(map(_settles, self._old.steps[number:]))
        is_as_settled = (
            fight is not None and is_settled_later and self._checksums.get(link.id) in (0, fight.checksum)
        )
        is_present = number == self._present_began
        is_open = not is_settled_later or (is_present and not is_as_settled)
        if fight is None or not (is_open or is_as_settled):
            self._without_steps.append(link.title)
            if not is_open:
                return True
        party = self.history.state
        if fight:
            steps, carried = fight_history(fight), fight.carried
            if fight.damage:
                self._damage.append(fight.damage)
        else:
            steps = new_history(_party_alone(party))
            carried = tuple(one.name for one in steps.start.combatants.values())
        chapter = self._chapters[number] = Chapter(
            link, steps, carried, party, len(self.history) + 1, self._last_id
        )
        self._last_id = chapter.last_id
        self._record(*chapter.beginning(party), drawn)
        for own in range(1, (len(steps) if is_open else steps.position) + 1):
            step = chapter.step(own)
            revised = {chapter.began + one: chapter.step(one, own) for one in steps.steps.revised_by(own)}
            # Each fight had a seed of its own, and its steps now take dice from the campaign's.
            self._record(step, after_changes(self.history.state, step.changes), drawn, revised)
        if self._is_unsettled(number) or (is_present and is_open):
            self._position = chapter.began + steps.position
        return not is_open or not is_settled_later

    def _converted(self, old: OldStep, before: State, after: OldState) -> tuple[Step, State]:
        """An old step that begins no fight."""
        state = before if _link_in(after) else _between_fights(after, before)
        step = todays_step(old, before, state)
        if _settles(old):  # of a fight that is not here, it is all that is known
            step = replace(step, command="" if before.between_fights else step.command, rebuilt=True)
        return step, state

    def _retold(self, number: int, state: State) -> tuple[dict[int, Step], State]:
        """The new steps that an old one stands for, as it is now told, and the state after them."""
        old, first = self._told_steps[number - 1], self._ends[number - 1] + 1
        numbers, chapter = range(first, self._ends[number] + 1), self._chapters.get(number)
        if not numbers or old.revised:
            return {}, state
        begins_a_fight = _link_in(self._told[number]) and not _link_in(self._told[number - 1])
        if chapter is None or not begins_a_fight:
            step, state = self._converted(old, state, self._told[number])
            if step.is_set_aside():  # it keeps what it would need if a later correction brought it back
                step = replace(self.history.step(first), events=step.events, changes=step.changes)
            steps = {first: step}
            for inner in numbers[1:]:
                steps[inner] = self._left_out(inner)
            return steps, state
        step, state = chapter.beginning(state)
        steps = {first: step}
        for inner in numbers[1:]:
            own = inner - first
            if not chapter.fight.steps.revised_by(own):
                steps[inner] = chapter.step(own, chapter.fight.corrected_by(own))
                state = after_changes(state, steps[inner].changes)
        return steps, state

    def _left_out(self, number: int) -> Step:
        """A step of a fight whose beginning has been struck out."""
        step = self.history.step(number)
        if step.is_set_aside():
            return step
        words = (gist(step.events, self.history.state_at(number)), "its fight is not under way")
        return replace(step, events=(Event(kinds.LEFT_OUT.name, words=words),), changes=[])

    def _add_correction(self, old: OldStep) -> None:
        first = min(old.revised)
        state, revised = self.history.state_at(self._ends[first - 1]), dict[int, Step]()
        for number in range(first, len(self._told_steps) + 1):
            told = self._told_steps[number - 1] = old.revised.get(number) or self._told_steps[number - 1]
            self._told[number] = told.after(self._told[number - 1])
            steps, state = self._retold(number, state)
            revised |= {new: one for new, one in steps.items() if one != self.history.step(new)}
        target = self._ends[first - 1] + 1
        step = todays_step(old, self.history.state, state)
        events = tuple(
            replace(one, numbers=(target,)) if one.is_a(kinds.CORRECTION) else one for one in step.events
        )
        line = step.command.replace(str(first), str(target), 1)
        self._record(replace(step, command=line, events=events), state, old.drawn, revised)

    def splice(self) -> tuple[History, int, list[str]]:
        """The history, how many of its first steps can't be undone, and any warnings."""
        for number, old in enumerate(self._old.steps, 1):
            goes_on = True
            if old.revised:
                self._add_correction(old)
            before, after = self._told[-1], old.after(self._told[-1])
            link = _link_in(after)
            if link and not _link_in(before):
                goes_on = self._add_fight(number, link)
            elif not old.revised:
                self._record(*self._converted(old, self.history.state, after), old.drawn)
            self._told_steps.append(old)
            self._told.append(after)
            self._ends.append(len(self.history))
            if number == self._old.position and not self._position:
                self._position = len(self.history)
            if not goes_on:
                break
        self.history.seek(self._position)
        warnings = list(self._damage)
        if self._without_steps:
            warnings.append(
                f"These fights' files are missing or have changed, so their blows can't be replayed: "
                f"{listed(self._without_steps)}."
            )
        return self.history, self._ends[self._old.heading.fixed], warnings


def _settles(step: OldStep) -> bool:
    return any(event.is_a(kinds.SETTLED) for event in step.events)


def _party_alone(party: State) -> State:
    """Stands for the start of an unsettled fight whose file is missing."""
    fighters = {one.id: one for one in party.party() if is_alive_and_present(one)}
    return State(party.rules, fighters, order=tuple(fighters))
