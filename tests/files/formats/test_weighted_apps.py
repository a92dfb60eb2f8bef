"""Spliit, IHateMoney and Cospend, which keep weights rather than shares."""

import json
import random
from collections import Counter
from datetime import date
from fractions import Fraction

import pytest

from domain.files.formats.weighted_rows import round_together
from domain.files.model import refusals
from domain.files.model.history import AdjustmentRow, PaymentRow
from tests.files.formats.files import EUR, fingerprints, nets, read, refusal, skipped

IHATEMONEY = "what,bill_type,amount,currency,date,payer_name,payer_weight,owers"
COSPEND = "what,amount,date,timestamp,payer_name,payer_weight,payer_active,owers,categoryid,deleted"


def spliit(code="EUR", sign="€", **changes):
    expense = {
        "title": "Ferry", "amount": 3000, "paidById": "a", "splitMode": "EVENLY",
        "expenseDate": "2025-11-15T00:00:00.000Z", "isReimbursement": False,
        "paidFor": [{"participantId": "a", "shares": 100}, {"participantId": "b", "shares": 200}],
    }  # fmt: skip
    people = [{"id": "a", "name": "Ana "}, {"id": "b", "name": "Ben"}]
    group = {"currency": sign, "currencyCode": code, "participants": people}
    return json.dumps(group | {"expenses": [expense | changes]})


@pytest.mark.parametrize(
    ("mode", "owed"),
    [("EVENLY", 1500), ("BY_SHARES", 2000), ("BY_PERCENTAGE", 2000), ("BY_AMOUNT", 2000)],
)
def test_spliit_shares_are_ratios_unless_the_split_is_even(mode, owed):
    assert nets(read(spliit(splitMode=mode))) == {"Ana": owed, "Ben": -owed}


@pytest.mark.parametrize(
    ("code", "minor"), [("JPY", 3000), ("HUF", 300000), ("KWD", 30000), ("CLP", 30)]
)
def test_spliit_amounts_follow_its_own_table_of_decimals(code, minor):
    assert read(spliit(code)).rows[0].amount.minor == minor


def test_a_spliit_sign_that_names_several_currencies_is_asked_about():
    question = refusal(refusals.AmbiguousCurrency, spliit(None, "$"))
    assert "CAD" in question.options
    assert nets(read(spliit(None, "$"), **{question.key: "CAD"}), "CAD")["Ana"] == 1500


@pytest.mark.parametrize("moment", ["2025-11-15T00:00:00.000Z", "2025-11-14T19:00:00-05:00"])
def test_a_spliit_date_is_a_calendar_day(moment):
    assert read(spliit(expenseDate=moment)).rows[0].day == date(2025, 11, 15)


def test_a_spliit_reimbursement_is_a_payment():
    (row,) = read(spliit(isReimbursement=True, paidFor=[{"participantId": "b"}])).rows
    assert isinstance(row, PaymentRow)
    assert (row.payer, row.recipient) == (0, 1)


@pytest.mark.parametrize(
    "damage",
    [{"amount": None}, {"amount": float("nan")}, {"amount": 1e300}, {"paidById": "z"},
     {"paidFor": []}, {"paidFor": 3}, {"splitMode": "NEW"}, {"expenseDate": "soon"}],
)  # fmt: skip
def test_a_damaged_spliit_expense_is_named(damage):
    assert refusal(refusals.BadValue, spliit(**damage)).row == 1


@pytest.mark.parametrize(
    ("kind", "text"),
    [
        (refusals.SpliitCsv, '"Date","Description","Cost","Is Reimbursement","Split mode","Ana"'),
        (refusals.SuggestedSettlement, "ower,receiver,amount,currency\nAna,Ben,5.0,XXX"),
        (refusals.SuggestedSettlement, '[{"ower": "Ana", "receiver": "Ben", "amount": 5.0}]'),
    ],
)
def test_an_export_that_is_not_the_history_is_recognised(kind, text):
    assert type(refusal(refusals.FileRefusal, text)) is kind


def test_ihatemoney_csv_and_json_give_the_same_rows():
    bills = [
        {"what": "=tip", "bill_type": "Reimbursement", "amount": 0.1, "currency": "XXX",
         "date": "2024-03-02", "payer_name": "Li, Bo", "payer_weight": 2.0, "owers": ["Ana"]},
        {"what": "Tea", "bill_type": "Expense", "amount": 30.3, "currency": "XXX",
         "date": "2024-03-01", "payer_name": "Ana", "payer_weight": 1.0,
         "owers": ["Li, Bo", "Ana"]},
    ]  # fmt: skip
    as_csv = read(
        IHATEMONEY,
        '\'=tip,Reimbursement,0.1,XXX,2024-03-02,"Li, Bo",2.0,Ana',
        'Tea,Expense,30.3,XXX,2024-03-01,Ana,1.0,"Li, Bo, Ana"',
    )
    as_json = read(json.dumps(bills))
    assert nets(as_csv) == nets(as_json) == {"Ana": 2010, "Li, Bo": -2010}
    assert [row.title for row in as_csv.rows] == ["Tea", "=tip"]
    assert fingerprints(as_csv) == fingerprints(as_json)


