"""Scores a file of labelled sentences through the chat: python -m benchmarks.sentences FILE.

Each sentence, and each tap on its draft, gets a new group. The result is read from its export.
"""

import asyncio
import logging
import sys
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

import structlog

from benchmarks.__main__ import new_database
from bot.database.connect import open_embedded
from bot.database.opening import migrate
from tests.support.sentences import AT_ONCE, NAMES, VERDICTS, Outcome, sentences_in
from tests.support.stack import running_stack


async def typed(quits, sentence):
    chat = await quits.group(*NAMES)
    ana = chat.people[0]
    if sentence.meant.startswith("payment"):
        # Nobody owes anything yet, so the guard would ask about any payment.
        await ana.says("/overpay 1000000 all", wait=False)
    await ana.says(f"/language {sentence.language}")
    return chat, await ana.says(f"/add {sentence.text}")


async def recorded(chat, sentence):
    """What the books now hold, or None if nothing."""
    answer, export = chat.last, await chat.export()
    names = {member["id"]: member["name"] for member in export["members"]}
    nets = {(e["currency"], names[e["member"]]): e["amount_minor"] for e in export["balances"]}
    payments = [
        (each["currency"], names[each["payer"]], names[each["recipient"]], each["amount_minor"])
        for each in export["settlements"]
    ]
    if export["expenses"] or payments:
        return Outcome(nets, payments)
    return called_upon(chat, answer, sentence)


def called_upon(chat, answer, sentence):
    """A repayment between two others is right if it is put to those two and not recorded."""
    kind, *parties, minor = [*sentence.meant.split(), "", ""][:4]
    called = {person.name for person in chat.people if person.id in answer.mentions}
    if kind == "payment" and "Ana" not in parties and called == set(parties):
        return Outcome({}, [(sentence.currency, *parties, int(minor))])
    return None


def readings_offered(answer):
    """The labels of a draft's buttons, but for Change and Never mind."""
    buttons = (button for row in answer.message.keyboard for button in row)
    tapped = ((button["text"], button.get("callback_data", "")) for button in buttons)
    return [label for label, data in tapped if data.startswith("answer:") and data[-2:] != "-1"]


async def verdict(quits, sentence):
    chat, answer = await typed(quits, sentence)
    at_once, offered = await recorded(chat, sentence), []
    for label in readings_offered(answer) if not at_once and sentence.meant != "ask" else ():
        chat, draft = await typed(quits, sentence)
        await chat.people[0].taps(draft, label)
        offered += filter(None, [await recorded(chat, sentence)])
        if any(map(sentence.is_met_by, offered)):
            break
    return sentence.verdict(at_once, offered)


async def main(database, path):
    counts = Counter()
    async with running_stack(database) as quits:
        for sentence in sentences_in(path):
            counts[found := await verdict(quits, sentence)] += 1
            if found != AT_ONCE:
                print(f"{found}: {sentence.text}", flush=True)
        print(", ".join(f"{counts[name]} {name}" for name in VERDICTS))


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    structlog.configure(wrapper_class=structlog.make_filtering_bound_logger(logging.WARNING))
    with TemporaryDirectory() as folder, open_embedded(Path(folder) / "data") as server:
        database = new_database(server, "sentences")
        migrate(database)
        asyncio.run(main(database, sys.argv[1]))
