"""Adding, removing and editing combatants."""

from collections.abc import Iterable, Mapping
from itertools import groupby
from typing import Any

from affray.rules import limits
from affray.rules.campaign.beginning import step_in
from affray.rules.campaign.marching import follow_the_sheet
from affray.rules.combat import entries, turns
from affray.rules.combat.action import SUBJECTS, Action, Slot
from affray.rules.combat.power_points import POWER_LEFT, given_power, power_left
from affray.rules.combat.scene import HOLDING, Scene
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
from affray.rules.text import fold, in_quotes, in_words, keyword
from affray.rules.things.equipment import SHEET_PLACES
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


def _add(scene: Scene, command: Command) -> None:
    game = scene.game
    member = member_to_step_in(scene.state(), command)
    if member:
        step_in(scene, member)
        scene.emit(kinds.JOINS, 0, member.id, (member.hp,), words=(member.side,))
        turns.admit(scene, (member.id,))
        scene.standing_changed = True
        return
    given = read_all(entries.entry_fields(game), command.args, "field")
    if "name" in given:
        raise AffrayError("name: it comes straight after add, as in: add Guard hp=6")
    if "from" in given and not command.entries:
        raise AffrayError(f"from: there is no library to find {in_quotes(given['from'])} in.")
    bring_in(scene, command.entries or ({"name": command.text},), given, command.powers)


def bring_in(scene: Scene, bases: Iterable[Entry], given: Entry, shelf: Iterable[Power]) -> list[int]:
    game, namer = scene.game, Namer(scene.everyone())
    if scene.campaign and scene.between_fights:  # all are of the party, and one who has left may come back
        given = {**given, "side": scene.campaign.side}
        namer = Namer(changed(one, former_names=()) for one in scene.roster.values())
    spellings = {fold(combatant.side): combatant.side for combatant in scene.roster.values()}
    arrivals: list[int] = []
    rolling: dict[str, bool] = {}  # whether all of a side roll real dice, as its newcomers then do
    for one in scene.roster.values():
        rolling[fold(one.side)] = one.real_dice and rolling.get(fold(one.side), True)
    for base in bases:
        entry = entries.overlaid(game, base, given)
        scene.rules = scene.rules.stocked(names_to_stock(entry), shelf)
        if scene.between_fights and (
            least := starting_experience(scene.rules, entries.sheet_of(game, entry))
        ):
            entry["xp"] = int(least["xp"])
        if rolling.get(fold(entry.get("side", "foes"))):
            entry.setdefault("real_dice", True)
        entry["count"] = entries.how_many(scene, entry)
        entries.check_room(len(scene.roster), entry.get("count", 1))
        names = namer.for_newcomers(entry["name"], entry.get("count", 1))
        newcomers = entries.enlist(scene, entry, names, spellings)
        for index, who in enumerate(newcomers):
            newcomer = scene.roster[who]
            last = scene.events[-1] if arrivals and scene.events else None
            more = index or (last and last.words == (newcomer.side,) and not (last.unseen or newcomer.hidden))
            scene.emit(
                kinds.JOINS_MORE if more else kinds.JOINS, 0, who, (newcomer.hp,), words=(newcomer.side,)
            )
        _warn(scene, newcomers[0])
        arrivals += newcomers
    for _, same_side in groupby(arrivals, lambda who: scene.roster[who].side):
        turns.admit(scene, tuple(same_side))
    _introduce(scene, arrivals)
    scene.standing_changed = True
    return arrivals


def _introduce(scene: Scene, arrivals: Iterable[int]) -> None:
    """Give the players their names for those who have come into sight."""
    if not scene.round:
        scene.roster = introduced(scene.rules, scene.roster, scene.removed.values())
        return
    in_sight = (who for who in arrivals if not scene.rules.is_hidden(scene.roster[who]))
    appearing = {who for who in in_sight if not scene.roster[who].known_as}
    everyone = [*scene.roster.values(), *scene.removed.values()]
    for who, alias in aliases_for(scene.rules, everyone, appearing).items():
        scene.change(who, known_as=alias)


def _warn(scene: Scene, who: int) -> None:
    for warning in scene.game.warnings(scene.rules, scene.roster[who].sheet):
        scene.emit(kinds.WARNING, who, words=(warning,))