def test_the_weight_of_someone_who_never_paid_is_one_until_it_is_given():
    file = (IHATEMONEY, 'Tea,Expense,30,XXX,2024-03-01,Ana,1.0,"Ana, Ben"')
    assumed, given = read(*file), read(*file, weight_1="2")
    assert (nets(assumed)["Ben"], assumed.assumed_weights) == (-1500, (1,))
    assert (nets(given)["Ben"], given.assumed_weights) == (-2000, ())
    assert fingerprints(assumed) == fingerprints(given)


def test_a_curled_apostrophe_makes_no_second_person():
    bill = 'Tea,Expense,30,EUR,2024-03-01,O’Neil,2,"O\'Neil, Ana"'
    assert nets(read(IHATEMONEY, bill)) == {"O’Neil": 1000, "Ana": -1000}


def test_no_currency_is_ever_guessed():
    bill = "Tea,Expense,30,XXX,2024-03-01,Ana,1.0,Ben"
    with pytest.raises(refusals.NoFileCurrency):
        read(IHATEMONEY, bill, currency=None)


def test_a_repayment_to_several_is_not_spending_and_one_to_oneself_is_nothing():
    history = read(
        IHATEMONEY,
        'Back,Reimbursement,30,EUR,2024-03-01,Ana,1,"Ben, Cleo"',
        "Oops,Reimbursement,5,EUR,2024-03-01,Ana,1,Ana",
    )
    assert [type(row) for row in history.rows] == [AdjustmentRow]
    assert nets(history) == {"Ana": 3000, "Ben": -1500, "Cleo": -1500}
    assert skipped(history) == [(3, "zero")]


def test_a_newer_twin_at_the_top_is_the_row_that_a_later_export_adds():
    for_ben, for_cleo = (f"Bus,Expense,2,EUR,2024-03-01,Ana,1,{name}" for name in ("Ben", "Cleo"))
    known = fingerprints(read(IHATEMONEY, for_ben))
    later = read(IHATEMONEY, for_cleo, for_ben)
    assert [row.number for row in later.rows if row.fingerprint not in known] == [2]


def test_cospend_reads_all_its_tables():
    history = read(
        "name,weight,active,color", '"Ana",0,1,"#112233"', '"Ben",2,1,"#445566"', "",
        COSPEND,
        '"12" pizza",30,2024-03-01,1,"Ana",0,1,"Ana,ben",3,0',
        '"Binned",99,2024-03-01,1,"Ana",0,1,"Ben",0,1',
        '"Back",5,2024-03-02,1,"Ben",2,1,"Ana",-11,0', "",
        "categoryname,categoryid,icon,color", '"Food",3,"","#000000"', "",
        "currencyname,exchange_rate", '"CHF",1', '"USD",0.9',
    )  # fmt: skip
    assert nets(history, "CHF") == {"Ana": 1500, "Ben": -1500}
    assert history.rows[0].category == "Food"
    assert isinstance(history.rows[1], PaymentRow)
    assert skipped(history) == [(7, "deleted")]


def test_an_old_cospend_file_carries_its_members_as_bills():
    history = read(
        COSPEND,
        'deleteMeIfYouWant,1,1970-01-01,666,Ben,2,1,"Ben",0,0',
        'Tea,30,2024-03-01,1,Ana,1,1,"Ana,Ben",0,0',
    )
    assert (len(history.rows), nets(history)) == (1, {"Ana": 2000, "Ben": -2000})


@pytest.mark.parametrize("seed", range(20))
def test_rounded_sums_are_the_nearest_to_the_exact_ones_whenever_those_add_up(seed):
    chance = random.Random(seed)
    rows, exact, rounded = [], Counter(), Counter()
    for _ in range(80):
        sharers = chance.sample(range(6), chance.randint(1, 4))
        weights, total = {p: chance.randint(1, 3) for p in sharers}, chance.randint(-500, 9999)
        rows.append({p: Fraction(total * w, sum(weights.values())) for p, w in weights.items()})
    for row, parts in zip(rows, round_together((EUR, row) for row in rows), strict=True):
        assert sum(parts.values()) == sum(row.values())
        assert all(abs(parts[person] - row[person]) < 1 for person in row)
        exact.update(row)
        rounded.update(parts)
    adds_up = sum(map(round, exact.values())) == exact.total()
    worst = max(abs(rounded[person] - exact[person]) for person in exact)
    assert worst <= Fraction(1, 2) if adds_up else worst < 1


@pytest.mark.parametrize("title", ['TV 32"', '12" pizza', 'a "big", late one', '"Moon"'])
def test_an_old_cospend_file_leaves_the_quotes_in_a_title_single(title):
    header = "what,amount,date,timestamp,payer_name,payer_weight,payer_active,owers"
    history = read(header, *(f'"{t}",30,2024-03-01,1,"Ana",1,1,"Ana,Ben"' for t in (title, "Tea")))
    assert [row.title for row in history.rows] == [title, "Tea"]
    assert nets(history) == {"Ana": 3000, "Ben": -3000}


def test_cospend_is_known_with_its_headings_retyped():
    header = "What,Amount,Date,Payer name,Payer weight,Payer active,Owers"
    assert nets(read(header, 'Tea,30,2024-03-01,Ana,1,1,"Ana,Ben"')) == {"Ana": 1500, "Ben": -1500}
