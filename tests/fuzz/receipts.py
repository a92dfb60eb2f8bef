"""What must hold for any text that is recognised on a receipt."""

import re
from dataclasses import replace
from datetime import timedelta
from random import Random

from domain.core.model import limits
from domain.core.model.money import ISO_CURRENCIES
from domain.receipts.model.reading import receipt_from
from domain.receipts.model.refusals import NoReceipt, UnreadableScript
from tests.fuzz.driver import in_time, require, without_a_part
from tests.fuzz.receipt_cases import Case, draw
from tests.receipts.printed import TODAY, boxes

__all__ = ["check", "draw", "smaller"]


def check(case):
    text = "\n".join(case.lines)
    receipt = in_time(_read, _boxes(text))
    state = "clean" if case.is_clean else "one misreading" if case.total else "damaged"
    if case.is_clean:
        is_read = receipt and (receipt.total, receipt.gap) == (case.total, 0)
        require(is_read, "a clean receipt is read to the cent", receipt)
        for changed in (text.upper(), text.lower()):
            again = _read(_boxes(changed))
            require(_money(again) == _money(receipt), "case changes nothing", receipt, again)
    _check_another_picture(text, receipt)
    if receipt is None:
        return f"{state}: refused"
    _check_form(receipt)
    _check_printed(receipt, text)
    if receipt.sure and case.total:
        require(receipt.total == case.total, "one misreading makes no wrong total sure", receipt)
    return f"{state}: {'sure' if receipt.sure else 'offered'}"


def smaller(case):
    """A receipt that has lost a line no longer adds up to its known total."""
    return (Case(lines, None) for lines in without_a_part(case.lines))


def _boxes(text, degrees=0):
    """A till's grid puts gaps exactly on the reader's limits, where rounding would decide."""
    return [replace(box, height=box.height * 1.013) for box in boxes(text, degrees)]


def _read(found):
    try:
        return receipt_from([found], TODAY)
    except (NoReceipt, UnreadableScript):
        return None


def _money(receipt):
    if receipt is None:
        return None
    prices = [(item.amount, item.quantity) for item in receipt.items]
    return receipt.total, receipt.sure, receipt.other_totals, prices, receipt.charges


def _check_another_picture(text, receipt):
    """Tilted, with wider spaces, and recognised in another order."""
    random = Random(text)
    found = _boxes(text, degrees=random.uniform(-180, 180))
    found = [replace(box, text=box.text.replace(" ", "  ")) for box in found]
    again = _read(random.sample(found, len(found)))
    require(_money(again) == _money(receipt), "tilt and spacing change nothing", receipt, again)


def _check_form(receipt):
    totals, kinds = [receipt.total, *receipt.other_totals], [c.kind for c in receipt.charges]
    is_payable = all(0 < abs(total) * 1000 <= limits.AMOUNT_MINOR for total in totals)
    for holds, rule in [
        (is_payable, "a total is in range"),
        (len({*totals}) == len(totals) <= 4, "no total is offered twice"),
        (not receipt.sure or totals == [abs(receipt.total)], "a sure total is alone, and positive"),
        (len({*kinds}) == len(kinds), "there is one charge of a kind"),
        (
            all(e.amount > 0 and e.quantity > 0 and e.title for e in receipt.items),
            "an item is whole",
        ),
        (not receipt.items or abs(receipt.gap) < receipt.total, "the items are near the total"),
        (receipt.currency in (None, *ISO_CURRENCIES), "the currency is known"),
        (not receipt.day or receipt.day <= TODAY + timedelta(days=1), "the day has come"),
    ]:
        require(holds, rule, receipt)


def _check_printed(receipt, text):
    """Marks and spaces may be misread, and a zero as an O. The other digits stand on one line."""
    lines = [re.sub(r"\D", "", line) for line in re.sub("[Oo]", "0", text).splitlines()]
    lines = ["".join(str(int(digit)) for digit in line) for line in lines]
    for amount in (receipt.total, *receipt.other_totals, *(each.amount for each in receipt.items)):
        digits = re.sub(r"\D", "", str(amount)).strip("0")
        require(any(digits in line for line in lines), "an amount is printed", amount, receipt)
