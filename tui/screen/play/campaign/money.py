"""The prompts for the party's treasure, and for buying."""

from affray.rules.errors import AffrayError
from affray.rules.model.money import figure, pooled
from affray.rules.party.hooks import campaign_rules
from affray.rules.party.purses import (
    funds_of,
    money_text,
)
from affray.rules.syntax.builder import Verbatim, line_of
from affray.rules.text import fold
from affray.rules.things.thing import parse_thing, read_gear, things_text
from affray.rules.verbs.campaign import COINS
from affray.rules.verbs.money import ALL, WAGES, priced
from affray.tui.reports.adventure import monsters_text
from affray.tui.reports.roster import treasure_text
from affray.tui.screen.play.controller import Controller
from affray.tui.screen.play.flows.gear import offering_new_finds
from affray.tui.screen.play.flows.targets import names_label
from affray.tui.screen.prompts.question import Option, Question, narrowing


def _of_the_room(view: Controller) -> list[Option]:
    """Taking what the present room holds. In a bare room, the same keys must not split the treasure."""
    session = view.session
    room, campaign = session.dungeon.present_room(view.state), session.followed_campaign
    if room is None:
        return []
    held = campaign.corrected(room)
    if campaign.is_looted(room.number) or not (held.treasure or held.gear):
        return [Option("nothing to take here", "")]
    told = [session.treasure_text(held.treasure)] if held.treasure else []
    told += [f"Gear: {', '.join(held.gear)}."] if held.gear else []
    guards = session.dungeon.still_in(view.state, room)
    told += [f"Still here: {monsters_text(guards)}."] if guards else []
    return [Option(f"take room {room.number}'s", "loot", " ".join(told))]


def _with_all_of_it(view: Controller) -> list[Option]:
    campaign, chosen = view.session.campaign, view.state.combatants.get(view.selected)
    with_purses = [one for one in view.state.party() if "purse" in one.sheet]
    is_owed = any(one.sheet.get("unpaid") for one in view.state.combatants.values())
    offers = [
        (is_owed, "pay the wages owed", line_of("pay", WAGES)),
        (campaign.treasure, "split it all", "split"),
        (campaign.carried, "stash it all", "stash"),
        (campaign.stashed, "fetch the stash", "fetch"),
        (with_purses, "stash every purse", line_of("stash", args={"from": with_purses})),
    ]
    if chosen and "purse" in chosen.sheet:
        offers.append(
            (True, f"pool {chosen.name}'s purse", line_of("pay", ALL, args={"from": chosen, "pool": True}))
        )
    return [Option(label, line) for is_offered, label, line in offers if is_offered]


def _with_a_sum(view: Controller, text: str) -> list[Option]:
    if text[0] in "+-":
        return [Option("gained" if text[0] == "+" else "spent", line_of("treasure", text))]
    options = [
        Option("found", line_of("loot", Verbatim(text))),
        Option("spent", line_of("pay", text)),
        Option("in all", line_of("treasure", text)),
        Option("split", line_of("split", text)),
        Option("stashed", line_of("stash", text)),
    ]
    if view.session.campaign.stashed:
        options.append(Option("fetched", line_of("fetch", text)))
    chosen = view.state.combatants.get(view.selected)
    if chosen:
        options += [
            Option(f"fetched by {chosen.name}", line_of("fetch", text, args={"from": chosen})),
            Option(f"stashed by {chosen.name}", line_of("stash", text, args={"from": chosen})),
            Option(f"pooled by {chosen.name}", line_of("pay", text, args={"from": chosen, "pool": True})),
            Option(f"spent by {chosen.name}", line_of("pay", text, args={"from": chosen})),
            Option(f"paid to {chosen.name}", line_of("pay", text, args={"to": chosen})),
        ]
    return options


def change_treasure(view: Controller) -> None:
    """Offer the room's treasure, or ask for a sum and what became of it."""

    def offer(typed: str) -> list[Option]:
        if typed.strip():
            return _with_a_sum(view, typed.strip())
        return [*_of_the_room(view), *_with_all_of_it(view)]

    def accept(line: str) -> None:
        if line:
            view.submit(line, then=offering_new_finds(view))

    def hint(option: Option | None) -> str:
        typed = question.editor.text.strip()
        if option and option.detail:
            return option.detail
        if not typed:
            return f"{treasure_text(view.state)} Type what was found or spent, {COINS.help}.".strip()
        text = view.session.treasure_text(typed.lstrip("+-"))
        if option and option.label == "found" and campaign_rules(view.state.rules).treasure_is_experience:
            return f"{text} It earns experience."
        return text

    question = Question("Treasure", accept, offer, hint=hint)
    view.ask(question)


def buy(view: Controller) -> None:
    """Offer the game's list, and ask for the price of anything else."""
    buyers = view.subjects()
    rules = view.library.with_its_powers(view.state.rules)

    def cost_of(text: str) -> str:
        try:
            bought = [priced(rules, one) for one in read_gear(text) or [""]]
        except AffrayError:
            return ""
        cost = money_text(rules, pooled(*(cost for _, cost in bought)))
        things = [thing for thing, _ in bought]
        return f"{cost} for {things_text(rules, things)}" if things[1:] or things[0].number > 1 else cost

    names = [*rules.tables["equipment"].rows, *(power.name for power in rules.powers.values() if power.price)]
    search = narrowing([Option(name, name, cost_of(name)) for name in names if cost_of(name)])

    def offer(typed: str) -> list[Option]:
        number, _, name = typed.strip().partition(" ")
        if number.isdecimal() and name and not cost_of(typed):
            texts = (f"{number} {one.label}" for one in search(name))
            found = [Option(text, text, cost_of(text)) for text in texts]
        else:
            found = list(search(typed))
        as_typed = Option(typed, typed, cost_of(typed) or "at a price that you give")
        if not fold(typed) or (found and fold(found[0].label) == fold(typed)):
            return found
        return [as_typed, *found] if cost_of(typed) and not found else [*found, as_typed]

    def accept(text: str) -> None:
        def at(price: str) -> None:
            view.submit(line_of("buy", buyers, text, args={"price": price}), then=view.unmark)

        if cost_of(text):
            view.submit(line_of("buy", buyers, text), then=view.unmark)
        else:
            view.ask(
                Question(
                    f"The price of {parse_thing(text).name}", at, hint="For all of it, such as 12 or 5 sp."
                )
            )

    own = figure(funds_of(rules, buyers[0].sheet).worth)
    hint = f"{buyers[0].name} has {own}, and the party {figure(view.session.campaign.treasure)}. "
    hint += "Pick a thing, or type several, such as sword, 12 torches, rope."
    view.ask(Question(f"Buy for {names_label(buyers)}", accept, offer, hint=hint, page_title="Equipment"))
