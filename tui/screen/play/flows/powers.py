"""Using a power; and giving, changing and defining them by forms."""

from collections.abc import Callable
from functools import partial
from itertools import groupby
from typing import NamedTuple

from affray.rules import limits
from affray.rules.combat.attacks import likely_targets
from affray.rules.combat.casting.habits import is_chosen
from affray.rules.combat.casting.reach import why_unaffected
from affray.rules.combat.holdings import gear_of
from affray.rules.combat.power_points import full_power, power_left
from affray.rules.combat.scene import declared_spell
from affray.rules.combat.traits import is_absent, parse_holding, traits_of, uses_left
from affray.rules.delve.turns import light_left
from affray.rules.errors import AffrayError
from affray.rules.game import game_of
from affray.rules.log.narration import STAND_IN_MARK
from affray.rules.model.combatant import LIGHTS, Combatant
from affray.rules.model.events import total
from affray.rules.model.fields import Field
from affray.rules.model.powers import POWER_NAME, Power, power_fields, power_table
from affray.rules.model.rulebook import GameData
from affray.rules.model.state import State
from affray.rules.syntax.builder import line_of
from affray.rules.text import in_words
from affray.rules.verbs.cast import CAST, usable_things, why_not, why_not_now
from affray.rules.verbs.declare import DECLARE, check_spells_are_declared
from affray.tui.reports.powers import power_summary
from affray.tui.reports.roster import gear_texts, powers_left
from affray.tui.screen.play.controller import Controller
from affray.tui.screen.play.files.exports import shelve_power
from affray.tui.screen.play.flows.blow_odds import BlowOdds
from affray.tui.screen.play.flows.commands import choice_inputs
from affray.tui.screen.play.flows.targets import Group, names_label, target_options
from affray.tui.screen.prompts.editor import Input, common_first, edited, filled, input_for
from affray.tui.screen.prompts.pages import Form
from affray.tui.screen.prompts.question import Option, Question, narrowing

_POWER_FORM = ("kind", "cost", "damage", "heal", "type", "targets", "save", "saved", "effect", "lasts")
_SPELL_FORM = ("cost", "damage", "heal", "effect", "lasts", "save", "targets", "note")


class _NewSpell(NamedTuple):
    name: str


def _for_several(power: Power) -> bool:
    if power.targets:
        return power.targets != "1"
    return not (power.aimed or power.heal or (power.kind == "ability" and not power.save))


def _candidates(state: State, user: Combatant, power: Power) -> tuple[Group, Group]:
    """Return the power's likely targets, the likeliest first, and then everyone else."""
    raises = power.status == "active"
    present = (one for one in state.combatants.values() if not (state.between_fights and is_absent(one)))
    everyone = [one for one in present if raises or one.status not in ("dead", "fled")]
    if power.hostile:
        likely = [one for one in likely_targets(state, user, melee=False) if one.side != user.side]
    else:
        likely = [one for one in everyone if one.true_side == user.side and (not raises or not one.hp)]
        likely.sort(
            key=lambda one: (
                not any(effect.is_ended_by((*power.ends, *power.cancels)) for effect in one.effects),
                one.hp / one.max_hp if power.heal else one is not user,
            )
        )
    if power.for_holder:
        likely = [user, *(one for one in likely if one is not user)]
    likely = [one for one in likely if not why_unaffected(state.rules, one, power)]
    chosen = {one.id for one in likely}
    return likely, [one for one in everyone if one.id not in chosen]


