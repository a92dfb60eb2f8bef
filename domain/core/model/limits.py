"""Every limit on input. Each is far above real use, and past it comes a refusal."""

AMOUNT_MINOR = 10**15
# Leaves room in a BIGINT for the guard to add limits and holds to a net.
NET_MINOR = 10**18
MEMBERS = 500
EXPENSES = 1_000_000
EXPENSES_PER_MESSAGE = 30
TITLE_CHARACTERS = 200
NAME_CHARACTERS = 64
CATEGORY_CHARACTERS = 32
NOTE_CHARACTERS = 200
SEARCH_CHARACTERS = 100
# As much as a button can copy, and as much as a SEPA transfer carries.
PAY_DETAILS_CHARACTERS = 256
HOLDER_CHARACTERS = 70
WEIGHT = 1000
ARITHMETIC_TERMS = 50
PERIOD_DAYS = 3660
TEAMS = 50
WALLET_MEMBERS = 12
BILL_ITEMS = 60
BILL_EXTRAS = 6
SCHEDULES = 50
# Those that still wait for money, with the pot.
COLLECTIONS = 20
CAUGHT_UP_OCCURRENCES = 120
IMPORT_BYTES = 20 * 1024 * 1024
IMPORT_UNPACKED_BYTES = 200 * 1024 * 1024
IMPORT_ROWS = 100_000
IMPORT_COLUMNS = 2 * MEMBERS
IMPORT_CELLS = 50 * IMPORT_ROWS
IMPORT_SHARES = 20 * IMPORT_ROWS
# Of one expense.
IMPORT_VERSIONS = 1000
RECEIPT_BYTES = 20 * 1024 * 1024
RECEIPT_PIXELS = 64_000_000
RECEIPT_PAGES = 5
# Pictures that wait to be read. A group may send one full album at once.
WAITING_SCANS_PER_GROUP = 10
WAITING_SCANS = 100
RECEIPT_SECONDS = 90
# For the process that reads a file or draws a chart. The bytes are resident memory.
IMPORT_SECONDS = 60
IMPORT_SECONDS_PER_MB = 300
SUBPROCESS_SECONDS = 600
SUBPROCESS_BYTES = 10**9
# The largest file that Telegram lets a bot send.
EXPORT_BYTES = 50 * 1000 * 1000
