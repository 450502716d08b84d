"""`adventure`: what a dungeon key holds, and a party's chances in it."""

from argparse import Namespace
from pathlib import Path

from msgspec.structs import replace

from affray.rules import limits
from affray.rules.delve.memory import moves_for, renumbered
from affray.rules.errors import AffrayError
from affray.rules.forecast.route import ROOM_POLICY, ROUTE_POLICY, route_for
from affray.rules.model.dungeon.places import Room
from affray.rules.model.state import State
from affray.saves.content.games.finding import find_game
from affray.saves.content.house_rules import default_rules
from affray.saves.content.library import Library
from affray.saves.disk.paths import is_campaign, relative_to
from affray.saves.disk.read import read_bytes
from affray.saves.readers.keys.adventure import Adventure, built_in_adventure, read_adventure
from affray.saves.sessions.dungeon import Dungeon
from affray.saves.sessions.reading import fresh_seed, read_campaign
from affray.tui.console.output import say, say_json, show_pages, warn
from affray.tui.console.progress import run_with_progress
from affray.tui.reports import adventure as report
from affray.tui.reports.forecasts import caveat_lines

_FIGHTS = 1_000


def _party(args: Namespace) -> tuple[State, Path]:
    """The party, and the folder that the paths of its keys start from."""
    read_bytes(args.party, limits.SESSION_BYTES)
    if not is_campaign(args.party):
        raise AffrayError(f"--party: {args.party} is not a campaign. Begin one with affray campaign new.")
    saved, warnings = read_campaign(args.party)
    warn(*warnings)
    state, folder = saved.history.state, saved.heading.keys_folder(args.party)
    if args.ruleset and find_game(args.ruleset).id != state.rules.game.id:
        raise AffrayError(f"--ruleset: the party is of {state.rules.game.title}. Leave the ruleset out.")
    if state.campaign and state.campaign.present:
        warn(
            f"{state.campaign.present.title} is not settled yet, so the party is as it went into that fight."
        )
        if state.campaign.present.began:
            state = saved.history.state_at(state.campaign.present.began - 1)
    return state, folder


def _route(found: Adventure, numbers: str) -> list[Room]:
    try:
        rooms = [found.room(number) for number in numbers.replace(",", " ").split()]
        if not rooms:
            raise AffrayError("Give the rooms' numbers, as in 1,2,5.")
    except AffrayError as error:
        raise AffrayError(error.at("--route")) from None
    return rooms


def _as_confirmed(party: State, folder: Path, path: Path, args: Namespace) -> tuple[Adventure, set[str]]:
    """The key with the campaign's corrections, and the numbers of the rooms that are still unsure."""
    assert party.campaign
    dungeon = Dungeon(folder, Library(party.rules.game))
    dungeon.progress = show_pages
    campaign = replace(party.campaign, adventure=relative_to(folder, path))
    if campaign.adventure != party.campaign.adventure:  # its meeting is in a room of another key
        campaign = replace(campaign, meeting=None)
    found = dungeon.read(path, party.rules, args.outline or campaign.outline_of(campaign.adventure))
    campaign = renumbered(campaign, moves_for(campaign, found.rooms))
    state, rooms = replace(party, campaign=campaign), []
    for read in found.rooms:
        room = replace(campaign.corrected(read), monsters=dungeon.still_in(state, read))
        if room.monsters != read.monsters:
            room = replace(room, powers=(*found.powers, *dungeon.library.powers()))
        rooms.append(room)
    powers = tuple(dict.fromkeys((*found.powers, *(power for room in rooms for power in room.powers))))
    unsure = {room.number for room in rooms if not campaign.is_settled(room)}
    return replace(found, rooms=tuple(rooms), powers=powers), unsure


def _forecast(args: Namespace, party: State, found: Adventure, unsure: set[str]) -> int:
    fights = args.fights or _FIGHTS
    seed = fresh_seed() if args.seed is None else args.seed
    walked = [] if args.route is None else _route(found, args.route)
    first_visits = {room.number: stop for stop, room in reversed(list(enumerate(walked)))}
    stops = [room.monsters if first_visits[room.number] == stop else () for stop, room in enumerate(walked)]
    route = route_for(party, stops, found.powers, seed, args.morale, args.policy or ROUTE_POLICY)
    held = [room for room in found.rooms if room.monsters]
    policy = args.policy or ROOM_POLICY
    plans = [route_for(party, [room.monsters], room.powers, seed, args.morale, policy) for room in held]
    results, cancelled = run_with_progress([*plans, route], fights, args.jobs)
    if cancelled:
        warn("Cancelled.")
        return 130
    forecasts = dict.fromkeys((room.number for room in found.rooms), route.at_the_start())
    forecasts |= {room.number: one.forecasts()[0] for room, one in zip(held, results, strict=False)}
    along = results[-1].forecasts()
    caveats = report.route_caveats(plans, results)
    of_each_room = {
        room.number: report.route_caveats([plan], [result])
        for room, plan, result in zip(held, plans, results, strict=False)
    }
    if args.json:
        whole = report.adventure_json(party.rules, found, forecasts)
        whole |= {"fights": fights, "seed": seed, "policy": policy, "not_as_written": caveats}
        for room in whole["rooms"]:
            room["unsure"] = room["number"] in unsure
            room["not_as_written"] = of_each_room.get(room["number"], {})
        if walked:
            whole["route"] = report.route_json(walked, along, unsure) | {"policy": route.policy}
            whole["route"]["left_out"] = ["traps", "wandering monsters"]
        say_json(whole)
    else:
        say(report.adventure_lines(found))
        say(report.chance_chart(found.rooms, forecasts, fights, unsure, of_each_room))
        say(report.route_chart(walked, route, along, unsure) if walked else [])
        say(["", *caveat_lines(caveats)] if caveats else [])
    return 0


def adventure(args: Namespace) -> int:
    """Print what a dungeon key holds and, given a party, its chances there."""
    if not (args.party or args.ruleset):
        raise AffrayError("Give --ruleset, to read the key, or --party, to forecast it too.")
    if not args.party and (
        args.morale or args.policy or (args.route, args.fights, args.seed) != (None, None, None)
    ):
        raise AffrayError("A forecast needs a party. Add --party and a campaign's file.")
    if args.party:
        party, folder = _party(args)
        found, unsure = _as_confirmed(party, folder, args.file or built_in_adventure(party.rules.game), args)
        warn(*found.warnings)
        return _forecast(args, party, found, unsure)
    rules = default_rules(find_game(args.ruleset))
    path = args.file or built_in_adventure(rules.game)
    found = read_adventure(path, rules, Library(rules.game), args.outline, show_pages)
    warn(*found.warnings)
    if args.json:
        say_json(report.adventure_json(rules, found, {}))
    else:
        say(report.adventure_lines(found))
    return 0