def _members(scene: Scene) -> tuple[int, ...]:
    """The ids of a campaign's party, while it is in a fight."""
    return scene.campaign.present.members if scene.campaign and scene.campaign.present else ()


def _remove(scene: Scene, command: Command) -> None:
    for who in command.who:
        scene.emit(kinds.REMOVED, 0, who)
        if HOLDING in scene.roster[who].counters:
            scene.let_go(who)
    leaving = {who: scene.roster.pop(who) for who in command.who}
    members = _members(scene) if not scene.round else ()  # who then take no part in the fight
    scene.aside = {**scene.aside, **{who: one for who, one in leaving.items() if who in members}}
    scene.removed = {**scene.removed, **{who: one for who, one in leaving.items() if who not in members}}
    scene.standing_changed = True
    turns.rearrange(scene, lambda order: tuple(who for who in order if who not in leaving))
    if scene.turn in leaving:
        scene.turn = 0
        turns.hand_on(scene)


def _is_shift(field: Field, raw: str) -> bool:
    """A sign means "by this much" for a number that has no sign of its own."""
    return field.kind in ("number", "number or dice") and field.low >= 0 and tidy_sum(raw)[:1] in ("+", "-")


def _shifted(scene: Scene, who: int, field: Field, by: DiceSum) -> Any:
    one = scene.roster[who]
    points = {"hp": one.hp, "max_hp": one.max_hp, POWER_LEFT.name: power_left(scene.rules, one)}
    present = {**points, **one.counters, **one.sheet}.get(field.name, field.default)
    if present is None:
        raise AffrayError(f"{field.name}: {one.name} has none given to add to. Give the new figure.")
    result = present + total(scene.throw_sum(field.name, by, at=who))
    return field.read(max(0, result) if field.name in ("hp", POWER_LEFT.name) else result)


def _described(field: Field, value: object) -> str:
    if field.name == "status":
        return "ruled in the fight" if value == "active" else "ruled out of the fight"
    if field.name in _FLAG_WORDS:
        return _FLAG_WORDS[field.name][not value]
    return f"{field.title.lower()} now {in_words(value)}"


def _set(scene: Scene, command: Command) -> None:
    game = scene.game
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
    scene.rules = scene.rules.stocked(names_to_stock(given), command.powers)
    unseen = [who for who in command.who if scene.rules.is_hidden(scene.roster[who])]
    for who in command.who:
        if scene.events and scene.events[-1].is_a(kinds.SET, kinds.SET_MORE):
            scene.emit(kinds.SET_MORE, 0, who)
        else:
            scene.emit(kinds.SET, 0, who, words=(", ".join(described),))
        values = given | {field.name: _shifted(scene, who, field, dice) for field, dice in shifts}
        sheet = scene.roster[who].sheet
        _set_sheet(scene, who, entries.sheet_of(game, values), set(emptied.values()))
        if "rear" in (*values, *emptied.values()):
            follow_the_sheet(scene, who, values.get("rear", False))
        if "constitution" in values.keys() & sheet.keys() and not values.keys() & {"hp", "max_hp"}:
            _follow_constitution(scene, who, sheet["constitution"])
        if "uses" in values:
            one = scene.roster[who]
            scene.change(who, uses=uses_from(scene.rules, one.sheet, values["uses"], one.uses))
        _set_identity(scene, who, values)
        _set_health(scene, who, values)
        if POWER_LEFT.name in values:
            one = given_power(scene.rules, scene.roster[who], values[POWER_LEFT.name])
            scene.change(who, sheet=one.sheet, counters=one.counters)
        if counters := {field.name: values[field.name] for field in game.counters if field.name in values}:
            scene.change(who, counters={**scene.roster[who].counters, **counters})
    if given.keys() & {"hidden", "name", "side"}:
        _introduce(scene, unseen)


