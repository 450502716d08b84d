"""Turns of exploring: lights burn down, checks are made and rests fall due."""

from collections.abc import Iterable
from typing import NamedTuple

from msgspec.structs import replace

from affray.rules import limits
from affray.rules.campaign.clock import pass_seconds
from affray.rules.combat.scene import Scene
from affray.rules.combat.traits import is_absent
from affray.rules.delve.meetings import wander
from affray.rules.dice.notation import DiceSum
from affray.rules.errors import AffrayError
from affray.rules.model import kinds
from affray.rules.model.campaign import Campaign
from affray.rules.model.combatant import LIGHTS, Combatant
from affray.rules.model.durations import TURN, seconds_in, turns_text
from affray.rules.model.events import total
from affray.rules.model.rulebook import Rulebook
from affray.rules.party.hooks import campaign_of


def light_left(party: Iterable[Combatant]) -> int:
    """Return the rounds until the last light goes out. An endless light gives the limit of rounds."""
    flames = (
        effect.rounds or limits.ROUNDS
        for one in party
        if not is_absent(one)
        for effect in one.effects
        if effect.is_a(*LIGHTS) and not effect.secret  # or the players' warnings would give it away
    )
    return max(flames, default=0)


def tell_of_the_light(scene: Scene, before: int) -> None:
    """Log when the last light enters its last turn, and when it goes out."""
    now = light_left(scene.roster.values())
    turn = scene.rules.rounds_per_turn
    if before and not now:
        scene.emit(kinds.DARK)
    elif now <= turn < before:
        scene.emit(kinds.LIGHT_LOW, words=(turns_text(now, turn, scene.game.duration_word),))


def check_wandering_chance(rules: Rulebook) -> None:
    """Refuse a chance of more faces than the die has."""
    chance = rules.options["check_chance"]
    die = rules.options["check_die"]
    if chance > die:
        raise AffrayError(
            f"check_chance: a d{die} has no {chance} faces. Use 0 to {die}, or change check_die with it."
        )


def _checks_are_made(rules: Rulebook, campaign: Campaign) -> bool:
    return bool(campaign.depth and rules.options["check_every"] and rules.options["check_chance"])


class Turn(NamedTuple):
    """What falls due at the end of a turn of exploring."""

    check: bool
    rest: bool


def _next_turn(rules: Rulebook, campaign: Campaign) -> tuple[Turn, Campaign]:
    """Return what falls due as this turn ends, and the campaign with its rests counted on."""
    every = rules.options["rest_every"] if campaign.depth else 0
    rest = bool(every) and (campaign.rests_owed > 0 or campaign.turns_active + 1 >= every)
    check = (
        _checks_are_made(rules, campaign) and (campaign.clock // TURN + 1) % rules.options["check_every"] == 0
    )
    active = campaign.turns_active + 1 if every and not rest else 0
    return Turn(check, rest), replace(
        campaign, turns_active=active, rests_owed=max(0, campaign.rests_owed - 1)
    )


def coming_turns(rules: Rulebook, campaign: Campaign, count: int) -> list[Turn]:
    """Return what falls due in each of the next turns."""
    turns = []
    for _ in range(count):
        turn, campaign = _next_turn(rules, campaign)
        campaign = replace(campaign, clock=campaign.clock + TURN)
        turns.append(turn)
    return turns


class Waited(NamedTuple):
    """How long a wait lasted, the faces of its checks, and whether it ended in a rest."""

    seconds: int
    checks: list[int]  # the faces
    rested: bool  # in its last turn


def lowest_face_that_comes_up(rules: Rulebook) -> int:
    """Return the lowest roll of a check that brings wandering monsters."""
    return int(max(1, rules.options["check_die"] - rules.options["check_chance"] + 1))


def wait(scene: Scene, seconds: int) -> Waited:
    """Let time pass. Stop early at a check that brings monsters, or when the last light goes out."""
    rules = scene.rules
    start = campaign_of(scene).clock
    faces: list[int] = []
    rested = False
    lowest = lowest_face_that_comes_up(rules)
    while campaign_of(scene).clock < start + seconds:
        campaign = campaign_of(scene)
        left = start + seconds - campaign.clock
        if campaign.clock - start > limits.CHECKS * TURN and _checks_are_made(rules, campaign):
            raise AffrayError(
                f"That is over the limit of {limits.CHECKS:,} turns of checks at once. Wait less."
            )
        light = light_left(scene.roster.values())
        if light:
            left = min(left, seconds_in(light, "round", rules.rounds_per_turn))
        turn_left = TURN - campaign.clock % TURN
        every = rules.options["rest_every"] if campaign.depth else 0
        if left >= turn_left + TURN and not (_checks_are_made(rules, campaign) or campaign.rests_owed):
            turns = (left - turn_left) // TURN  # all but the last, in one leap
            active = min(campaign.turns_active, every - 1) + turns
            scene.campaign = replace(campaign, turns_active=active % every if every else 0)
            pass_seconds(scene, turn_left + (turns - 1) * TURN)
            continue
        turn = Turn(check=False, rest=False)
        if left >= turn_left:
            turn, scene.campaign = _next_turn(rules, campaign)
        pass_seconds(scene, min(left, turn_left))
        rested = turn.rest
        if turn.check:
            die = DiceSum((rules.options["check_die"],))
            faces.append(total(scene.gm_throws("check", die, f"{lowest} or more brings monsters", each=True)))
        if (turn.check and faces[-1] >= lowest) or (light and not light_left(scene.roster.values())):
            break
    return Waited(campaign_of(scene).clock - start, faces, rested)


def follow_up(scene: Scene, waited: Waited) -> None:
    """Roll for wandering monsters if the wait's last check called for them."""
    if waited.checks and waited.checks[-1] >= lowest_face_that_comes_up(scene.rules) and not wander(scene):
        scene.emit(kinds.NO_TABLE, numbers=(campaign_of(scene).depth,))
