"""The kinds of event that are common to all games, and how they read."""

from affray.rules.model.events import EventKind, Tone, declared_in


def open_to_all(name: str, text: str, tone: Tone = "plain", joins: str = "") -> EventKind:
    return EventKind(name, text, text, tone=tone, joins=joins)


def _befalls(name: str, text: str, tone: Tone, joins: str = "") -> EventKind:
    return EventKind(name, text, text, tone=tone, joins=joins, befalls=True)


def _turning_point(name: str, text: str, tone: Tone) -> EventKind:
    return EventKind(name, text, text, tone=tone, joins=".", turning_point=True, befalls=True)


ROUND = open_to_all("round", "{round} {n[0]}{clock}", "heading")
TURN = open_to_all("turn", "{who} is up.", "quiet")
SIDE_INITIATIVE = EventKind("side_initiative", "Initiative: {w[0]} {n[0]}.", tone="quiet")
SIDE_INITIATIVE_AGAIN = EventKind("side_initiative_again", "A tie, so again: {w[0]} {n[0]}.", tone="quiet")
SIDE_INITIATIVE_MORE = EventKind("side_initiative_more", "{w[0]} {n[0]}.", tone="quiet", joins=",")
INITIATIVE = EventKind("initiative", "Initiative: {who} ({sum[0]}).", tone="quiet")
INITIATIVE_MORE = EventKind("initiative_more", "{who} ({sum[0]}).", tone="quiet", joins=",")
SIMULTANEOUS = EventKind("simultaneous", "A tie: {w[0]} act at the same moment.", tone="quiet")
FALLING = EventKind(
    "falling",
    "{target} will fall after acting at the same moment.",
    "{target} is falling.",
    joins=".",
    befalls=True,
)
DECLARES = EventKind("declares", "{who} begins to cast {w[0]}.", "{who} begins a spell.")
SPOILED = EventKind(
    "spoiled",
    "{target}'s {w[0]} is spoiled.",
    "{target}'s spell is spoiled.",
    tone="notice",
    joins=".",
    befalls=True,
)
ORDER = EventKind("order", "{who} now goes {w[0]} {target}.", tone="quiet")
OPTION = EventKind("option", "House rule, {w[0]}: now {w[1]}.", tone="notice")
NEXT_ROUND = EventKind("next_round", "It applies from the next round.", tone="notice", joins=".")
NOTE = EventKind("note", "Note: {w[0]}", tone="notice")
ROLL = EventKind("roll", "Rolled {sum[0]}.")
# These two are found by the name of their verb.
UNDO = EventKind("undo", "Undone: {w[0]}", tone="notice")
REDO = EventKind("redo", "Redone: {w[0]}", tone="notice")
REROLLED = EventKind("rerolled", "Rerolled by the GM:", tone="notice")
AMENDED = EventKind("amended", "As corrected by the GM:", tone="notice")
STRUCK_OUT = EventKind("struck_out", "Struck out: {w[0]}", tone="quiet")
LEFT_OUT = EventKind("left_out", "No longer happens ({w[1]}): {w[0]}", tone="quiet")
TURN_UNUSED = EventKind(
    "turn_unused", "{who} is in the fight after all, and lets the turn pass.", tone="quiet"
)
CORRECTION = EventKind("correction", "The GM corrected step {n[0]}, which was: {w[0]}", tone="notice")
NOW_DIES = EventKind("now_dies", "{w[0]} now dies.", tone="grave")
NOW_LIVES = EventKind("now_lives", "{w[0]} no longer dies.", tone="good")
NOW_ENDS = EventKind("now_ends", "{w[0]} now ends differently: {w[1]}", tone="notice")
LEFT_OUT_IN_ALL = EventKind("left_out_in_all", "That left out {w[0]}.", tone="quiet")  # only the log has it
NOW_EARNS = EventKind("now_earns", "{w[0]} now earns {n[0]:,} experience {w[1]}.", tone="notice")
FORCED = EventKind("forced", "Forced, although {w[0]}.", tone="notice")
NOT_NEEDED = EventKind("not_needed", "(The {w[0]} roll of {w[1]} was not needed.)", tone="quiet", joins=".")
NEW_CONSTITUTION = EventKind("new_constitution", "That makes {target}'s full hit points {n[0]}.", joins=".")
WARNING = EventKind("warning", "Warning for {who}: {w[0]}", tone="notice")
# After five figures come the ids of each blow's attacker and target, so that a correction deals them alike.
GROUP = EventKind(
    "group", "Group of {n[0]}: {n[1]} of {n[2]} hit, {n[3]} damage, {n[4]} felled.", tone="notice"
)
DAMAGE = EventKind("damage", "{sum[0]}.", tone="hit", joins=".")
DAMAGE_RAISED = EventKind("damage_raised", "{sum[0]}, so {n[0]}.", tone="hit", joins=".")
DAMAGED = EventKind("damaged", "{target} takes {n[0]}.", tone="hit")
HALF_DAMAGE = EventKind("half_damage", "{target} saved, and takes {n[0]} of {n[1]}.", tone="hit")
HALVED = EventKind("halved", "{target} takes half: {n[0]}.", tone="hit", joins=".")
HARM = EventKind(
    "harm",
    "{target} has {n[1]} left.",
    "{target} is hurt.",
    "{target} loses {n[0]} and has {n[1]} left.",
    joins=".",
    befalls=True,
)
LAST_HARM = EventKind("last_harm", "", party="{target} loses {n[0]}.", joins=".", befalls=True)
HEALED = EventKind(
    "healed",
    "{target} heals {n[0]}, to {n[1]} of {n[2]}.",
    "{target} is healed.",
    "{target} heals {n[0]}, to {n[1]} of {n[2]}.",
    "good",
    befalls=True,
)
EFFECT = EventKind("effect", "{target}: {w[1]}.", "{target}: {w[0]}.", tone="notice", joins=".", befalls=True)
EFFECT_ENDS = EventKind(
    "effect_ends", "{target}: {w[0]} ends.", "{target}: {w[0]} ends.", tone="quiet", befalls=True
)
EFFECT_WANES = EventKind("effect_wanes", "{target}: back to {w[0]}.", tone="quiet")
SECRET_EFFECT = EventKind("secret_effect", "{target}: {w[1]}.", tone="notice", joins=".")
SECRET_EFFECT_ENDS = EventKind("secret_effect_ends", "{target}: {w[0]} ends.", tone="quiet")
PASSED_OVER = EventKind("passed_over", "{who} is {w[0]}, and the turn passes.", tone="quiet")
RUNS_OUT = EventKind("runs_out", "Time is up for {target} ({w[0]}).", tone="notice")
LINGERS = EventKind("lingers", "{target} takes {sum[0]} from {w[0]}.", tone="hit")
ESCAPES = EventKind("escapes", "{who} breaks free of {w[0]}: {n[0]}, needing {n[1]} or less.", tone="good")
STAYS_CAUGHT = EventKind(
    "stays_caught", "{who} is still {w[0]}: {n[0]}, needing {n[1]} or less.", tone="quiet"
)
REGENERATES = EventKind(
    "regenerates",
    "{target} regenerates {n[0]}, to {n[1]} of {n[2]}.",
    "{target}'s wounds close.",
    "{target} regenerates {n[0]}, to {n[1]} of {n[2]}.",
    "good",
    befalls=True,
)
HARMLESS = EventKind("harmless", "It does nothing: {w[0]}.", "It does nothing.", tone="notice", joins=".")
BLADE_KILLS = EventKind("blade_kills", "A blade kills one who is {w[0]}.", tone="hit", joins=".")
STRIKES_IMAGE = open_to_all("strikes_image", "{who} strikes at an image of {target}, and it vanishes.")
WARD_BROKEN = EventKind(
    "ward_broken", "{who} is still {w[0]}, but that no longer keeps such foes off.", joins="."
)
RESISTED = EventKind("resisted", "{target} resists {w[0]}: {n[0]} less.", joins=".")
HELPLESS_HIT = EventKind(
    "helpless_hit", "{who} hits {target}, who is {w[0]} (die {n[0]}).", "{who} hits {target}.", tone="hit"
)
# These are found by the name of their status.
ACTIVE = _turning_point("active", "{target} is back in the fight.", "good")
DOWN = _turning_point("down", "{target} is down.", "grave")
DEAD = _turning_point("dead", "{target} dies.", "grave")
FLED = _turning_point("fled", "{target} flees.", "notice")
SURRENDERED = _turning_point("surrendered", "{target} surrenders.", "notice")
CAPTURED = _turning_point("captured", "{target} is captured.", "notice")
JOINS = EventKind(
    "joins", "Joining {w[0]}: {target} ({n[0]} {hp}).", "{target} arrives.", turning_point=True, befalls=True
)
JOINS_MORE = EventKind(
    "joins_more", "{target} ({n[0]}).", "{target} arrives.", joins=",", turning_point=True, befalls=True
)
REVEALED = _turning_point("revealed", "{target} appears.", "notice")
REMOVED = open_to_all("removed", "{target} is removed.", "quiet")
SET = EventKind("set", "{target}: {w[0]}.", tone="quiet")
SET_MORE = EventKind("set_more", "{target} too.", tone="quiet", joins=".")
ONE_SIDE_LEFT = EventKind("one_side_left", "One side is left standing: {w[0]}.", tone="notice")
NOBODY_LEFT = EventKind("nobody_left", "Nobody is left standing.", tone="notice")
# In a saving throw and a morale check, the first sum is the roll and the second what it needed.
SAVE_MADE = EventKind(
    "save_made", "{who} saves against {w[0]}: {sum[0]}, needing {need[1]}.", "{who} saves.", tone="good"
)
SAVE_FAILED = EventKind(
    "save_failed",
    "{who} fails to save against {w[0]}: {sum[0]}, needing {need[1]}.",
    "{who} fails to save.",
)
SAVE_MADE_UNDER = EventKind(
    "save_made_under",
    "{who} saves on {w[0]}: {terms[0]}, needing {sum[1]} or less.",
    "{who} saves on {w[0]}.",
)
SAVE_FAILED_UNDER = EventKind(
    "save_failed_under",
    "{who} fails on {w[0]}: {terms[0]}, needing {sum[1]} or less.",
    "{who} fails on {w[0]}.",
)
MORALE_DUE = EventKind("morale_due", "{w[0]}: {n[0]} of {n[1]} left. A morale check is due.", tone="notice")
MORALE_HOLDS = EventKind("morale_holds", "Morale of {w[0]} holds: {sum[0]}, needing {need[1]}.")
MORALE_BREAKS = EventKind(
    "morale_breaks", "Morale of {w[0]} breaks: {sum[0]}, needing {need[1]}.", tone="notice"
)
MORALE_HOLDS_UNDER = EventKind(
    "morale_holds_under", "Morale of {w[0]} holds: {sum[0]}, needing {sum[1]} or less."
)
MORALE_BREAKS_UNDER = EventKind(
    "morale_breaks_under", "Morale of {w[0]} breaks: {sum[0]}, needing {sum[1]} or less.", tone="notice"
)
SURPRISE = EventKind("surprise", "Surprise: {w[0]} {n[0]}.")
SURPRISE_MORE = EventKind("surprise_more", "{w[0]} {n[0]}.", joins=",")
SURPRISED = EventKind("surprised", "Surprised, with no attack this round: {w[0]}.", tone="notice", joins=".")
SURPRISE_ON = EventKind("surprise_on", "Surprise by {w[0]} is on 1 to {n[0]}.", tone="quiet")
SEEN_COMING = EventKind("seen_coming", "The party's light gives it away.", tone="quiet")
NO_SURPRISE = EventKind("no_surprise", "Nobody is surprised.", joins=".")