def _set_sheet(scene: Scene, who: int, given: Mapping[str, Any], emptied: set[str]) -> None:
    if given or emptied:
        before = scene.roster[who]
        sheet = {
            name: value
            for name, value in entries.overlaid(scene.game, before.sheet, given).items()
            if name not in emptied
        }
        if "equipped" not in given and {*given, *emptied}.intersection((*SHEET_PLACES, "gear")):
            sheet.pop("equipped", None)  # so that what was typed is what they use
        check_sheet(scene.rules, sheet)
        # A power that is given anew, in another number, comes with all of its uses.
        was, now = (traits_of(scene.rules, one).powers for one in (before.sheet, sheet))
        scene.change(
            who, sheet=sheet, uses={name: n for name, n in before.uses.items() if was[name] == now.get(name)}
        )
        _warn(scene, who)


def _follow_constitution(scene: Scene, who: int, was: int) -> None:
    """Change their hit points by as much as a new Constitution changes what it adds to their hit dice."""
    one = scene.roster[who]
    before = scene.game.hp_dice(scene.rules, {**one.sheet, "constitution": was})
    now = scene.game.hp_dice(scene.rules, one.sheet)
    if before is None or now is None or before.plus == now.plus:
        return
    max_hp = max(1, min(one.max_hp + now.plus - before.plus, limits.HIT_POINTS))
    hp = max(1, one.hp + max_hp - one.max_hp) if one.hp else 0
    scene.change(who, max_hp=max_hp, hp=hp)
    scene.emit(kinds.NEW_CONSTITUTION, 0, who, (max_hp,))


def _set_identity(scene: Scene, who: int, values: Mapping[str, Any]) -> None:
    before = scene.roster[who]
    if values.get("name", before.name) != before.name:
        others = (one for one in scene.everyone() if one.id in scene.roster or one.id in _members(scene))
        if any(fold(one.name) == fold(values["name"]) and one.id != who for one in others):
            raise AffrayError(f"name: someone is already called {in_quotes(values['name'])}.")
        scene.change(who, name=values["name"], former_names=(*before.former_names, before.name), known_as="")
    if scene.between_fights and fold(values.get("side", before.side)) != fold(before.side):
        raise AffrayError("side: between fights, everyone is of the party. Remove someone who leaves it.")
    if "side" in values:
        sides = [*(combatant.side for combatant in scene.roster.values()), *entries.SIDE.choices]
        scene.change(who, side=entries.known_spelling(values["side"], sides), home_side="")
        scene.lift(who, CONTROLLED)
        keep_what_is_known(scene, before)
        scene.standing_changed = True
    scene.change(
        who, **{key: values[key] for key in ("kind", "real_dice", "hidden", "notes") if key in values}
    )
    now = scene.roster[who]
    was_hidden, is_hidden = scene.rules.is_hidden(before), scene.rules.is_hidden(now)
    if was_hidden and not is_hidden:
        scene.emit(kinds.REVEALED, 0, who)
    elif is_hidden and not was_hidden:
        scene.change(who, known_as=now.known_as or now.name)  # their number stays theirs


def _set_health(scene: Scene, who: int, values: Mapping[str, Any]) -> None:
    before = scene.roster[who]
    status, max_hp = values.get("status", ""), values.get("max_hp", before.max_hp)
    hp = values.get("hp", 0 if status == "dead" else min(before.hp, max_hp))
    hp = entries.roll_hp(scene, parse_dice(hp)) if isinstance(hp, str) else hp
    if hp > max_hp and "max_hp" in values:
        raise AffrayError(f"hp: {hp} is more than max_hp, {max_hp}.")
    if status == "active" and not hp:
        raise AffrayError(f"{before.name} can't be active at 0. Set hp above 0 too.")
    if status == "dead" and hp:
        raise AffrayError("hp: the dead have 0. Leave out hp or status.")
    scene.change(who, max_hp=max(hp, max_hp))
    if "hp" in values or hp != before.hp:
        scene.set_hp(who, hp, fate=status if status in FELLED else None)
    if status and (hp or "hp" not in values or status in FELLED):
        scene.set_status(who, status)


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
        does="adds combatants, or a character from one line",
    ),
    Action(
        "remove",
        "Remove",
        "x",
        _remove,
        (SUBJECTS,),
        may_end_round=True,
        when="always",
        does="takes them off the roster",
    ),
    Action(
        "set",
        "Edit",
        "=",
        _set,
        (SUBJECTS,),
        open_args="FIELD=VALUE",
        when="always",
        needs=("powers",),
        does="edits them, and hp=+3 changes by that much",
    ),
)
