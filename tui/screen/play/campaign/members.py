"""The party's members: their levels and their spells."""

from affray.rules.combat.traits import parse_holding, traits_of
from affray.rules.dice.notation import DiceSum, notation
from affray.rules.errors import AffrayError
from affray.rules.model.combatant import Combatant
from affray.rules.model.fields import Field
from affray.rules.model.powers import Power
from affray.rules.party.experience import is_due, next_level_at
from affray.rules.party.hooks import campaign_rules
from affray.rules.syntax.builder import Value, line_of
from affray.tui.screen.play.controller import Controller
from affray.tui.screen.prompts.editor import Input, filled
from affray.tui.screen.prompts.question import Option, Question, narrowing
from affray.tui.screen.prompts.spells import SpellPage


def _spell_list(view: Controller, one: Combatant) -> tuple[list[tuple[int, Power]], tuple[int, ...]]:
    """The spells that they hold or could hold, by level, and their slots."""
    rules = view.library.with_its_powers(view.state.rules)
    profession, slots = campaign_rules(rules).spell_slots(rules, one.sheet)
    held, spells = traits_of(rules, one.sheet).powers, []
    for spell in (power for power in map(rules.power, rules.power_names()) if power.kind == "spell"):
        level = spell.level_for(profession)
        within_reach = level and (not slots or (level <= len(slots) and slots[level - 1]))
        is_for_all = not spell.levels or spell.level_for(campaign_rules(rules).shared_spell_list)
        if spell.name in held or within_reach or is_for_all:
            spells.append((level, spell))
    return sorted(spells, key=lambda pair: (not pair[0], pair[0], pair[1].name)), slots


def _choose_spells(view: Controller, one: Combatant) -> None:
    rules, (spells, slots) = view.state.rules, _spell_list(view, one)
    if not spells:
        raise AffrayError(f"There is no spell for {one.name} to choose. {view.keys['power']} defines one.")
    names = {spell.name for _, spell in spells}
    full = traits_of(rules, one.sheet).powers
    held = {name: count or 1 for name, count in full.items() if name in names}
    paid_for = {spell.name for _, spell in spells if spell.cost and full.get(spell.name) is None}

    def accept(chosen: dict[str, int]) -> None:
        if chosen != held:
            texts = one.sheet.get("powers", ())
            others = [text for text in texts if rules.power(parse_holding(text)[0]).name not in names]
            powers = [name if name in paid_for else f"{count} {name}" for name, count in chosen.items()]
            powers += others
            view.submit(line_of("set", one, args={"powers": ", ".join(powers)}))

    view.ask(SpellPage(f"{one.name}'s spells", rules.game, spells, slots, held, accept, paid_for))


def choose_spells(view: Controller) -> None:
    """Ask for a caster, if there are several, and show their spells to choose from."""
    rules, chosen = view.state.rules, view.chosen()
    members = sorted(view.state.combatants.values(), key=lambda one: one is not chosen)
    casters = [one for one in members if campaign_rules(rules).casts_spells(rules, one.sheet)] or members
    options = [Option(one.name, one, who=one.id) for one in casters]
    if len(options) == 1:
        _choose_spells(view, casters[0])
    else:
        view.ask(Question("Spells for", lambda one: _choose_spells(view, one), narrowing(options)))


def advance(view: Controller) -> None:
    """Ask for the hit die of whoever has a level due, and then for any new spells."""
    rules, chosen = view.state.rules, view.chosen()
    one = next((one for one in (chosen, *view.state.combatants.values()) if is_due(rules, one)), chosen)
    view.selected, game, wanted = one.id, campaign_rules(rules), list[DiceSum]()

    def note_dice(dice: DiceSum) -> int:
        wanted.append(dice)
        return 0

    sheet, _ = game.new_level(rules, one, note_dice)
    pool = wanted[0].pool if wanted else ()
    maximum = Input(Field("hp", "number", "in place of the roll", label=f"new maximum {game.hp_word}"))

    def offer_spells() -> None:
        slots, had = game.spell_slots(rules, sheet)[1], game.spell_slots(rules, one.sheet)[1]
        if game.casts_spells(rules, sheet) and (not slots or slots != had):
            _choose_spells(view, view.state.combatants[one.id])

    def accept(text: str) -> None:
        typed: dict[str, Value] = {"hit_dice" if pool else "hp": text} if text else {}
        view.submit(line_of("advance", one, args=typed | filled([maximum])), [None], then=offer_spells)

    label = f"{one.name} reaches level {game.level(sheet)}"
    is_early = next_level_at(rules, one) is not None and not is_due(rules, one)
    early = "Nobody has a level due. " if is_early else ""
    if pool:
        asked = f"{label}. {one.sheet.get('player', one.name)} rolls {notation(pool)} for hit points"
        hint = f"{early}They have {one.max_hp} now. Type the roll, or Enter alone rolls it for them."
        view.ask(Question(asked, accept, choices=[maximum], hint=hint))
    else:
        hint = f"{early}They have {one.max_hp} now. Enter alone goes by the game's rule, with no die."
        view.ask(Question(f"{label}. New maximum {game.hp_word}", accept, hint=hint))
