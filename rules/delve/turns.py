"""Turns of exploring: lights burn down, checks are made and rests fall due."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Literal, NamedTuple

from msgspec.structs import replace

from affray.rules import limits
from affray.rules.campaign.clock import pass_seconds, rounds_until_danger
from affray.rules.combat.scene import Scene
from affray.rules.combat.traits import is_absent
from affray.rules.delve.check_rules import checking
from affray.rules.delve.lengths import Length
from affray.rules.delve.meetings import let_go, wander
from affray.rules.dice.notation import DiceSum
from affray.rules.errors import AffrayError
from affray.rules.model import kinds
from affray.rules.model.campaign import Campaign
from affray.rules.model.combatant import LIGHTS, Combatant
from affray.rules.model.durations import TURN, seconds_in, time_text, turns_text
from affray.rules.model.events import total
from affray.rules.model.rulebook import Rulebook
from affray.rules.party.hooks import campaign_of
from affray.rules.party.load import on_their_feet
from affray.rules.text import plural

Manner = Literal["waiting", "working", "resting"]
"""How the party spends its time. One that is only waiting takes each rest as it falls due."""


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


class Turn(NamedTuple):
    """What falls due at the end of a turn of exploring."""

    check: bool
    rest: bool


def _rest_every(rules: Rulebook, campaign: Campaign) -> int:
    return int(rules.options["rest_every"]) if campaign.depth else 0


def rest_is_due(rules: Rulebook, campaign: Campaign) -> bool:
    """Whether the party's next turn should be a rest."""
    every = _rest_every(rules, campaign)
    return bool(every) and (campaign.rests_owed > 0 or campaign.turns_active + 1 >= every)


def _next_turn(rules: Rulebook, campaign: Campaign, manner: Manner) -> tuple[Turn, Campaign]:
    """Return what falls due as this turn ends, and the campaign with its rests counted on."""
    every = checking(rules, campaign).every
    check = bool(every) and (campaign.clock // TURN + 1) % every == 0
    if not _rest_every(rules, campaign):
        return Turn(check, False), replace(campaign, turns_active=0, rests_owed=0)
    if manner == "resting" or (manner == "waiting" and rest_is_due(rules, campaign)):
        return Turn(check, True), replace(
            campaign, turns_active=0, rests_owed=max(0, campaign.rests_owed - 1)
        )
    return Turn(check, False), replace(campaign, turns_active=campaign.turns_active + 1)


def coming_turns(rules: Rulebook, campaign: Campaign, count: int) -> list[Turn]:
    """Return what falls due in each of the next turns."""
    turns = []
    for _ in range(count):
        turn, campaign = _next_turn(rules, campaign, "waiting")
        campaign = replace(campaign, clock=campaign.clock + TURN)
        turns.append(turn)
    return turns


def _active_after(rules: Rulebook, campaign: Campaign, turns: int, manner: Manner) -> int:
    """The turns since the last rest, once so many more have passed."""
    every = _rest_every(rules, campaign)
    if not every or manner == "resting":
        return 0
    if manner == "working":
        return campaign.turns_active + turns
    return (min(campaign.turns_active, every - 1) + turns) % every


@contextmanager
def told_before(scene: Scene, first_event: int) -> Iterator[None]:
    """Put what is logged within this ahead of the events from that index on."""
    on_the_way = scene.events[first_event:]
    del scene.events[first_event:]
    yield
    scene.events += on_the_way


def who_stands(scene: Scene) -> set[int]:
    """The ids of those who are on their feet."""
    return {one.id for one in on_their_feet(scene.roster.values())}


class _Passed(NamedTuple):
    seconds: int
    checks: list[int]  # the faces
    rested: bool  # in its last turn


def _pass_time(scene: Scene, seconds: int, manner: Manner) -> _Passed:
    """Pass the time, until a check brings monsters, the last light goes out or a member falls."""
    rules = scene.rules
    start = campaign_of(scene).clock
    faces: list[int] = []
    rested = False
    checks = checking(rules, campaign_of(scene))
    standing = who_stands(scene)
    while campaign_of(scene).clock < start + seconds and standing <= who_stands(scene):
        campaign = campaign_of(scene)
        left = start + seconds - campaign.clock
        if campaign.clock - start > limits.CHECKS * TURN and checks.every:
            raise AffrayError(
                f"That is over the limit of {limits.CHECKS:,} turns of checks at once. Wait less."
            )
        light = light_left(scene.roster.values())
        for rounds in filter(None, (light, rounds_until_danger(scene))):
            left = min(left, seconds_in(rounds, "round", rules.rounds_per_turn))
        turn_left = TURN - campaign.clock % TURN
        each_turn_counts = checks.every or (campaign.rests_owed and manner != "working")
        if left >= turn_left + TURN and not each_turn_counts:
            turns = (left - turn_left) // TURN  # all but the last, in one leap
            scene.campaign = replace(campaign, turns_active=_active_after(rules, campaign, turns, manner))
            pass_seconds(scene, turn_left + (turns - 1) * TURN)
            continue
        turn = Turn(check=False, rest=False)
        if left >= turn_left:
            turn, scene.campaign = _next_turn(rules, campaign, manner)
        pass_seconds(scene, min(left, turn_left))
        rested = turn.rest
        if turn.check:
            need = f"{checks.lowest} or more brings monsters"
            faces.append(total(scene.gm_throws("check", DiceSum((checks.sides,)), need, each=True)))
            if faces[-1] >= checks.lowest:
                break
        if light and not light_left(scene.roster.values()):
            break
    return _Passed(campaign_of(scene).clock - start, faces, rested)


def _tell_of_the_time(scene: Scene, length: Length, passed: _Passed) -> None:
    campaign, told = campaign_of(scene), length.text
    if passed.seconds < length.seconds:
        told = time_text(passed.seconds) if passed.seconds % TURN else plural(passed.seconds // TURN, "turn")
    scene.emit(kinds.WAITED, numbers=(campaign.day,), words=(told, campaign.clock_text().lower()))
    if passed.checks:
        faces = ", ".join(map(str, passed.checks))
        scene.emit(kinds.CHECKS, words=(checking(scene.rules, campaign).rolls_text, faces))
    if passed.rested:
        scene.emit(kinds.REST_TAKEN)
    if rest_is_due(scene.rules, campaign):
        scene.emit(kinds.MORE_REST_DUE if passed.rested else kinds.REST_DUE)


def spend(scene: Scene, length: Length, manner: Manner) -> bool:
    """Pass the time, burn the lights and make the checks. Return whether nothing stopped the party."""
    let_go(scene)
    light, first_event = light_left(scene.roster.values()), len(scene.events)
    passed = _pass_time(scene, length.seconds, manner)
    with told_before(scene, first_event):  # how long it took is known only now
        _tell_of_the_time(scene, length, passed)
    tell_of_the_light(scene, light)
    something_comes = passed.checks and passed.checks[-1] >= checking(scene.rules, campaign_of(scene)).lowest
    if something_comes and not wander(scene):
        scene.emit(kinds.NO_TABLE, numbers=(campaign_of(scene).depth,))
        return False
    return passed.seconds >= length.seconds and not campaign_of(scene).meeting