CASTS = EventKind("casts", "{who} casts {w[0]}{w[1]}.", "{who} casts {w[0]}.", tone="notice")
USES = EventKind("uses", "{who} uses {w[0]}{w[1]}.", "{who} uses {w[0]}.", tone="notice")
USES_SECRETLY = EventKind("uses_secretly", "{who} uses {w[0]}{w[1]}.", tone="notice")
USES_UNIDENTIFIED = EventKind(
    "uses_unidentified", "{who} uses {w[0]}{w[1]}, known as {w[2]}.", "{who} uses {w[2]}.", tone="notice"
)
RIDER = EventKind("rider", "The blow carries {w[0]}.", tone="notice", joins=".")
POWER_WORKS = EventKind("power_works", "It works: {terms[0]}, needing {sum[1]} or less.", joins=".")
POWER_FAILS = EventKind(
    "power_fails", "It fails: {terms[0]}, needing {sum[1]} or less.", "It fails.", joins="."
)
CHANCE_FAILS = EventKind("chance_fails", "Not this time: {terms[0]}, needing {sum[1]} or less.", joins=".")
POWER_TAKES = EventKind("power_takes", "It can take {sum[0]}{w[0]}.", joins=".")
POWER_ROLLS = EventKind("power_rolls", "{w[0]}: {sum[0]}.", tone="hit", joins=".")
POWER_NOTE = EventKind("power_note", "For you to rule: {w[0]}", tone="notice")
MONSTER_NOTE = EventKind("monster_note", "For you to rule, of {w[0]}: {w[1]}", tone="quiet")
ALWAYS_SAVES = EventKind("always_saves", "{target} always saves against {w[0]}.", "{target} saves.")
POWER_SUGGESTED = EventKind(
    "power_suggested", "The dice suggest {w[0]}: {sum[0]}, needing {w[1]}.", tone="notice"
)
POWER_NOT_SUGGESTED = EventKind(
    "power_not_suggested", "No {w[0]} this time: {sum[0]}, needing {w[1]}.", tone="quiet"
)
POWER_DEFINED = EventKind("power_defined", "The power {w[0]} is defined.", tone="notice")
UNAFFECTED = EventKind("unaffected", "Unaffected, {w[0]}: {target}.", tone="quiet")
UNAFFECTED_MORE = EventKind("unaffected_more", "{target}.", tone="quiet", joins=",")
NO_RESULT = open_to_all("no_result", "Nobody seems affected.", joins=".")  # only the players' story has it
AIM_TRUE = EventKind(
    "aim_true", "It strikes {target}: {sum[0]}, needing {need[1]}.", "It strikes {target}.", tone="hit"
)
AIM_WIDE = EventKind("aim_wide", "It misses {target}: {sum[0]}, needing {need[1]}.", "It misses {target}.")
TAKES = EventKind("takes", "Takes {n[0]}.", tone="hit", joins=".")
DRAINED = EventKind(
    "drained",
    "{target} is drained to {w[0]}, and {n[0]} {hp} at most.",
    "{target} is drained.",
    "{target} is drained to {w[0]}, and {n[0]} {hp} at most.",
    "grave",
    ".",
    befalls=True,
)
DRAINED_DRY = EventKind("drained_dry", "{target} has no level left to drain.", tone="grave", joins=".")
FORGETS = EventKind("forgets", "{w[0]} is beyond {target} now, and is lost.", tone="notice", joins=".")

