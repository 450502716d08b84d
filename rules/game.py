"""A whole game. Each is a package whose `GAME` is an instance of a subclass."""

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import ClassVar, Generic, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from affray.rules.combat.action import Action, NamedRoll
from affray.rules.combat.readiness import blows_allowed, unable
from affray.rules.combat.scene import FALLING, SPOILED, declared_spell
from affray.rules.combat.traits import TRAIT_FIELDS
from affray.rules.delve.tasks import parse_clauses
from affray.rules.delve.terrain import read_terrain
from affray.rules.errors import AffrayError
from affray.rules.model.combatant import Combatant, Sheet
from affray.rules.model.events import Sum
from affray.rules.model.fields import Field, Origin
from affray.rules.model.rulebook import Rulebook
from affray.rules.model.tables import Row
from affray.rules.party.hooks import CampaignRules
from affray.rules.party.purses import funds_of, wage_of
from affray.rules.rolling.of_the_game import outdoor_list
from affray.rules.text import as_typed, in_quotes
from affray.rules.verbs import COMMON_ACTIONS
from affray.rules.verbs.cast import CAST

GameProfile = TypeVar("GameProfile", covariant=True)


class Column(Struct, frozen=True):
    heading: str
    width: int
    of_the_round: bool = False  # so it is left out between fights


def common_options(
    initiative: str,
    reroll: bool,
    origins: Mapping[str, Origin] = {},
    rest_every: int = 0,
    large_party: int = 0,
    defaults: Mapping[str, object] = {},
) -> tuple[Field, ...]:
    def number(name: str, help: str, default: int, low: int = 0) -> Field:
        return Field(name, "number", help, default, low, origin=origins.get(name, "stand-in"))

    def choice(name: str, help: str, default: str, *choices: str) -> Field:
        return Field(name, "choice", help, default, choices=choices, origin=origins.get(name, "stand-in"))

    options = (
        replace(
            choice("at_zero", "at 0 a combatant is dead, or down until healed", "dead", "dead", "down"),
            label="with no hit points left",
        ),
        choice("initiative", "how the turn order is set", initiative, "side", "individual", "listed"),
        Field(
            "reroll_initiative",
            "flag",
            "roll initiative again between rounds",
            reroll,
            origin=origins.get("reroll_initiative", "stand-in"),
        ),
        number("initiative_die", "the sides of the die for individual initiative", 20, low=2),
        choice(
            "ties",
            "a tie for initiative is broken, or the tied act together",
            "broken",
            "broken",
            "simultaneous",
        ),
        Field(
            "declared_spells",
            "flag",
            "a spell may be declared, and a wound or a failed save then spoils it",
            False,
            origin=origins.get("declared_spells", "stand-in"),
        ),
        number("rounds_per_turn", "how many rounds make a turn of ten minutes", 10, low=1),
        number("check_every", "turns between checks for wandering monsters, or 0 for no checks", 1),
        number("check_die", "the sides of the die for a check", 6, low=2),
        number("check_chance", "how many of its faces, from the highest down, bring monsters", 1),
        number(
            "large_party",
            "a larger party meets twice the game's number of wanderers; 0 for never",
            large_party,
        ),
        number("rest_every", "one turn in so many must be a rest, or 0 for none", rest_every),
        number("outrun_by", "how much faster, in percent, one side must be to decide a pursuit", 100, low=1),
        Field("own_dice", "flag", "ask for the GM's own dice for checks, tables and meetings", False),
        Field("players_side", "name", "the side whose numbers the players may see", "party"),
    )
    return tuple(replace(one, default=defaults.get(one.name, one.default)) for one in options)


