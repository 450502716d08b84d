"""`check`, `import` and `tables`."""

import sys
from argparse import Namespace
from pathlib import Path

from affray.rules import limits
from affray.rules.combat.entries import most_of
from affray.rules.errors import AffrayError
from affray.rules.history.audit import differences
from affray.rules.model.rulebook import Rulebook
from affray.rules.text import in_quotes, plural
from affray.saves.content import house_rules
from affray.saves.content.encounter import load_encounter
from affray.saves.content.games.finding import find_game
from affray.saves.disk import folders
from affray.saves.disk.paths import is_campaign
from affray.saves.journal.backups import advising_if_lost
from affray.saves.journal.header import is_session
from affray.saves.journal.saved import Saved
from affray.saves.sessions.reading import read_campaign, read_saved, stale_warning
from affray.tui.console.output import deliver, say, say_json, warn
from affray.tui.reports.roster import standing
from affray.tui.reports.rules import rules_lines


def _audit(saved: Saved, about: str = "") -> int:
    found = list(differences(saved.history))
    say(found)
    path = saved.path
    steps = plural(len(saved.history), "step")
    if found:
        warn(f"{path}: {len(found):,} of {steps} would now come out differently. It stays as recorded.")
    elif not saved.damage:
        say([f"{path}: OK. {about}The rules give the same result for its {steps}."])
    return int(bool(found or saved.damage))


def _check_campaign(path: Path) -> int:
    saved, warnings = read_campaign(path)
    warn(*(f"Warning: {warning}" for warning in warnings))
    state = saved.history.state
    return _audit(saved, f"A campaign of {len(state.party())}. {standing(state)}. ")


def check(args: Namespace) -> int:
    """Report any problems in an encounter, a session or a campaign."""
    if is_campaign(args.file):
        return _check_campaign(args.file)
    if is_session(args.file):
        saved = read_saved(args.file)
        warn(*filter(None, [saved.damage, stale_warning(args.file, saved.heading)]))
        return _audit(saved)
    with advising_if_lost(args.file):
        encounter = load_encounter(args.file)
    warn(*(f"Warning: {warning}" for warning in encounter.warnings))
    count = sum(map(most_of, encounter.entries))
    if any(isinstance(entry.get("count"), str) for entry in encounter.entries):
        up_to = "up to "
    else:
        up_to = ""
    house = [name for name, table in encounter.rules.tables.items() if table.origin == "house" and table.rows]
    tables = f", with house tables {', '.join(house)}" if house else ""
    say([f"{args.file}: OK. {encounter.rules.game.title}, {up_to}{plural(count, 'combatant')}{tables}."])
    return 0


def _piped_in() -> bytes:
    if sys.stdin is None:
        raise AffrayError("Standard input is closed. Name a file instead.")
    if sys.stdin.isatty():
        data = sys.stdin.read().encode()
    else:
        data = sys.stdin.buffer.read(limits.INPUT_BYTES + 1)
    if len(data) > limits.INPUT_BYTES:
        raise AffrayError(f"The input is over the limit of {limits.INPUT_BYTES // 2**20} MiB.")
    return data


def import_roster(args: Namespace) -> None:
    """Turn a list or stat lines into an encounter or a library file."""
    from affray.saves.readers.importer import read_data, read_import
    from affray.saves.readers.stat_lines.imported import BadRows, Choices
    from affray.tui.reports.imported import import_json

    game = find_game(args.ruleset)
    rules = house_rules.default_rules(game)
    odd = [text for text in args.column if "=" not in text]
    if odd:
        raise AffrayError(f'--column: {in_quotes(odd[0])} names no field. Write it like "Dmg short=damage".')
    columns = dict(text.rpartition("=")[::2] for text in args.column)
    hit_dice = {"": args.hit_dice} if args.hit_dice else {}
    choices = Choices(args.sheet or "", columns, hit_dice, args.skip_bad, args.as_printed)
    try:
        piped = str(args.file) == "-"
        if piped:
            roster = read_data(_piped_in(), rules, "Pasted", choices)
        else:
            roster = read_import(args.file, rules, choices)
    except BadRows as error:
        if error.good:
            way_out = [f"--skip-bad takes the {error.good:,} that can be read."]
        else:
            way_out = []
        warn(*error.problems)
        raise AffrayError(way_out) from None
    if args.json:
        return say_json(import_json(game, roster))
    warn(*roster.notes)
    deliver(roster.as_encounter(game), roster.library_file() if args.library else args.output, args.force)


def tables(args: Namespace) -> None:
    """Print a game's options and tables, or export them as house rules."""
    game = find_game(args.ruleset)
    starting_over = args.default and args.force  # the way out of a default file that can't be read
    if starting_over:
        rules = Rulebook(game)
    else:
        rules = house_rules.default_rules(game)
    if args.default:
        deliver(house_rules.export_text(rules), folders.default_house_rules(game.id), args.force)
    elif args.export:
        deliver(house_rules.export_text(rules), None if args.export == "-" else Path(args.export), args.force)
    else:
        say([game.title, "", *(text for text, _ in rules_lines(rules))])
