"""The one path that every command takes: in play, in the odds and in a simulation."""

from collections import deque
from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from affray.rules.combat import turns
from affray.rules.combat.action import Action
from affray.rules.combat.morale import announce_morale
from affray.rules.combat.scene import Scene
from affray.rules.delve.check_rules import follow_the_keys_checks
from affray.rules.delve.memory import renumbered
from affray.rules.dice.sources import Dice, Request, Roll, Unanswered
from affray.rules.errors import WrongTime
from affray.rules.game import game_of
from affray.rules.model import kinds
from affray.rules.model.campaign import Campaign
from affray.rules.model.command import Command
from affray.rules.model.events import Event
from affray.rules.model.state import State
from affray.rules.party.load import tell_of_the_pace


class Outcome(Struct, frozen=True):
    state: State
    events: tuple[Event, ...]
    rolls: tuple[Roll, ...]


class RollNeeded(Exception):
    """A player must answer. Apply the command again with one more answer."""

    def __init__(
        self, request: Request, events: Sequence[Event], secret: bool = False, verb: str = ""
    ) -> None:
        self.request = request
        self.events = events  # the step so far
        self.secret = secret  # it is for a secret power, or involves someone hidden
        self.verb = verb


def scene_from(state: State, dice: Dice, narrated: bool = True) -> Scene:
    return Scene(game_of(state.rules), state, dice, narrated)


def check_time(action: Action, campaign: Campaign | None) -> None:
    """Raise WrongTime unless the action can be taken now."""
    if action.suits_the_time(between_fights=bool(campaign and not campaign.present)):
        return
    if campaign is None:
        raise WrongTime(f"{action.title} is for a campaign, between its fights.")
    if campaign.present:
        raise WrongTime(f"{campaign.present.title} is not settled yet. Settle that fight first, or undo it.")
    raise WrongTime(f"{action.title} is for a fight, and the party is between fights.")


def _follow_the_gms_files(scene: Scene, campaign: Campaign, command: Command) -> None:
    """Bring the campaign up to date with whatever the command has taken from the key and the library."""
    if command.moves and not command.key:  # `adventure` moves them once it has its key
        campaign = renumbered(campaign, command.moves)
    if command.tables is not None and command.tables != campaign.tables:
        campaign = replace(campaign, tables=command.tables)
    if command.first_sights is not None and command.first_sights != campaign.first_sights:
        campaign = replace(campaign, first_sights=command.first_sights)
    scene.campaign = campaign
    if command.checks is not None:
        follow_the_keys_checks(scene, command.checks)


def perform(scene: Scene, command: Command) -> None:
    """One whole step. After a refusal the working copy is no good."""
    action = game_of(scene.rules).verbs[command.verb]
    scene.standing_changed = False
    if command.typed:
        scene.typed = {name: deque(typed.values) for name, typed in command.typed.items()}
    if scene.campaign or action.when == "between fights":
        check_time(action, scene.campaign)
    if scene.campaign:
        _follow_the_gms_files(scene, scene.campaign, command)
    if action.starts_fight and not scene.round and not scene.between_fights:
        turns.start(scene)
    before = scene.state() if action.changes_loads and scene.campaign else None
    action.run(scene, command)
    if before:
        tell_of_the_pace(scene, before)
    if scene.campaign and scene.between_fights:
        turns.clear_tallies(scene)  # there are no rounds, so nobody runs out of actions
    while scene.typed:
        name = next(iter(scene.typed))
        if left := scene.typed.pop(name):
            scene.emit(kinds.NOT_NEEDED, words=(command.typed[name].label, ",".join(left)))
    if scene.standing_changed and scene.game.morale and scene.reminds_of_morale:
        announce_morale(scene, scene.game.morale)


def resolve(state: State, command: Command, dice: Dice) -> Outcome:
    scene = scene_from(state, dice)
    scene.last_id, scene.earlier_ids = command.last_id, command.earlier_ids
    try:
        perform(scene, command)
    except Unanswered as waiting:
        secret = scene.secretly or any(scene.rules.is_hidden(scene.roster[who]) for who in scene.involved)
        raise RollNeeded(waiting.request, scene.events, secret, command.verb) from None
    after = scene.state()
    if scene.standing_changed and len(state.sides_standing()) > len(sides := after.sides_standing()) <= 1:
        scene.emit(kinds.ONE_SIDE_LEFT if sides else kinds.NOBODY_LEFT, words=tuple(sides))
    return Outcome(after, tuple(scene.events), tuple(scene.rolls))


def apply(state: State, command: Command, dice: Dice) -> tuple[State, tuple[Event, ...]]:
    """The state after a command, and what happened. A refusal raises AffrayError and changes nothing."""
    outcome = resolve(state, command, dice)
    return outcome.state, outcome.events