class Game(CampaignRules, Generic[GameProfile]):
    """To its data and its hooks it adds its actions, and what the screen shows of a combatant."""

    character_form: tuple[str, ...] = ()  # the fields that a form asks for first
    character_more: tuple[str, ...] = ("player", "xp", "share")  # those that lead the rest, under "more"
    monster_form: tuple[str, ...] = ()
    options_form: tuple[str, ...] = ("at_zero", "initiative", "reroll_initiative", "check_every", "own_dice")
    character_example: ClassVar[str] = "Ana: hp 10"  # of a character in one line

    actions: ClassVar[tuple[Action, ...]]
    columns: ClassVar[tuple[Column, ...]] = ()
    round_rolls: ClassVar[tuple[NamedRoll, ...]] = ()
    power_rolls: ClassVar[tuple[NamedRoll, ...]] = ()  # that its own rules add to a cast
    melee_verbs: ClassVar[tuple[str, ...]] = ("attack",)  # a turn in melee is the first that isn't barred
    rear_verbs: ClassVar[tuple[str, ...]] = ()  # and a turn in a rear rank

    @cached_property
    def verbs(self) -> dict[str, Action]:
        """Its own actions and the common ones."""
        cast = replace(CAST, rolls=(*CAST.rolls, *self.power_rolls))
        return {action.verb: action for action in (*self.actions, *COMMON_ACTIONS, cast)}

    def action_called(self, word: str) -> Action | None:
        word = word.lower()
        return self.verbs.get(word) or next((one for one in self.verbs.values() if word in one.aliases), None)

    def attack_spent(self, rules: Rulebook, combatant: Combatant) -> str | None:
        spent = combatant.tally.get(self.blows_tally, 0) >= blows_allowed(
            combatant, self.usual_blows(rules, combatant)
        )
        return unable(combatant) or ("has no attack left this round" if spent else None)

    def profile(self, rules: Rulebook, sheet: Sheet) -> GameProfile:
        raise NotImplementedError

    def check_purse(self, rules: Rulebook, sheet: Sheet) -> None:
        if sheet.keys() & {"purse", "savings", "wage"}:
            funds_of(rules, sheet)
            wage_of(rules, sheet)

    def exploring_problems(self, rules: Rulebook) -> list[str]:
        readers: dict[str, Callable[[str, Row], object]] = {
            "tasks": lambda _, row: parse_clauses(row[1]),
            "terrain": lambda name, row: read_terrain(name, tuple(row), stand_in=False),
            "outdoor_lists": lambda name, _: outdoor_list(rules, name),
        }
        problems: list[str] = []
        for table, read in readers.items():
            if rules.tables[table].origin != "house":
                continue
            for name, row in rules.tables[table].rows.items():
                try:
                    read(name, row)
                except AffrayError as error:
                    problems += error.at(f"table {table}: row {in_quotes(name)}")
        return problems

    def form_fields(self, rules: Rulebook, character: bool) -> tuple[str, ...]:
        return self.character_form if character else self.monster_form

    def form_values(self, rules: Rulebook, sheet: Sheet) -> Sheet:
        """The sheet as a form shows it."""
        return sheet

    def can_act(self, rules: Rulebook, combatant: Combatant) -> bool:
        return any(not action.barred(rules, combatant) for action in self.verbs.values() if action.barred)

    def cells(self, rules: Rulebook, combatant: Combatant) -> tuple[str, ...]:
        """The roster's text under `columns`."""
        return ()

    def armour_text(self, rules: Rulebook, combatant: Combatant) -> str:
        """As their player would say it."""
        return ""

    def tags(self, rules: Rulebook, combatant: Combatant) -> list[str]:
        """Conditions to show beside the effects."""
        tags = [f"casting {spell}"] if (spell := declared_spell(combatant)) else []
        if SPOILED in combatant.tally:
            tags.append("spell spoiled")
        if FALLING in combatant.tally and not combatant.hp:
            tags.append("falling")
        return tags

    def workings(self, rules: Rulebook, combatant: Combatant) -> list[tuple[str, str | Sum]]:
        """How the combatant's numbers add up."""
        return []

    def stat_line(self, sheet: Sheet) -> list[str]:
        """The figures that a module would print, less hit points and powers."""
        return [
            f"{field.title} {as_typed(sheet[field.name])}"
            for field in self.fields
            if field.name in sheet and field not in TRAIT_FIELDS
        ]


AnyGame = Game[object]


def game_of(rules: Rulebook) -> AnyGame:
    """A rulebook knows its game only as data."""
    assert isinstance(rules.game, Game)
    return rules.game
