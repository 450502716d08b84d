"""Bounds on input, all well above real use. docs/dev/file-format.md lists them."""

COMBATANTS = 5_000
HIT_POINTS = POWER_POINTS = 100_000
DICE = 1_000
DIE_SIDES = 1_000
DICE_TERMS = 20
MODIFIER = 1_000
MULTIPLIER = 100_000
EFFECTS = 100
POWERS = 1_000  # defined in one file or fight
LIST_LENGTH = 100  # powers held, tags, immunities, and blows in a routine
CLASSES = 100  # and kinds of saving throw, in one game
RIDERS = 4  # on one blow
USES = 10_000
THINGS = 1_000_000  # of one kind
PILES = 1_000  # kinds of coin and valuable in one purse
DURATION = 100_000  # of any one unit of time
ROUNDS = 10**9  # that an effect has left
CHECKS = 1_000  # turns in one wait, while wandering monsters are checked for
JOURNEY = 1_000  # days
DEPTH = 100
ROLLED_ROUNDS = 1_000  # in one wait, for an effect that acts every round
EXPERIENCE = TREASURE = 10**9
DAYS = 100_000
CHRONICLE = 5_000
STEPS = 200_000
NAME_LENGTH = 100
TEXT_LENGTH = 10_000
TREASURE_LENGTH = 1_000
COMMAND_LENGTH = 200_000
TABLE_ROWS = 1_000
TABLE_DEPTH = 16  # tables that lead one to another
TABLE_ROLLS = 2_000  # in one step
FROM_CHAIN = 16
PROBLEMS = 200
INPUT_BYTES = 4 * 2**20
KEY_BYTES = 2 * 2**20  # of an adventure
DOCUMENT_BYTES = 64 * 2**20  # of a key in Word, HTML or PDF, with its pictures
HTML_BYTES = 8 * 2**20  # without its pictures
PDF_PAGES = 2_000
FOLDER_FILES = 20_000  # in a key's folder, and embeds in one key
KEY_LINES = 100_000
ROOMS = 5_000
ROOM_LENGTH = 50_000
UNPACKED_BYTES = 32 * 2**20  # of a workbook, a Word file or a PDF
WORKBOOK_PARTS = COLUMNS = 1_000
SHEET_ROWS = 20_000
SESSION_BYTES = 128 * 2**20