GAINS = EventKind("gains", "{target} now has {w[0]}.", tone="good")
HANDED = EventKind("handed", "{who} hands {w[0]} to {target}.")
LOSES = EventKind("loses", "{target} no longer has {w[0]}.")
HANDS_A_LIGHT = open_to_all("hands_a_light", "{who} hands the lit {w[0]} to {target}.")
GAINS_MONEY = EventKind("gains_money", "{target} gains {w[0]}.", tone="good")
TAKES_UP = EventKind("takes_up", "{who} takes up {w[0]}.")
PUTS_ON = EventKind("puts_on", "{who} puts on {w[0]}.")
PUTS_AWAY = EventKind("puts_away", "{who} puts away {w[0]}.", tone="quiet")
ONLY_CARRIED = EventKind("only_carried", "{who} only carries {w[0]}{w[1]}.", tone="quiet")
NONE_LEFT = EventKind("none_left", "{who} is out of {w[0]}.", tone="notice")
UNIDENTIFIED = EventKind("unidentified", "The players know {w[0]} only as {w[1]}.", tone="quiet")
IDENTIFIED = EventKind("identified", "{w[0]} is identified.", tone="good")
PUTS_OUT = open_to_all("puts_out", "{who} puts out the {w[0]}.")

# Between fights. The first number of these four, and of TURN_ENDS and the last two, is the day.
WAITED = open_to_all("waited", "Time passes: {w[0]}. It is {w[1]}.", "quiet")
REST_ROLL = EventKind("rest_roll", "{who} rests: {sum[0]}.", tone="quiet")
RESTED = open_to_all("rested", "The party rests {w[0]}. It is day {n[0]:,}.", "notice")
GOES_IN = EventKind("goes_in", "A fight begins: {w[0]}.", tone="notice")
# Its words: title, outcome, outcome for the players, result, and title for the players.
SETTLED = EventKind("settled", "{w[0]}: {w[1]}", "{w[4]}: {w[2]}", tone="notice")
FALLEN_FOES = EventKind("fallen_foes", "Fallen foes: {w[0]}.")  # its second word is for the players
WILL_RISE = EventKind("will_rise", "{w[0]}", tone="grave")
TREASURE_FOUND = open_to_all("treasure_found", "Treasure: {money[0]}.")
TREASURE_SUM = EventKind("treasure_sum", "That is {w[0]}.", tone="quiet", joins=".")
GEAR_FOUND = EventKind("gear_found", "To be shared out: {w[0]}.", tone="notice")
FINDS = EventKind("finds", "", "The party finds {w[0]}.")
# This one is met only in the files of earlier releases.
GEAR_LEFT = EventKind("gear_left", "Left behind, since nobody took it: {w[0]}.", tone="notice")
AWARD_SUM = EventKind("award_sum", "{w[0]}: {w[1]}.", tone="quiet")
NO_AWARD = EventKind(
    "no_award",
    "No experience was given. Affray has no rule for it in {w[0]}, so it is yours to award.",
    tone="notice",
)
AWARD = _befalls("award", "Experience: {w[0]} {n[0]:,}.", "good")
AWARD_MORE = _befalls("award_more", "{w[0]} {n[0]:,}.", "good", ",")
DIED = _befalls("died", "Died: {w[0]}.", "grave")
DIED_MORE = _befalls("died_more", "{w[0]}.", "grave", ",")
TURN_ENDS = EventKind("turn_ends", "The fight took {w[0]}. It is {w[1]}.", tone="quiet")
TREASURE = open_to_all("treasure", "The party's treasure goes from {money[0]} to {money[1]}.")
BUYS = EventKind("buys", "{who} buys {w[0]} for {w[1]}.")
PAYS = open_to_all("pays", "{w[0]} pays {w[1]} to {w[2]}.")
SPENDS = open_to_all("spends", "{w[0]} spends {w[1]}.")
GETS_A_SHARE = open_to_all("gets_a_share", "{who}'s share: {w[0]}.", "good")
WILL_NOT_DIVIDE = open_to_all("will_not_divide", "The party keeps what won't divide: {w[0]}.", "quiet")
STASHED = open_to_all("stashed", "{w[0]} stashes {w[1]}.")
FETCHED = open_to_all("fetched", "{w[0]} fetches {w[1]} from the stash.")
WAGE_PAID = open_to_all("wage_paid", "{who} is paid {w[0]} for {w[1]}.", "quiet")
WAGE_OWED = open_to_all("wage_owed", "{who} is owed wages for {w[0]}.", "notice")
EATS = open_to_all("eats", "{who} eats {w[0]}, and has {n[0]:,} left.", "quiet")
ALL_EAT = open_to_all("all_eat", "Those with food eat {w[0]} each, and have at least {n[0]:,} left.", "quiet")
OUT_OF_FOOD = open_to_all("out_of_food", "{who} is out of rations{w[0]}.", "notice")
SLOWED = EventKind(
    "slowed_by_load", "The load slows the party to {n[0]} feet a turn ({w[0]}).", tone="notice"
)
OVERLOADED = EventKind(
    "overloaded", "The party is slowed to a halt: the load is too much for {w[0]}.", tone="grave"
)
QUICKER = EventKind("quicker", "The party can now move {n[0]} feet a turn.", tone="quiet")
NEW_LEVEL = open_to_all("new_level", "{target} reaches level {n[0]}: {n[1]} to {n[2]} {hp}.", "good")
LEVEL_ROLL = EventKind("level_roll", "rolling {sum[0]}.", tone="good", joins=",")
# The delve. The players are told of none of the dungeon's rolls.
DEPTH = EventKind("depth", "The party is {w[0]}.", tone="notice")
CHECKS = EventKind("checks", "Wandering monsters, on {w[0]}: {w[1]}.", tone="quiet", joins=".")
NO_TABLE = EventKind("no_table", "Something comes, but level {n[0]} has no table of wanderers.", tone="grave")
REST_DUE = EventKind("rest_due", "A turn of rest is due.", tone="quiet", joins=".")
MORE_REST_DUE = EventKind("more_rest_due", "Another turn of rest is due.", tone="quiet", joins=".")
LIGHT_LOW = open_to_all("light_low", "The last light has {w[0]} left.", "grave")
DARK = open_to_all("dark", "The last light is out.", "grave")
TABLE_ROLL = EventKind("table_roll", "{w[0]}, {sum[0]}: {w[1]}")
TABLE_FILLED = EventKind("table_filled", "That makes: {w[0]}")
NUMBER_MET = EventKind("number_met", "Number of {w[0]}: {sum[0]}{w[1]}.", tone="quiet")
DISTANCE = EventKind("distance", "Distance: {sum[0]}, in tens of feet.", tone="quiet")
MEETING = EventKind("meeting", "A meeting: {w[0]}.", tone="grave")
REACTION = EventKind("reaction", "Reaction: {sum[0]}, {w[0]}.", tone="notice")
TALK_TAKES_A_TURN = open_to_all("talk_takes_a_turn", "That takes a turn.", joins=".")
TALKED_PAST = EventKind(
    "talked_past", "The party talks its way past {w[0]}.", "The party talks its way past."
)
AVOIDED = EventKind("avoided", "The party avoids {w[0]}.")
PURSUIT = EventKind(
    "pursuit", "Pursuit ({w[0]}): {sum[0]}, where up to {n[0]} follows. They {w[1]}.", tone="notice"
)
PURSUED = EventKind("pursued", "They may give chase: {w[0]}.", tone="notice")
ADVENTURE = EventKind("adventure", "The adventure is now {w[0]}.", tone="notice")
ENTERS = EventKind("enters", "The party enters {w[0]}.", "The party enters a room.", tone="notice")
OUTLINE = EventKind("outline", "{w[0]}", tone="quiet", joins=".")
GUESSED = EventKind("guessed", "Guesses, until you confirm, fight or loot. {w[0]}", tone="notice")
ROOM_HOLDS = EventKind("room_holds", "Room {w[0]} holds {w[1]}.")
ROOM_LEVEL = EventKind("room_level", "Room {w[0]} is on level {w[1]}.")
ROOM_MARKED = EventKind("room_marked", "Room {w[0]} is now {w[1]}.")
# Exploring. The players are told of no secret roll, and never that they are lost.
MARCHING = EventKind("marching", "Marching order: {w[0]}.", "The party takes up its marching order.")
_ROLLED = "{n[0]} on a d{n[1]}, needing {need[0]} or less."
SUCCEEDS = EventKind(
    "succeeds",
    "{who} tries {w[0]}, and succeeds: " + _ROLLED,
    "{who} tries {w[0]}, and succeeds.",
    tone="good",
)
FAILS = EventKind("fails", "{who} tries {w[0]}, and fails: " + _ROLLED, "{who} tries {w[0]}, and fails.")
# The players get the same words, tone and kind of event from a secret roll, however it comes out.
TRIES = EventKind("tries", "", "{who} tries {w[0]}.")
SUCCEEDS_SECRETLY = EventKind(
    "succeeds_secretly", "{who} tries {w[0]}, and succeeds (secret): " + _ROLLED, tone="good"
)
FAILS_SECRETLY = EventKind("fails_secretly", "{who} tries {w[0]}, and fails (secret): " + _ROLLED)
TRAP_ROLLS = EventKind("trap_rolls", "A trap, on {w[0]}: {w[1]}.", tone="quiet")
TRAP_PASSED = EventKind("trap_passed", "It catches nobody.", joins=".")
TRAP_SPRINGS = open_to_all("trap_springs", "A trap springs on {target}.", "grave")
REST_TAKEN = EventKind("rest_taken", "It serves as the party's rest.", tone="quiet", joins=".")
STOPPED = EventKind("stopped", "The party is stopped on its way to {w[0]}.", tone="notice")
NIGHT = EventKind("night", "A night has passed, and daily uses are back.", tone="good")
POWER_RETURNS = EventKind(
    "power_returns", "{who} regains Power Points, and has {n[0]:,} of {n[1]:,}.", tone="good"
)
CHECK_RULES = EventKind("check_rules", "This adventure's checks for wanderers: {w[0]}.", tone="notice")
CHECKS_GUESSED = EventKind(
    "checks_guessed", "A guess at its checks for wanderers, used until you change it: {w[0]}.", tone="notice"
)
OUTDOORS = open_to_all("outdoors", "The party is outdoors ({w[0]}).")
TRAVELLED = open_to_all(
    "travelled", "The party travels {w[0]} ({w[1]}): {w[2]}. It is day {n[0]:,}.", "notice"
)
DAILY_CHECKS = EventKind("daily_checks", "Checks for a meeting, on {w[0]}: {w[1]}.", tone="quiet")
WAY_CHECKS = EventKind("way_checks", "For losing the way, on {w[0]}: {w[1]}.", tone="quiet", joins=".")
ASTRAY = EventKind("astray", "The party is lost on {w[0]}, and goes {w[1]} astray.", tone="grave")
DAYS_TO_GO = EventKind("days_to_go", "The journey stops, with {w[0]} to go.", tone="notice")
NO_OUTDOOR_TABLE = EventKind(
    "no_outdoor_table",
    "Something comes, but this terrain has no table. Give your key or library one called {w[0]}.",
    tone="grave",
)
DISTANCE_OUTDOORS = EventKind("distance_outdoors", "Distance: {sum[0]}, in tens of yards.", tone="quiet")
OUTRUN = EventKind(
    "outrun", "The party outruns them, at {n[0]} feet a turn to their {n[1]}. They give up.", tone="notice"
)
OVERTAKEN = EventKind(
    "overtaken", "They will catch the party, at {n[1]} feet a turn to its {n[0]}.", tone="grave", joins="."
)
# Of a step that holds only its result, and no command.
CHRONICLED = open_to_all("chronicled", "{w[0]}")
UNRECORDED = EventKind("unrecorded", "From an older Affray: {w[0]}.", tone="quiet")
LOST = EventKind("lost", "This step was lost when the file was damaged.", tone="quiet")

KINDS = declared_in(globals())
