"""Words that people write in the cells of a sheet. One that is not here is asked about."""

import re

from domain.core.model.text import folded
from domain.files.formats.tables import heading


def words(listed: str) -> frozenset[str]:
    return frozenset(map(word_of, listed.split(",")))


def word_of(cell: str) -> str:
    """Without case, accents or punctuation, unless a sign is all that the cell holds."""
    return heading(cell) or folded(cell).replace("\N{VARIATION SELECTOR-16}", "")


EVERYONE = words(
    "all, everyone, everybody, both, all of us, both of us, us, group, the group, whole group, "
    "equal, equally, even, evenly, split, split equally, split evenly, equal split, shared, "
    "joint, todos, todas, ambos, los dos, os dois, todo mundo, a medias, partes iguales, igual, "
    "все, всех, на всех, оба, поровну, пополам, общее, alle, beide, tous, tout le monde, tutti, "
    "iedereen, kaikki, wszyscy, všichni, všetci, mindenki, herkes, усі, всі, "
    "全員, みんな, 全员, "
    "所有人, 大家, 全部, 모두, 전체"
)
OWN = words(
    "personal, private, self, own, myself, payer, not shared, no split, личное, себе, propio"
)
OTHERS = words("everyone else, everybody else, others, the others, the rest, los demás, остальные")
ME = words("me, i, yo, mí, eu, mim, я, меня, мне, ich, moi")
# These may pay for a row, but take no share of one that is for everyone.
COMMON_FUNDS = words(
    "joint account, joint card, shared account, shared card, common fund, common pot, pot, "
    "the kitty, bote, fondo común, cuenta común, cuenta conjunta, caixinha, conta conjunta, "
    "общак, касса, общая касса, общий счёт"
)
NOBODY = words("n/a, none, nobody, no one, tbd, unknown, nadie, ninguém, никто")
SHARE_WORDS = words("half, double, twice, triple, third, quarter, mitad, doble, metade, половина")
# In the title of a row with no date, these suggest a summary.
SUMMARY = re.compile(
    r"\b(owes?|owed|paid|spent|balance|share|each|per person|average|debe|deve|pagó|pagou|saldo"
    r"|долж\w+|баланс)\b",
    re.IGNORECASE,
)
ABOUT_PAYING = re.compile(
    r"\b(owes?|owed|(?:re)?paid|pays?|settled|reimbursed|share|half|debe|deve|pagó|pagou|devolvió"
    r"|devolveu|долж\w+|верну\w+|(?:за|о)?платила?)\b",
    re.IGNORECASE,
)
EXCEPT = re.compile(
    r"(?:^|\s)(?P<word>except(?: for)?|but(?: not)?|without|excluding|excl\.?|minus|not(?: for)?|"
    r"w/o|menos|excepto|salvo|sin|exceto|sem|кроме|без|außer|ohne|sauf|sans|tranne)\s",
    re.IGNORECASE,
)
IN_A_CURRENCY = re.compile(r"\b(?i:in|en|em|в|currency|moneda|moeda|валюта):? ([A-Z]{3})\b")
ONLY = re.compile(r"^(?:only|just|solo|sólo|só|только|nur)\s+|\s+only$", re.IGNORECASE)
YES = words("x, ×, х, ✓, ✔, ✅, ☑, √, ●, •, ○, 〇, +, *, v, y, yes, true, sí, sim, да, ja, oui, ok")
# A cross is a tick by itself, but may be a no beside a tick of another shape.
CROSSES = words("x, ×, х")
NO = words("-, –, —, ☐, n, no, false, n/a, não, нет, nein, non, ❌, ✗, ✘")
SAME = words("\", ”, “, '', 〃, -\"-, ^, ↑, same, ditto, idem, то же, тот же")

EXPENSE_KINDS = words(
    "expense, expenses, normal, bill, cost, spend, spending, purchase, debit, shared, gasto, "
    "despesa, compra, расход, трата, покупка, ausgabe, dépense, spesa"
)
REFUND_KINDS = words(
    "income, refund, refunded, return, cashback, rebate, money back, deposit back, revenue, "
    "ingreso, devolución, receita, estorno, devolução, доход, приход, возврат, einnahme, "
    "erstattung, revenu, entrata, rimborso"
)
# Splitwise's category for a payment, in its languages.
PAYMENT_WORDS = words(
    "payment, zahlung, pago, pagamento, paiement, betaling, betalning, płatność, pembayaran, "
    "платёж, 支払い, การชำระเงิน, reimbursement, repayment, settlement, reembolso, remboursement"
)
PAYMENT_KINDS = PAYMENT_WORDS | words(
    "transfer, money transfer, balance, settle up, settle, payback, pay back, paid back, "
    "transferencia, traspaso, acerto, перевод, возврат долга, überweisung, virement"
)
# These suggest that a row no longer counts, even in a column of notes.
CLOSED_KINDS = words(
    "void, voided, deleted, cancelled, canceled, duplicate, settled, repaid, reimbursed, "
    "paid back, anulado, cancelado, saldado, devuelto, отмена, отменено, вернул, вернула"
)
# These may mean that a row does not count, or counts the other way.
DOUBTFUL_KINDS = CLOSED_KINDS | words(
    "credit, in, out, deposit, loan, debt, iou, pending, planned, unpaid, paid, estimate, "
    "personal, private, own, pendiente, pendente, долг"
)
OTHER_KINDS = REFUND_KINDS | PAYMENT_KINDS | DOUBTFUL_KINDS
# What the title of a repayment says, with or without the names.
REPAYMENT_TITLES = words(
    "payment, repayment, reimbursement, settlement, settle, settle up, settled, settled up, "
    "settling up, payback, pay back, paid back, pays back, repaid, pago, pagamento, acerto, "
    "ajuste de cuentas, возврат долга, вернул, вернула, вернул долг, вернула долг"
)
REPAYMENT_VERBS = PAYMENT_KINDS | words("paid, pays, pay, sent, back, pagó, pagou, перевёл")
PREPOSITIONS = words("to, from, a, para, de")
REFUND_IN_A_TITLE = words("refund, refunded, cashback, devolución, estorno, devolução, возврат")
# What a row may be for, or how it was paid.
CATEGORIES = words(
    "food, drink, drinks, food drink, food and drink, groceries, grocery, restaurant, "
    "restaurants, dining, eating out, meal, meals, breakfast, lunch, dinner, snacks, alcohol, "
    "coffee, bar, transport, transportation, travel, fuel, gas, petrol, parking, toll, tolls, "
    "taxi, car, bus, train, flight, flights, hotel, lodging, accommodation, rent, utilities, "
    "bills, electricity, water, internet, home, house, household, cleaning, shopping, supplies, "
    "entertainment, fun, activity, activities, tickets, sport, equipment, gift, gifts, health, "
    "other, misc, general, fixed, variable, recurring, one off, cash, card, credit card, debit "
    "card, bank, paypal, comida, bebida, bebidas, transporte, alojamiento, alquiler, aluguel, "
    "mercado, otros, outros, efectivo, tarjeta, dinheiro, cartão, еда, продукты, транспорт, "
    "жильё, аренда, прочее, наличные, карта"
)
