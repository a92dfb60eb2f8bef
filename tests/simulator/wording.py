"""All that the simulator knows of the bot's words, mostly parts of buttons' labels."""

# Reserved: no other button of a message may carry one of these.
I_PAID = "I paid"
CONFIRM = "Confirm"
DISPUTE = "Dispute"
CANCEL = "Cancel"
UNDO = "Undo"
RECEIVED_AFTER_ALL = "Received after all"
NEVER_CAME = "It never came"
SAVE = "Save"
NOT_ME = "Not me"
JOIN_THE_WALLET = "Join the wallet"
RECORD_ANYWAY = "Record anyway"

ONE_MORE = "One more payment"
ASK_AGAIN = "Ask again"
CORRECTION = "A correction"
INCLUDED = "Yes, that is included"
ON_TOP = "No, it is on top"
SAME_PAYMENT = "the same one"
ANOTHER_PAYMENT = "another one"
MAKE_IT_FIT = "Make it"
NEVER_MIND = "Never mind"
PART_ARRIVED = "Only a part"

BRING_BACK = "Bring it back"
AGREE = "Agree"
KEEP_THEM_IN = "Keep them in"
CLOSE_THE_BILL = "Close the bill"
EVERYONE = "Everyone"
SAME_PEOPLE = "the same people"
TRIP_IS_OVER = "all members"
IGNORE_MOVES = "Ignore moving"
LEAVE_THE_WALLET = "Leave the wallet"
NO = "No"
TWO_PEOPLE = "two people"

SNOOZE = "Snooze"
# Parts of messages.
STATEMENT = "📬"
DIGEST = "🔕"
SIGNS = {"EUR": "€", "JPY": "¥"}


def plan_line(payer, recipient, currency):
    return f"{payer}: {I_PAID} {recipient} {SIGNS[currency]}"
