"""The examples of docs/expenses.md, typed into a chat."""

import re
from pathlib import Path

MANUAL = (Path(__file__).parents[2] / "docs" / "expenses.md").read_text(encoding="utf-8")


def rows_of(command):
    rows = re.findall(rf"^\| `({command} .*?)` \| (.*) \|$", MANUAL, re.MULTILINE)
    assert rows
    return rows


def in_minor_units(parts):
    return re.sub(r"-?\d+\.\d\d", lambda amount: str(int(amount[0].replace(".", ""))), parts)


async def assert_each_comes_to_its_row(person, books, command):
    for typed, stated in rows_of(command):
        await person.says(typed)
        parts = (await books.latest()).partition(": ")[2]
        assert parts == in_minor_units(stated.replace("|", ">")), typed


async def test_adding_and_finding_go_as_the_manual_says(ana, books):
    await assert_each_comes_to_its_row(ana, books, "/add")
    for typed, titles in rows_of("/history"):
        found = re.findall(r"^#\d+ (.*?):", (await ana.says(typed)).text, re.MULTILINE)
        assert ", ".join(found) == titles, typed


async def test_corrections_and_the_bill_go_as_the_manual_says(ana, books):
    await ana.says(re.search(r"These follow `(/add .*?)`", MANUAL)[1])
    await assert_each_comes_to_its_row(ana, books, "/edit")

    bill, shares = re.search(r"```\n(/bill.*?)\n```.*?comes to: (.*?)\.\n", MANUAL, re.S).groups()
    await ana.taps(await ana.says(bill), "Close the bill")
    assert (await books.latest()).partition(" > ")[2] == in_minor_units(shares)
