"""Marking a thing as not yet identified, and identifying it."""

from collections.abc import Callable, Iterable

from msgspec.structs import replace

from affray.rules.combat.action import Action, Slot
from affray.rules.combat.holdings import gear_of, set_gear
from affray.rules.combat.scene import Scene
from affray.rules.errors import AffrayError
from affray.rules.model import kinds
from affray.rules.model.combatant import Combatant
from affray.rules.model.command import Command
from affray.rules.model.fields import Field
from affray.rules.model.rulebook import Rulebook
from affray.rules.text import in_quotes, listed
from affray.rules.things.plain_names import as_held_by, as_players_know, plain_name_for
from affray.rules.things.thing import Thing, things_called, things_in, with_more
from affray.rules.verbs import gear


def _renamed(things: Iterable[Thing], key: str, rename: Callable[[Thing], Thing]) -> tuple[Thing, ...]:
    return with_more((), (rename(one) if one.key == key else one for one in things))


def _rename_held(scene: Scene, who: int, thing: Thing) -> None:
    rules, holder = scene.rules, scene.roster[who]
    for item in gear.items_among_powers(rules, holder):
        if item.key == thing.key and as_players_know(rules, holder, item).known_as != thing.known_as:
            gear.take_from_powers(scene, who, item)
    held = gear_of(rules, scene.roster[who])
    if any(one.key == thing.key for one in held):
        renamed = _renamed(
            held, thing.key, lambda one: as_held_by(rules, holder, one.known_only_as(thing.known_as))
        )
        set_gear(scene, who, renamed)


def known_things(rules: Rulebook, holder: Combatant) -> list[Thing]:
    """What they carry, each with its plain name if the players have only that."""
    return [as_players_know(rules, holder, thing) for thing in gear.carried_by(rules, holder)]


def _rename(scene: Scene, command: Command, plain_name: Callable[[Thing], str]) -> Thing:
    """Every thing of that name, with those who are named, or among the finds, or else anywhere."""
    rules, only_found = scene.rules, command.args.get("found")
    holders = command.args.get("holder", () if only_found else tuple(scene.roster))
    texts = scene.campaign.found if scene.campaign and (only_found or "holder" not in command.args) else ()
    found = things_in(rules, texts)
    things = [*found, *(thing for who in holders for thing in known_things(rules, scene.roster[who]))]
    if not (named := things_called(rules, things, command.text)):
        there = listed(dict.fromkeys(thing.name for thing in things)) or "nothing"
        raise AffrayError(f"There is no {in_quotes(command.text)} to mark. There is {there}.")
    thing = named[0].known_only_as(plain_name(named[0]))
    if not thing.known_as and not any(one.known_as for one in named):
        raise AffrayError(f"{thing.name} is identified already.")
    for who in holders:
        _rename_held(scene, who, thing)
    if scene.campaign and found:
        renamed = _renamed(found, thing.key, lambda one: one.known_only_as(thing.known_as))
        scene.campaign = replace(scene.campaign, found=tuple(map(str, renamed)))
    return thing


def _unidentified(scene: Scene, command: Command) -> None:
    thing = _rename(
        scene, command, lambda thing: command.args.get("as") or plain_name_for(scene.rules, thing)
    )
    scene.emit(kinds.UNIDENTIFIED, words=(thing.name, thing.known_as))


def _identify(scene: Scene, command: Command) -> None:
    scene.emit(kinds.IDENTIFIED, words=(_rename(scene, command, lambda _: "").name,))


_THING = (Slot("value", "THING", Field("thing", "name", "such as Potion of Speed")),)
_WHERE = (
    Field("holder", "combatants", "only what they carry"),
    Field("found", "flag", "only what is still to be shared out"),
)
ACTIONS = (
    Action(
        "unidentified",
        "Not yet identified",
        "",
        _unidentified,
        _THING,
        (gear.KNOWN_AS, *_WHERE),
        when="always",
        does="gives the players only a plain name for it",
    ),
    Action(
        "identify", "Identify", "", _identify, _THING, _WHERE, when="always", does="gives them its true name"
    ),
)
