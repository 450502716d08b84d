"""What the players may know. Every players' output is made from these types, which have no room for more."""

import zlib
from collections.abc import Collection, Iterable, Iterator
from typing import Literal, get_args

from msgspec import Struct
from msgspec.structs import replace

from affray.rules.combat.readiness import defenceless
from affray.rules.combat.sight import as_known, is_unseen, public_name, without_secrets
from affray.rules.dice.notation import notation
from affray.rules.engine import RollNeeded
from affray.rules.log.narration import worded
from affray.rules.log.player_card import Card, card_of
from affray.rules.log.wording import ROLL_PURPOSES, VERB_PURPOSES
from affray.rules.model import kinds
from affray.rules.model.combatant import LIGHTS, Combatant, Status
from affray.rules.model.durations import minutes_in
from affray.rules.model.events import Event
from affray.rules.model.rulebook import Rulebook
from affray.rules.model.state import State
from affray.rules.party.keep import days_of_food
from affray.rules.party.load import Load, load_with, loads_of
from affray.rules.text import without_number

Health = Literal["", "badly hurt", "hurt", "unhurt"]
HEALTH_WORDS: tuple[Health, ...] = get_args(Health)
Outcome = Literal["", "won", "lost"]
_DIGITS_AS_LETTERS = str.maketrans("0123456789", "ghijklmnop")


class Seen(Struct, frozen=True):
    """A combatant in the players' sight. Only their own side has hit points."""

    name: str
    side: str
    own: bool
    status: Status
    health: Health
    hp: int | None
    max_hp: int | None
    effects: tuple[str, ...]
    standing: bool  # in the fight, and not asleep or otherwise helpless
    unable: str  # why they can't act, such as paralysed or dead
    key: str  # by which a page knows one of their own side after a change of name
    card: Card | None = None

    @property
    def kind(self) -> str:
        return without_number(self.name)  # the true kind might give away a disguise

    @property
    def health_text(self) -> str:
        return f"{self.hp}/{self.max_hp}" if self.own else self.health

    @property
    def gauge(self) -> tuple[int, int]:
        """How full their bar is, as a part and a whole. A foe's is in thirds."""
        if self.max_hp:
            return (self.hp or 0, self.max_hp)
        return (HEALTH_WORDS.index(self.health), 3)


class Light(Struct, frozen=True):
    bearer: str
    name: str
    minutes: int | None  # None if it has no end


class RollCall(Struct, frozen=True):
    """A die that the GM is waiting for. What it needs is left out, as that would tell a foe's numbers."""

    name: str | None  # None if anyone may roll it for the party
    dice: str
    purpose: str

    def __str__(self) -> str:
        return f"{self.name or 'The party'} rolls {self.dice} {self.purpose}".strip()


class PlayerView(Struct, frozen=True):
    """All that the players may know of one state."""

    round: int
    round_title: str
    round_word: str
    hp_word: str
    turn: str | None
    next: tuple[str, ...]  # those still to act this round
    combatants: tuple[Seen, ...]  # in turn order
    outcome: Outcome = ""  # as far as they can see, so it never says that the fight is over
    time: str = ""  # this and the lights are for between fights
    lights: tuple[Light, ...] = ()
    terrain: str = ""  # outdoors
    food: int | None = None  # outdoors, the days until the first who has rations runs out


class Sighting(Struct, frozen=True):
    """An event as the players saw it."""

    kind: str
    text: str
    who: str = ""
    target: str = ""
    number: int = 0  # the first of its numbers, if the text shows it
    left: int = 0  # and the second
    word: str = ""  # an effect's name


def _key(combatant: Combatant) -> str:
    """Make a lasting key from the first name that they had. Their id would tell how many are hidden."""
    first_name = next(iter(combatant.former_names), combatant.name)
    return f"{zlib.crc32(first_name.encode()):08x}".translate(_DIGITS_AS_LETTERS)


def seen(rules: Rulebook, combatant: Combatant, load: Load | None = None) -> Seen:
    """Return a combatant as the players see them. Given their `load`, one of their own has a card."""
    hp = combatant.hp
    max_hp = combatant.max_hp
    own = rules.is_players(combatant.true_side)
    known = without_secrets(combatant)
    active = combatant.status == "active"
    open_effects = known.effects
    helpless = defenceless(known)
    if hp == max_hp:
        health = 3
    elif hp * 2 > max_hp:
        health = 2
    else:
        health = min(hp, 1)
    condition: str
    if not active:
        condition = combatant.status
    elif helpless:
        condition = helpless
    elif known.has("stunned"):
        condition = "stunned"
    else:
        condition = ""
    return Seen(
        public_name(combatant),
        known.side,
        own,
        combatant.status,
        HEALTH_WORDS[health],
        hp if own else None,
        max_hp if own else None,
        tuple(effect.name for effect in open_effects),
        active and not helpless,
        condition,
        _key(combatant) if own else "",
        card_of(rules, known, load) if own and load else None,
    )


def _outcome(known: State) -> Outcome:
    rules = known.rules
    if not known.round:
        return ""
    cleared_away = (one for one in known.removed.values() if one.last_round or one.status != "active")
    had = {rules.is_players(one.true_side) for one in (*known.combatants.values(), *cleared_away)}
    left = set(map(rules.is_players, known.sides_standing()))
    if True in had and True not in left:
        return "lost"
    return "won" if False in had and left == {True} else ""


def _lights(known: State) -> tuple[Light, ...]:
    pace = known.rules.rounds_per_turn
    return tuple(
        Light(public_name(one), effect.name, minutes_in(effect.rounds, pace) if effect.rounds else None)
        for one in map(known.anyone, known.order)
        for effect in one.effects
        if effect.is_a(*LIGHTS)
    )