def _ask_targets(view: Controller, user: Combatant, power: Power) -> None:
    state = view.state
    inputs = choice_inputs(CAST)
    odds = BlowOdds(view.host, view.state)
    head = line_of(CAST.verb, user, power.name)
    if power.summons or (power.for_holder and not power.targets):
        view.submit(head)
        return
    check = game_of(state.rules).working_roll(state.rules, user, power)
    if check:
        working = f"works {min(100, total(check.needed))}% · "
    else:
        working = ""

    def line(targets: Group) -> str:
        return line_of(head, targets, args=filled(inputs))

    def hint(option: Option | None) -> str:
        reason = why_not_now(state, user, power)
        if reason:
            return f"{user.name} {reason}."
        return working + odds.summary(line(option.value)) if option else ""

    def accept(targets: Group) -> None:
        odds.abandon()
        view.submit(line(targets), then=view.unmark)

    options = target_options(view, *_candidates(state, user, power), _for_several(power))
    view.ask(Question(f"{user.name}: {power.name} on", accept, narrowing(options), choices=inputs, hint=hint))


def _power_option(game: GameData, power: Power, label: str) -> Option:
    return Option(label, power, power_summary(game, power))


def _about(power: Power | str) -> str:
    if not isinstance(power, Power):
        return ""
    if power.ruling:
        ruling = f"{STAND_IN_MARK} Affray's ruling: {power.ruling}"
    else:
        ruling = ""
    return " ".join(filter(None, [power.about, power.note, ruling]))


def _is_peace(state: State) -> bool:
    return state.between_fights or state.progress() == "won"


def _users(view: Controller) -> list[Combatant]:
    """Return who may use a power: the actor, or the whole party once the fighting is over."""
    if not _is_peace(view.state):
        return [view.actor()]
    chosen = view.chosen()
    able = (one for one in view.state.combatants.values() if one.status == "active" and not is_absent(one))
    return sorted(able, key=lambda one: one is not chosen)


def _usable(state: State, user: Combatant) -> list[tuple[Power, str]]:
    """List their powers and then their things, each with how much of it is left."""
    rules = state.rules
    powers = zip(map(rules.power, uses_left(rules, user)), powers_left(state, user), strict=True)
    gear = gear_of(rules, user)
    carried = zip(gear, gear_texts(state, user, gear), strict=True)
    labels = {thing.name: label for thing, label in reversed(list(carried))}
    return [*powers, *((power, labels[power.name]) for power in usable_things(rules, user))]


def declare_spell(view: Controller) -> None:
    """Ask which spell is declared, offering every caster's and the selected one's first."""
    state = view.state
    chosen = view.chosen()
    check_spells_are_declared(state.rules)
    casters = sorted(
        (one for one in state.combatants.values() if not declared_spell(one)),
        key=lambda one: (one.id != chosen.id, not state.rules.is_players(one.side)),
    )
    options = [
        Option(
            f"{label} ({one.name})",
            line_of(DECLARE.verb, one, power.name),
            power_summary(state.rules.game, power),
            one.id,
        )
        for one in casters
        for power, label in _usable(state, one)
        if power.kind == "spell" and not why_not(state.rules, one, power)
    ]
    if not options:
        raise AffrayError("Nobody has a spell left to declare this round.")
    hint = "A wound or a failed save before it is cast will spoil it."
    view.ask(Question("Declare", view.submit, narrowing(options), hint=hint))


def light_for_the_dark(view: Controller) -> tuple[Combatant, Power] | None:
    """The first light that a member could kindle, if the party is underground without one."""
    state, rules = view.state, view.state.rules
    if not (state.between_fights and view.session.campaign.depth) or light_left(state.combatants.values()):
        return None
    for user in _users(view):
        for power in usable_things(rules, user):
            if power.effect and power.effect.is_a(*LIGHTS) and not why_not(rules, user, power):
                return user, power
    return None


