"""What `add` starts from: a kind already in the fight, or the library."""

from msgspec.structs import replace

from affray.rules.combat.entries import entry_fields, known_spelling, starting_hp, template_of
from affray.rules.errors import AffrayError
from affray.rules.model.command import Command, Entry
from affray.rules.model.fields import read_all
from affray.rules.model.names import index_named
from affray.rules.model.powers import summoned_by
from affray.rules.model.state import State
from affray.rules.text import fold, in_quotes, suggestion, without_number
from affray.rules.verbs.cast import power_called
from affray.rules.verbs.roster import member_to_step_in
from affray.saves.content.library import Library, Source

IN_THE_FIGHT = "in this fight"


def _kinds_present(state: State) -> dict[str, Source]:
    kinds: dict[str, Source] = {}
    for one in (*state.combatants.values(), *state.removed.values()):
        name = without_number(one.name)
        if fold(name) not in kinds:
            kinds[fold(name)] = Source(name, IN_THE_FIGHT, (template_of(one, name),))
    return kinds


def sources_for(state: State, library: Library) -> list[Source]:
    """List everything that can be added. A kind in the fight hides a library entry of its name."""
    present = _kinds_present(state)
    return [*present.values(), *(one for one in library.sources() if fold(one.name) not in present)]


def with_newcomers(command: Command, state: State, library: Library) -> Command:
    """Give an `add` the entries that it starts from, unless it has them or needs none."""
    if command.entries or member_to_step_in(state, command):
        return command
    return _with_entries(command, state, library)


def with_summoned(command: Command, state: State, library: Library) -> Command:
    """Give a `cast` the entry of whatever its power summons."""
    power = power_called(state.rules, state.combatants[command.who[0]], command.text, command.powers)
    if not power.summons:
        return command
    name = summoned_by(power)[1]
    wanted = Command("add", text=name, args={"from": name})
    return replace(command, entries=_with_entries(wanted, state, library).entries)


def _with_entries(command: Command, state: State, library: Library) -> Command:
    """Find an `add`'s entries. Fields that make a whole combatant by themselves inherit nothing."""
    given = read_all(entry_fields(state.rules.game), command.args, "field")
    name = known_spelling(command.text, (source.name for source in _kinds_present(state).values()))
    incomplete: tuple[str, ...] = ()
    if "from" not in given:
        try:
            starting_hp(library.stocked(state.rules, given), given)
        except AffrayError as error:
            incomplete = error.problems
        else:
            return replace(command, entries=({"name": name},))
    wanted = given.get("from", name)
    sources = sources_for(state, library)
    if command.name_is_whole and "from" not in given:
        sources = [one for one in sources if fold(one.name) == fold(name)]
    names = [one.name for one in sources]
    index = index_named(names, wanted)
    if index is None:
        if incomplete and given.keys() & {state.rules.game.level_field, "hd"}:  # plainly someone new
            raise AffrayError([*incomplete, *library.problems])
        if incomplete and given.keys() - {"count", "side", "hidden", "real_dice"}:
            raise AffrayError(
                [
                    f"{' '.join(incomplete)} Nobody in the library is called {in_quotes(wanted)}.",
                    *library.problems,
                ]
            )
        advice = suggestion(wanted, names)
        if incomplete:
            lacking = [f"To add someone new, {' '.join(incomplete)}"]
        else:
            lacking = []
        message = " ".join(filter(None, [f"{in_quotes(wanted)} is not in the library.", advice, *lacking]))
        raise AffrayError([message, *library.problems])
    source = sources[index]
    entries: list[Entry] = [library.resolved(entry) for entry in source.entries]
    if not source.party:
        entries = [{**entries[0], "count": 1, "name": name if "from" in given else source.name}]
    return replace(command, entries=tuple(entries))