def _seems_to_be_up(known: State, latest_events: Iterable[Event]) -> int:
    """Say who seems to be up during a hidden turn: whoever was last, or else whoever is next."""
    for event in latest_events:
        if event.is_a(kinds.ROUND):
            break
        if event.is_a(kinds.TURN) and not event.unseen:
            if event.who in known.combatants:
                return event.who
            break
    return next((one.id for one in known.waiting()), 0)


def player_view(state: State, latest_events: Iterable[Event] = (), cards: bool = False) -> PlayerView:
    """Return what the players may know of a state. `latest_events` led to it, the latest first."""
    known = as_known(state)
    turn = known.turn
    if state.turn and not turn:
        turn = _seems_to_be_up(known, latest_events)
    loads = {}
    if cards:
        loads = {who: load_with(known.rules, one) for who, one in known.combatants.items()} | loads_of(known)
    terrain = known.campaign.outdoors if known.campaign and known.between_fights else ""
    return PlayerView(
        known.round,
        known.round_title(),
        known.rules.game.round_word,
        known.rules.game.hp_word,
        public_name(known.combatants[turn]) if turn else None,
        tuple(public_name(one) for one in known.waiting() if one.id != turn),
        tuple(seen(known.rules, known.combatants[who], loads.get(who)) for who in known.order),
        _outcome(known),
        known.round_title() if known.between_fights else "",
        _lights(known) if known.between_fights else (),
        terrain,
        min(filter(None, days_of_food(known).values()), default=None) if terrain else None,
    )


def party_view(state: State, cards: bool = False) -> PlayerView:
    """Return a view of the party alone, for between fights and while the GM prepares one."""
    if state.campaign and state.campaign.present:  # nothing may show that it has begun
        members = {one.id: one for one in state.party()}
        campaign = replace(state.campaign, present=None)
        state = State(state.rules, members, order=tuple(members), campaign=campaign)
    view = player_view(state, cards=cards)
    party = tuple(one for one in view.combatants if one.own)
    return replace(
        view,
        round=0,
        round_title="Between fights",
        round_word="",
        turn=None,
        next=(),
        combatants=party,
        outcome="",
    )


def roll_call(state: State, needed: RollNeeded) -> RollCall | None:
    """Return the die to ask the players for, or None if it is not theirs or may be secret."""
    request = needed.request
    rules = state.rules
    if needed.secret or not request.pool:
        return None
    dice = notation(request.pool)
    purpose = ROLL_PURPOSES.get(request.name) or VERB_PURPOSES.get(needed.verb, "")
    roller = next((one for one in state.combatants.values() if one.name == request.roller), None)
    if roller is None:
        if request.roller and rules.is_players(request.roller):
            return RollCall(None, dice, purpose)
        return None
    if is_unseen(rules, roller) or not rules.is_players(roller.true_side):
        return None
    if request.name == "escape" and any(effect.secret and effect.escape for effect in roller.effects):
        return None
    return RollCall(public_name(roller), dice, purpose)


def witnessed(
    events: Iterable[Event], state: State, never_met: Collection[int] = ()
) -> Iterator[tuple[Event, Sighting]]:
    """Yield what the players see of the step that left this state. Nothing later changes it.

    They see nothing of a secret power, and no event that involves someone hidden. An event that carries on a
    line involves everyone in that line so far. Only what befalls someone in plain sight shows all the same,
    without its cause.
    """
    game = state.rules.game
    veiled = False
    for event in events:
        kind = game.kinds[event.kind]
        secret = set(event.unseen)
        for one in filter(None, (event.who, event.target)):
            if one in never_met or is_unseen(state.rules, state.anyone(one)):
                secret.add(one)
        veiled = bool(secret or event.secret or (veiled and kind.joins))
        if event.target in secret or (veiled and not kind.befalls):
            continue
        if event.is_a(kinds.SETTLED) and "not fought" in event.words:
            continue  # they never knew of it
        own = event.target and state.rules.is_players(state.anyone(event.target).true_side)
        template = (own and kind.party) or kind.public
        if template:
            who, target = (
                public_name(state.anyone(one)) if one and one not in secret else ""
                for one in (0 if event.secret else event.who, event.target)
            )
            number, left = (event.numbers[n] if f"{{n[{n}]" in template else 0 for n in (0, 1))
            if event.is_a(kinds.EFFECT, kinds.EFFECT_ENDS):
                word = event.words[0]
            else:
                word = ""
            # The mark of a stand-in is the GM's business, and beside a name it would read as "dead".
            text = worded(template, replace(event, stand_in=False), game, who, target)
            yield event, Sighting(kind.name, text, who, target, number, left, word)


def _should_show(rules: Rulebook, use: Event) -> bool:
    """Whether the event is the use of a power whose result the players would look for."""
    if use.is_a(kinds.USES_UNIDENTIFIED):  # what sort of result it has is part of the secret
        return True
    if use.is_a(kinds.CASTS, kinds.USES):
        power = rules.find_power(use.words[0])
    else:
        power = None
    return bool(power and (power.hostile or power.heal or power.effect or power.status or power.ends))


def sightings(events: Iterable[Event], state: State, never_met: Collection[int] = ()) -> list[Sighting]:
    """List what the players see of a step. A power that failed reads like one that worked unseen."""
    pairs = list(witnessed(events, state, never_met))
    sighted = [sighting for _, sighting in pairs]
    if pairs and _should_show(state.rules, pairs[-1][0]):
        sighted.append(Sighting(kinds.NO_RESULT.name, kinds.NO_RESULT.public))
    return sighted
