"""The mistakes in a GM's own game that would show only when that part of it is used."""

from collections.abc import Iterator

from affray.rules.combat.entries import starting_hp
from affray.rules.delve.turns import check_wandering_chance
from affray.rules.errors import AffrayError
from affray.rules.model.powers import summoned_by
from affray.rules.model.rulebook import GameData, Rulebook
from affray.rules.own_games import GAME_FILE
from affray.rules.party.hooks import campaign_rules
from affray.rules.party.treasure import for_a_band, parse_treasure
from affray.rules.rolling.of_the_game import game_table, outdoor_list
from affray.rules.text import in_quotes, keyword, listed, suggestion
from affray.saves.content.encounter import parse_encounter
from affray.saves.content.games.finding import RULE_FILES, SAMPLE_FILES, sample_text
from affray.saves.content.library import Library
from affray.saves.disk.atomic import exists
from affray.saves.disk.paths import files_in
from affray.saves.readers.stat_lines.likeness import Likenesses
from affray.saves.readers.stat_lines.notation import notation_of


def _in_the_bestiary(rules: Rulebook, library: Library) -> Iterator[str]:
    for source in library.sources():
        if source.path.parent != rules.game.folder or source.party:
            continue
        if source.unlisted and source.path.name not in rules.game.own_files:  # it is the base game's
            continue
        try:
            entry = library.resolved(source.entries[0])
            starting_hp(library.stocked(rules, entry), entry)
            for text in filter(None, (entry.get("hoard"), entry.get("carries"))):
                parse_treasure(rules, for_a_band(text, 1))
        except AffrayError as error:
            yield from error.at(f"{source.path}: {in_quotes(source.name)}")
    yield from (problem for problem in library.problems if problem.startswith(str(rules.game.folder)))


def _unknown_monsters(rules: Rulebook, likenesses: Likenesses) -> Iterator[str]:
    folder, named = rules.game.folder, []
    lists = [name for name, table in rules.tables.items() if name.startswith("monsters_") and table.rows]
    for name in (*lists, "outdoor_lists"):
        try:
            if name == "outdoor_lists":
                tables = [outdoor_list(rules, row) for row in rules.tables[name].rows]
            else:
                tables = [game_table(rules, name)]
            groups = (group for table in tables for row in table.rows for group in row.monsters)
            named += [(f"{folder / 'tables.toml'}: table {name}", group.name) for group in groups]
        except AffrayError as error:
            yield from error.at(str(folder / "tables.toml"))
    for power in map(rules.power, rules.power_names()):
        if power.summons:
            named.append((f"{folder / 'powers.toml'}: {in_quotes(power.name)}", summoned_by(power)[1]))
    for place, name in dict.fromkeys(named):
        if not likenesses.like(name):
            advice = suggestion(name, (source.name for source in likenesses.library.sources()))
            advice = advice if advice.startswith("Did") else "Add it to library.toml."
            yield f"{place}: {in_quotes(name)} is not in the bestiary. {advice}"


def _unknown_spell_lists(rules: Rulebook) -> Iterator[str]:
    """A spell on a list that no class has would never be offered."""
    profession = next((field for field in rules.game.fields if field.name == "profession"), None)
    if profession is None:
        return
    game = campaign_rules(rules)
    lists = {game.spell_slots(rules, {"profession": name, "level": 1})[0] for name in profession.choices}
    lists.add(game.shared_spell_list)
    strays: dict[str, list[str]] = {}
    for power in map(rules.power, rules.power_names()):
        for name in (entry.rpartition(" ")[0] for entry in power.levels):
            if name and keyword(name) not in map(keyword, lists):
                strays.setdefault(name, []).append(power.name)
    for name, spells in strays.items():
        yield (
            f"{rules.game.folder / 'powers.toml'}: {listed(spells, 3)}: levels: "
            f"no class has the spell list {in_quotes(name)}. {suggestion(name, sorted(filter(None, lists)))}"
        )


def problems_of(game: GameData) -> list[str]:
    rules, likenesses = Rulebook(game), Likenesses(game)
    problems = [*_in_the_bestiary(rules, likenesses.library), *_unknown_monsters(rules, likenesses)]
    problems += _unknown_spell_lists(rules)
    for path in files_in(game.folder, "*.toml"):
        if path.name not in (*RULE_FILES, *SAMPLE_FILES):
            problems.append(f"{path}: no file of that name is read. {suggestion(path.name, RULE_FILES)}")
    try:
        check_wandering_chance(rules)
    except AffrayError as error:
        problems += error.at(str(game.folder / GAME_FILE))
    try:
        notation_of(game)
    except AffrayError as error:
        problems += error.problems
    for name in ("demo.toml", "party.toml"):
        try:
            if exists(game.folder / name) and not problems:  # or it would repeat the bestiary's
                parse_encounter(game.folder / name, sample_text(game, name).encode(), game)
        except AffrayError as error:
            problems += error.problems
    return list(dict.fromkeys(problems))