def cast_power(view: Controller) -> None:
    """Ask which power or thing to use, and then on whom."""
    state = view.state
    users = _users(view)
    options = []
    peace, light = _is_peace(state), light_for_the_dark(view)
    for user in users:
        for power, label in _usable(state, user):
            label = f"{label} ({user.name})" if peace else label
            option = Option(label, (user, power), power_summary(state.rules.game, power), user.id)
            spent = uses_left(state.rules, user).get(power.name) == 0
            spent = spent or power_left(state.rules, user) < power.cost
            spent = spent or declared_spell(user) not in ("", power.name)
            spent = spent or bool(user.helpless())
            rank = spent, option.value != light, not is_chosen(user, power), peace and power.hostile
            options.append((rank, option))
    if not options:
        who = "Nobody has any" if peace else f"{users[0].name} has no"
        ways = f"{view.keys['power']} gives a power, and {view.keys['give']} a thing."
        raise AffrayError(f"{who} powers or things to use. {ways}")
    usable_first = [option for _, option in sorted(options, key=lambda one: one[0])]

    def hint(option: Option | None) -> str:
        if not option:
            return ""
        about = _about(option.value[1]).replace(option.detail, "")  # both may be its note
        return f"{option.detail.rstrip('.')}. {about.strip()}".strip()

    label = "Use" if peace else f"{users[0].name} uses"
    view.ask(Question(label, lambda choice: _ask_targets(view, *choice), narrowing(usable_first), hint=hint))


def _as_form_text(value: object) -> object:
    """Write a table in a power's definition as it would be typed in a form."""
    if not isinstance(value, dict):
        return value
    if "name" not in value:
        return ", ".join(f"{top}={figure}" for top, figure in value.items())
    settings = (f"{key.replace('_', ' ')} {in_words(item)}" for key, item in value.items() if key != "name")
    return "; ".join([value["name"], *settings])


def _offer_to_the_library(view: Controller, power: Power) -> None:
    if power.origin == "house" and power not in view.library.powers():
        view.say(f"{view.keys['keep'] or 'The help'} saves {power.name} to your library, for other games.")


def _form_fields(game: GameData) -> list[Field]:
    left_out = ["origin", "ruling"] if game.has_power_points else ["origin", "ruling", "cost"]
    return [field for field in power_fields(game.saves) if field.name not in left_out]


def _casters(view: Controller) -> list[Combatant]:
    """Return whom a new spell is for: the selected who have Power Points, or else their side's first."""
    rules, side = view.state.rules, view.subjects()[0].side
    others = [one for one in view.state.combatants.values() if one.side == side and full_power(rules, one)]
    return [one for one in view.subjects() if full_power(rules, one)] or others[:1]


def _define_spell(view: Controller, name: str) -> None:
    """Ask for a spell in one short form, teach it to the casters, and keep it in the library."""
    casters, values = _casters(view), {"name": name, "targets": 1}
    inputs = {one.name: Input(one, values.get(one.name)) for one in _form_fields(view.state.rules.game)}
    del inputs["kind"]
    named = inputs.pop("name")
    first = [inputs.pop(field) for field in _SPELL_FORM]

    def accept() -> None:
        given = filled([*first, *inputs.values()])
        if "cost" not in given:
            raise AffrayError("cost: give the Power Points that it spends.")
        view.submit(line_of("power", POWER_NAME.read(named.value), args={"kind": "spell", **given}))
        spell = view.state.rules.power(named.value)
        for one in (view.state.combatants[caster.id] for caster in casters):
            if spell.name not in uses_left(view.state.rules, one):
                known = ", ".join([*one.sheet.get("powers", ()), spell.name])
                view.submit(line_of("set", one, args={"powers": known}))
        view.unmark()
        shelve_power(view, spell)

    form = Form(f"A new spell, for {names_label(casters)}", [named, *first], accept, list(inputs.values()))
    form.focus = int(bool(name))
    view.ask(form)


