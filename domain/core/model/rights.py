"""Who may change what. Every writing use case names one of these rights."""

from domain.core.model.actors import Right, Role

MEMBER, ADMIN, SYSTEM = Role.MEMBER, Role.ADMIN, Role.SYSTEM
SELF, AUTHOR, PAYER, RECIPIENT = Role.SELF, Role.AUTHOR, Role.PAYER, Role.RECIPIENT
SHARER, PARTICIPANT = Role.SHARER, Role.PARTICIPANT

# Any feature
KEEP_RECORDS = Right(MEMBER, SYSTEM)  # Names, caches and previews. No money and no setting moves.
ACT_WHEN_DUE = Right(SYSTEM)

# People
SET_UP_GROUP = Right(MEMBER)  # Members, guests, teams, trips, absences and first settings.
MARK_AS_LEFT = Right(MEMBER, SYSTEM)
COME_BACK = Right(SELF)  # After leaving. Anyone may bring back a guest.
CHANGE_SETTING = Right(ADMIN)  # Once it has been chosen.
SET_PREFERENCE = Right(SELF)
SET_OVERPAY_LIMIT = Right(SELF, ADMIN)

# Expenses
ADD_EXPENSE = Right(MEMBER, SYSTEM)
TAKE_PART = Right(MEMBER)  # Opening a bill, adding a receipt, opting in or out of a share.
CHANGE_EXPENSE = Right(AUTHOR, PAYER, ADMIN)  # Also editing, closing or discarding a bill.
UNDO_OWN_CHANGE = Right(AUTHOR)  # Of the change, or of the schedule that added the expense.
ASSIGN_BILL_ITEM = Right(AUTHOR, PAYER)
ANSWER_OBJECTION = Right(PAYER)  # Or whoever stands in for a guest who paid.
ADD_NEWCOMER = Right(SELF, AUTHOR)  # To the expenses from before they joined.

# Payments. A guest's stand-in holds the guest's role. Only its user changes a user's pay details.
ACT_AS_PAYER = Right(PAYER)  # Say that it is paid, and undo it once it has settled.
ACT_AS_RECIPIENT = Right(RECIPIENT)  # Ask for it, and say whether it arrived.
ACT_AS_PARTY = Right(PAYER, RECIPIENT)  # The settlement machine says which one takes each step.
NUDGE = Right(SELF)  # About what one is waiting for.
SEE_PLAN = Right(MEMBER)  # A plan that is shown is saved.
FORGIVE = Right(MEMBER)  # What is owed to oneself.
UNDO_WRITE_OFF = Right(PAYER, RECIPIENT)
INVITE_TO_WALLET = Right(MEMBER)  # To one's own.
ANSWER_WALLET = Right(SELF, PARTICIPANT)  # Those who are named, and an outsider for a guest.
LEAVE_WALLET = Right(SELF)  # Also taking a guest out of one's own.

# Collections and the pot. Anyone may start one, and add or drop a line of their own.
CHANGE_COLLECTION = Right(AUTHOR, ADMIN)  # The author is any adult of the organiser's wallet.

# Schedules
ADD_SCHEDULE = Right(MEMBER)
CHANGE_SCHEDULE = Right(AUTHOR, PAYER, SHARER, ADMIN)
JOIN_SCHEDULE = Right(SELF, AUTHOR, PAYER, SHARER, ADMIN)  # Adding someone, or replacing a leaver.

# Conversions
CONVERT = Right(ADMIN)

# Files
EXPORT = Right(MEMBER, SYSTEM)
IMPORT = Right(ADMIN, SYSTEM)  # Also changing a preview, and undoing an import.

# Merges
PROPOSE_MERGE = Right(MEMBER)
ANSWER_MERGE = Right(SELF, PARTICIPANT)  # The member whom the guest may be, and a witness.
JOIN_BOOKS = Right(SYSTEM)  # Of a chat's two ids.

# Erasure
REQUEST_ERASURE = Right(ADMIN)
STOP_ERASURE = Right(AUTHOR, PARTICIPANT, ADMIN)  # A leaver takes part until they are quits.
ERASE = Right(SYSTEM)
FORGET = Right(SELF)

# What is done under these concerns no other member, so the group need not hear of it.
UNANNOUNCED = frozenset({KEEP_RECORDS, SEE_PLAN, EXPORT, SET_PREFERENCE})
