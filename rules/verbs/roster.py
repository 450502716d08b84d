"""Adding, removing and editing combatants."""

from collections.abc import Iterable, Mapping
from itertools import groupby
from typing import Any

from affray.rules.campaign.beginning import step_in
from affray.rules.combat import entries, turns
from affray.rules.combat.action import SUBJECTS, Action, Slot
from affray.rules.combat.fight import HOLDING, Fight
from affray.rules.combat.traits import check_sheet, names_to_stock, traits_of, uses_from
from affray.rules.dice.notation import DiceSum, parse_dice, tidy_sum, without_commas
from affray.rules.errors import AffrayError
from affray.rules.model import kinds
from affray.rules.model.aliases import aliases_for, introduced
from affray.rules.model.combatant import FELLED, Combatant, changed
from affray.rules.model.command import Command, Entry
from affray.rules.model.effects import CONTROLLED
from affray.rules.model.events import total
from affray.rules.model.fields import Field, by_keyword, read_all
from affray.rules.model.names import Namer
from affray.rules.model.powers import Power
from affray.rules.model.state import State
from affray.rules.party.experience import starting_experience
from affray.rules.text import fold, keyword, said, shown
from affray.rules.verbs.gear import keep_what_is_known

_FLAG_WORDS = {
    "real_dice": ("rolls real dice", "leaves the dice to Affray"),
    "hidden": ("hidden", "in sight"),
    "absent": ("absent", "back at the table"),
    "rear": ("in the rear rank", "in the front rank"),
}


def member_to_step_in(state: State, command: Command) -> Combatant | None:
    """The living member whom an `add` names, if they are taking no part in the campaign's fight."""
    living = (one for one in state.aside.values() if one.status != "dead")
    return next((one for one in living if fold(one.name) == fold(command.text)), None)


def _add(fight: Fight, command: Command) -> None:
    game = fight.game
    member = member_to_step_in(fight.state(), command)
    if member:
        step_in(fight, member)
        fight.emit(kinds.JOINS, 0, member.id, (member.hp,), words=(member.side,))
        turns.admit(fight, (member.id,))
        fight.standing_changed = True
        return
    given = read_all(entries.entry_fields(game), command.args, "field")
    if "name" in given:
        raise AffrayError("name: it comes straight after add, as in: add Guard hp=6")
    if "from" in given and not command.entries:
        raise AffrayError(f"from: there is no library to find {shown(given['from'])} in.")
    bring_in(fight, command.entries or ({"name": command.text},), given, command.powers)


def bring_in(fight: Fight, bases: Iterable[Entry], given: Entry, shelf: Iterable[Power]) -> list[int]:
    game, namer = fight.game, Namer(fight.everyone())
    if fight.campaign and fight.between_fights:  # all are of the party, and one who has left may come back
        given = {**given, "side": fight.campaign.side}
        namer = Namer(changed(one, former_names=()) for one in fight.roster.values())
    spellings = {fold(combatant.side): combatant.side for combatant in fight.roster.values()}
    arrivals: list[int] = []
    rolling: dict[str, bool] = {}  # whether all of a side roll real dice, as its newcomers then do
    for one in fight.roster.values():
        rolling[fold(one.side)] = one.real_dice and rolling.get(fold(one.side), True)
    for base in bases:
        entry = entries.overlaid(game, base, given)
        fight.rules = fight.rules.stocked(names_to_stock(entry), shelf)
        if fight.between_fights and (
            least := starting_experience(fight.rules, entries.sheet_of(game, entry))
        ):
            entry["xp"] = int(least["xp"])
        if rolling.get(fold(entry.get("side", "foes"))):
            entry.setdefault("real_dice", True)
        entry["count"] = entries.how_many(fight, entry)
        entries.check_room(len(fight.roster), entry.get("count", 1))
        names = namer.for_newcomers(entry["name"], entry.get("count", 1))
        newcomers = entries.enlist(fight, entry, names, spellings)
        for index, who in enumerate(newcomers):
            newcomer = fight.roster[who]
            last = fight.events[-1] if arrivals and fight.events else None
            more = index or (last and last.words == (newcomer.side,) and not (last.unseen or newcomer.hidden))
            fight.emit(
                kinds.JOINS_MORE if more else kinds.JOINS, 0, who, (newcomer.hp,), words=(newcomer.side,)
            )
        _warn(fight, newcomers[0])
        arrivals += newcomers
    for _, same_side in groupby(arrivals, lambda who: fight.roster[who].side):
        turns.admit(fight, tuple(same_side))
    _introduce(fight, arrivals)
    fight.standing_changed = True
    return arrivals