def _define(
    view: Controller, name: str, before: Power | None, then: Callable[[Power], None] | None = None
) -> None:
    values = power_table(before) if before else {"name": name}
    fields = _form_fields(view.state.rules.game)
    named, *inputs = (input_for(field, _as_form_text(values.get(field.name))) for field in fields)
    first, more = common_first(inputs, {*_POWER_FORM, *values})

    def accept() -> None:
        renamed = named.value != named.initial
        view.submit(
            line_of("power", POWER_NAME.read(named.value), args=filled(inputs) if renamed else edited(inputs))
        )
        power = view.state.rules.power(named.value)
        if then:
            then(power)
        elif power.cost and power != before and before in view.library.powers():
            shelve_power(view, power)  # the library has it as it was
        else:
            _offer_to_the_library(view, power)

    form = Form(f"Change {before.name}" if before else "A new power", [named, *first], accept, more)
    form.focus = int(bool(name))
    view.ask(form)


def _ask_uses(view: Controller, power: Power) -> None:
    """Ask how many uses of a power they have when full, and how many are left."""
    rules = view.state.rules
    holders = view.subjects()
    full = traits_of(rules, holders[0].sheet).powers.get(power.name)
    left = uses_left(rules, holders[0]).get(power.name)
    usual = None if power.kind == "ability" or power.cost else 1
    word = "charges" if power.kind == "item" else "uses a day"
    most = Input(
        Field(
            word,
            "number",
            "0 takes it away; none is no limit, for an ability or with a cost",
            usual,
            0,
            limits.USES,
        ),
        full,
    )
    now = Input(
        Field("left now", "number", "leave it empty for all of them", None, 0, limits.USES),
        left if left != full else None,
    )

    def accept() -> None:
        count = most.field.read(most.value) if most.value else None
        if now.value and count != 0:
            uses = {"uses": f"{now.field.read(now.value)} {power.name}"}
        else:
            uses = {}
        if not uses and count != 0 and left != full:
            uses = {"uses": f"{count or 1} {power.name}"}
        for holding, group in groupby(holders, lambda one: one.sheet.get("powers", ())):
            others = [text for text in holding if rules.power(parse_holding(text)[0]).name != power.name]
            if count != 0:
                given = [power.name if count is None else f"{count} {power.name}"]
            else:
                given = []
            view.submit(line_of("set", list(group), args={"powers": ", ".join([*others, *given]), **uses}))
        view.unmark()
        _offer_to_the_library(view, power)

    view.ask(Form(f"{power.name}, for {names_label(holders)}", [most, now], accept))


def manage_powers(view: Controller) -> None:
    """Ask for a power to give, change or define."""
    state = view.state
    library = view.library
    rules = library.with_its_powers(state.rules)
    one, casters = view.subjects()[0], _casters(view)
    held = dict(zip(uses_left(state.rules, one), powers_left(state, one), strict=True))
    names = sorted(
        rules.power_names(), key=lambda name: (name not in held, rules.power(name).origin != "house")
    )
    known = narrowing([_power_option(rules.game, rules.power(name), held.get(name, name)) for name in names])

    def offer(typed: str) -> list[Option]:
        new = [Option(f"New: {typed}" if typed else "A new power", typed, "define it in a form")]
        if casters:
            label = f"New spell: {typed}" if typed else "A new spell"
            new.insert(
                0, Option(label, _NewSpell(typed), f"for {names_label(casters)}, and for your library")
            )
        return [*known(typed), *new] if typed else [*new, *known(typed)]

    def accept(choice: Power | _NewSpell | str) -> None:
        if isinstance(choice, _NewSpell):
            _define_spell(view, choice.name)
            return
        if isinstance(choice, str):
            _define(view, choice, None, partial(_ask_uses, view))
            return
        if choice.name in held:
            uses_label = f"change {one.name}'s uses"
        else:
            uses_label = f"give it to {names_label(view.subjects())}"
        choices = {
            uses_label: lambda: _ask_uses(view, choice),
            "change what it does": lambda: _define(view, choice.name, choice),
        }
        view.choose(choice.name, "", choices)

    def hint(option: Option | None) -> str:
        about = _about(option.value) if option else ""
        return about or "Type to search, or a new name."

    title = f"Powers, for {names_label(view.subjects())}"
    view.ask(Question("Power", accept, offer, hint=hint, page_title=title))