def _introduce(fight: Fight, arrivals: Iterable[int]) -> None:
    """Give the players their names for those who have come into sight."""
    if not fight.round:
        fight.roster = introduced(fight.rules, fight.roster, fight.removed.values())
        return
    in_sight = (who for who in arrivals if not fight.rules.is_hidden(fight.roster[who]))
    appearing = {who for who in in_sight if not fight.roster[who].known_as}
    everyone = [*fight.roster.values(), *fight.removed.values()]
    for who, alias in aliases_for(fight.rules, everyone, appearing).items():
        fight.change(who, known_as=alias)


def _warn(fight: Fight, who: int) -> None:
    for warning in fight.game.warnings(fight.rules, fight.roster[who].sheet):
        fight.emit(kinds.WARNING, who, words=(warning,))


def _members(fight: Fight) -> tuple[int, ...]:
    """The ids of a campaign's party, while it is in a fight."""
    return fight.campaign.present.members if fight.campaign and fight.campaign.present else ()


def _remove(fight: Fight, command: Command) -> None:
    for who in command.who:
        fight.emit(kinds.REMOVED, 0, who)
        if HOLDING in fight.roster[who].counters:
            fight.let_go(who)
    leaving = {who: fight.roster.pop(who) for who in command.who}
    members = _members(fight) if not fight.round else ()  # who then take no part in the fight
    fight.aside = {**fight.aside, **{who: one for who, one in leaving.items() if who in members}}
    fight.removed = {**fight.removed, **{who: one for who, one in leaving.items() if who not in members}}
    fight.standing_changed = True
    turns.rearrange(fight, lambda order: tuple(who for who in order if who not in leaving))
    if fight.turn in leaving:
        fight.turn = 0
        turns.hand_on(fight)


def _is_shift(field: Field, raw: str) -> bool:
    """A sign means "by this much" for a number that has no sign of its own."""
    return field.kind in ("number", "number or dice") and field.low >= 0 and tidy_sum(raw)[:1] in ("+", "-")


def _shifted(fight: Fight, who: int, field: Field, by: DiceSum) -> Any:
    one = fight.roster[who]
    present = {"hp": one.hp, "max_hp": one.max_hp, **one.counters, **one.sheet}.get(field.name, field.default)
    if present is None:
        raise AffrayError(f"{field.name}: {one.name} has none given to add to. Give the new figure.")
    result = present + total(fight.throw_sum(field.name, by, at=who))
    return field.read(max(0, result) if field.name == "hp" else result)


def _described(field: Field, value: object) -> str:
    if field.name == "status":
        return "ruled in the fight" if value == "active" else "ruled out of the fight"
    if field.name in _FLAG_WORDS:
        return _FLAG_WORDS[field.name][not value]
    return f"{field.title.lower()} now {said(value)}"


def _set(fight: Fight, command: Command) -> None:
    game = fight.game
    fields = entries.settable_fields(game)
    if not command.args:
        raise AffrayError("Say what to set, such as: set ana hp=3 status=fled")
    # An empty value takes one of the game's fields back to its default.
    own = by_keyword(game.fields)
    emptied = {
        key: own[keyword(key)].name for key, raw in command.args.items() if keyword(key) in own and not raw
    }
    known = by_keyword(fields)
    shifts = [
        (field, parse_dice(without_commas(raw)))
        for key, raw in command.args.items()
        if (field := known.get(keyword(key))) and _is_shift(field, raw)
    ]
    plain = {
        key: raw
        for key, raw in command.args.items()
        if key not in emptied and not any(known.get(keyword(key)) is field for field, _ in shifts)
    }
    given = read_all(fields, plain, "field")
    described = [_described(known[keyword(name)], value) for name, value in given.items()]
    described += [
        f"{field.title.lower()} {'' if str(by).startswith('-') else '+'}{by}" for field, by in shifts
    ]
    described += [f"no {known[keyword(name)].title.lower()}" for name in emptied.values()]
    fight.rules = fight.rules.stocked(names_to_stock(given), command.powers)
    unseen = [who for who in command.who if fight.rules.is_hidden(fight.roster[who])]
    for who in command.who:
        if fight.events and fight.events[-1].is_a(kinds.SET, kinds.SET_MORE):
            fight.emit(kinds.SET_MORE, 0, who)
        else:
            fight.emit(kinds.SET, 0, who, words=(", ".join(described),))
        values = given | {field.name: _shifted(fight, who, field, dice) for field, dice in shifts}
        _set_sheet(fight, who, entries.sheet_of(game, values), set(emptied.values()))
        if "uses" in values:
            one = fight.roster[who]
            fight.change(who, uses=uses_from(fight.rules, one.sheet, values["uses"], one.uses))
        _set_identity(fight, who, values)
        _set_health(fight, who, values)
        if counters := {field.name: values[field.name] for field in game.counters if field.name in values}:
            fight.change(who, counters={**fight.roster[who].counters, **counters})
    if given.keys() & {"hidden", "name", "side"}:
        _introduce(fight, unseen)


def _set_sheet(fight: Fight, who: int, given: Mapping[str, Any], emptied: set[str]) -> None:
    if given or emptied:
        before = fight.roster[who]
        sheet = {
            name: value
            for name, value in entries.overlaid(fight.game, before.sheet, given).items()
            if name not in emptied
        }
        check_sheet(fight.rules, sheet)
        # A power that is given anew, in another number, comes with all of its uses.
        was, now = (traits_of(fight.rules, one).powers for one in (before.sheet, sheet))
        fight.change(
            who, sheet=sheet, uses={name: n for name, n in before.uses.items() if was[name] == now.get(name)}
        )
        _warn(fight, who)


def _set_identity(fight: Fight, who: int, values: Mapping[str, Any]) -> None:
    before = fight.roster[who]
    if values.get("name", before.name) != before.name:
        others = (one for one in fight.everyone() if one.id in fight.roster or one.id in _members(fight))
        if any(fold(one.name) == fold(values["name"]) and one.id != who for one in others):
            raise AffrayError(f"name: someone is already called {shown(values['name'])}.")
        fight.change(who, name=values["name"], former_names=(*before.former_names, before.name), known_as="")
    if fight.between_fights and fold(values.get("side", before.side)) != fold(before.side):
        raise AffrayError("side: between fights, everyone is of the party. Remove someone who leaves it.")
    if "side" in values:
        sides = [*(combatant.side for combatant in fight.roster.values()), *entries.SIDE.choices]
        fight.change(who, side=entries.known_spelling(values["side"], sides), home_side="")
        fight.lift(who, CONTROLLED)
        keep_what_is_known(fight, before)
        fight.standing_changed = True
    fight.change(
        who, **{key: values[key] for key in ("kind", "real_dice", "hidden", "notes") if key in values}
    )
    now = fight.roster[who]
    was_hidden, is_hidden = fight.rules.is_hidden(before), fight.rules.is_hidden(now)
    if was_hidden and not is_hidden:
        fight.emit(kinds.REVEALED, 0, who)
    elif is_hidden and not was_hidden:
        fight.change(who, known_as=now.known_as or now.name)  # their number stays theirs


def _set_health(fight: Fight, who: int, values: Mapping[str, Any]) -> None:
    before = fight.roster[who]
    status, max_hp = values.get("status", ""), values.get("max_hp", before.max_hp)
    hp = values.get("hp", 0 if status == "dead" else min(before.hp, max_hp))
    hp = entries.roll_hp(fight, parse_dice(hp)) if isinstance(hp, str) else hp
    if hp > max_hp and "max_hp" in values:
        raise AffrayError(f"hp: {hp} is more than max_hp, {max_hp}.")
    if status == "active" and not hp:
        raise AffrayError(f"{before.name} can't be active at 0. Set hp above 0 too.")
    if status == "dead" and hp:
        raise AffrayError("hp: the dead have 0. Leave out hp or status.")
    fight.change(who, max_hp=max(hp, max_hp))
    if "hp" in values or hp != before.hp:
        fight.set_hp(who, hp, fate=status if status in FELLED else None)
    if status and (hp or "hp" not in values or status in FELLED):
        fight.set_status(who, status)


ACTIONS = (
    Action(
        "add",
        "Add combatants",
        "n",
        _add,
        (Slot("value", "NAME", entries.NAME),),
        open_args="FIELD=VALUE",
        when="always",
        needs=("powers", "newcomers"),
    ),
    Action("remove", "Remove", "delete", _remove, (SUBJECTS,), may_end_round=True, when="always"),
    Action("set", "Edit", "=", _set, (SUBJECTS,), open_args="FIELD=VALUE", when="always", needs=("powers",)),
)
