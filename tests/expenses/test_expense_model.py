"""From an expense's terms to its entry, and what a change of it costs whom."""

from dataclasses import replace
from datetime import timedelta
from fractions import Fraction

import pytest

from domain.core.model import limits
from domain.core.model.actors import Role
from domain.core.model.ledger import Entry, Kind, Posting, PostingRole
from domain.core.model.periods import Period
from domain.core.model.refusals import AmountIsZero, AmountTooLarge
from domain.expenses.model.expenses import (
    PRIVATE_ORIGIN,
    between,
    by_member,
    check,
    divide,
    entry_for,
    joins_anothers,
    lookalike,
    losses,
    owner_roles,
)
from domain.expenses.model.refusals import DebtNeedsTwo, NegativeDebt, SplitOff, TitleTooLong
from domain.expenses.model.splits import Portion, exact_shares
from tests.support.models import (
    ANA,
    BEN,
    CLEO,
    DEV,
    EUR,
    FRIENDS,
    OLD_BEN,
    TODAY,
    cents,
    expense,
    portions,
    terms,
    yen,
)


def test_an_expense_posts_what_each_paid_and_used_and_how_it_was_rounded():
    stated = terms(101, [Portion(CLEO, 1), ANA], [ANA, BEN])
    postings = (
        Posting(ANA, cents(100), PostingRole.PAID),
        Posting(CLEO, cents(1), PostingRole.PAID),
        Posting(ANA, cents(-50), PostingRole.USED, 500_000_000),
        Posting(BEN, cents(-51), PostingRole.USED, -500_000_000),
    )
    assert entry_for(stated, divide(stated, {BEN: 1})) == Entry(Kind.EXPENSE, TODAY, postings)
    assert stated.accounts == {(ANA, EUR), (BEN, EUR), (CLEO, EUR)}
    assert expense(stated).party_ids == {ANA, BEN, CLEO}


def test_a_debt_is_marked_in_the_ledger_so_that_it_is_no_spending():
    debt = replace(terms(1), split=between(ANA, BEN, debt=True))
    check(debt)
    assert expense(debt).nets == {(ANA, EUR): 1, (BEN, EUR): -1}
    assert entry_for(debt, divide(debt, {})).details == {"debt": True}


def test_an_expense_has_no_trait_that_nobody_stated():
    new = expense(replace(terms(), split=between(ANA, BEN)))
    split = new.terms.split
    assert not any([split.debt, split.everyone, split.sharers[0].by_days_lived])
    assert not any([new.was_added_in_private, new.is_first_typed])
    assert (split.excluded, split.period, new.terms.trip_id, new.version) == ((), None, None, 1)


def test_the_hints_on_its_first_card_do_not_make_it_another_expense():
    stored = expense(terms())
    assert replace(stored, lookalike=stored, is_first_typed=True) == stored


def test_a_stored_origin_still_shows_that_it_came_from_a_private_chat():
    assert "message:private-2:17".startswith(PRIVATE_ORIGIN)


@pytest.mark.parametrize(
    ("stated", "refusal"),
    [
        (terms(0), AmountIsZero),
        (terms(-limits.AMOUNT_MINOR - 1), AmountTooLarge),
        (terms(title="x" * (limits.TITLE_CHARACTERS + 1)), TitleTooLong),
        (terms(1, [ANA], [ANA], debt=True), DebtNeedsTwo),
        (terms(1, [ANA], [BEN, CLEO], debt=True), DebtNeedsTwo),
        (terms(1, [ANA, CLEO], [BEN], debt=True), DebtNeedsTwo),
        (terms(-1, [ANA], [BEN], debt=True), NegativeDebt),
        (terms(0, [ANA], [BEN], debt=True), AmountIsZero),
    ],
)
def test_terms_that_mean_nothing_are_refused(stated, refusal):
    with pytest.raises(refusal):
        check(stated)


def test_an_odd_cent_between_payers_goes_to_the_first_named():
    stated = terms(101, payers=[BEN, ANA])
    check(stated)
    assert divide(stated, {ANA: 1}).paid == {ANA: 50, BEN: 51}


def test_terms_at_the_limits_are_taken():
    stated = terms(limits.AMOUNT_MINOR, title="x" * limits.TITLE_CHARACTERS)
    assert divide(stated, {}).paid == {ANA: limits.AMOUNT_MINOR}


def test_a_refusal_says_that_it_is_the_payers_who_do_not_add_up():
    with pytest.raises(SplitOff) as refused:
        check(terms(900, [Portion(ANA, 500), Portion(BEN, 300)]))
    assert vars(refused.value) == vars(SplitOff(cents(900), cents(100), of_payers=True))


def test_a_void_expense_costs_nobody_anything_and_gives_the_pot_its_money_back():
    spent = terms(from_pot=True)
    assert (expense(spent).from_pot_minor, expense(spent).current_terms) == (900, spent)
    void = expense(spent, void=True)
    assert (void.from_pot_minor, void.current_terms, void.nets) == (0, None, {})
    assert expense(terms()).from_pot_minor == 0


def test_a_share_is_paid_back_to_whoever_paid_most_with_that_of_a_merged_guest():
    dinner = expense(terms(900, [Portion(ANA, 100), CLEO, Portion(DEV, 100)], [ANA, BEN, OLD_BEN]))
    assert dinner.share_owed(BEN, FRIENDS) == (FRIENDS[CLEO], cents(600))
    assert by_member(FRIENDS, [Portion(OLD_BEN, 5)]) == {BEN: Portion(OLD_BEN, 5)}


def test_a_refund_goes_to_the_sharers_in_proportion():
    uneven = expense(terms(900, sharers=[Portion(BEN, 600), CLEO], everyone=True))
    refund = uneven.refund_split(portions([DEV]))
    assert exact_shares(cents(-90), refund.sharers) == {BEN: -60, CLEO: -30}
    assert (refund.payers, refund.everyone) == (portions([DEV]), False)


def test_a_refund_of_an_even_split_stays_even_and_is_no_debt_or_spending_from_the_pot():
    even = expense(terms(100, everyone=True, original=yen(150), debt=True, from_pot=True))
    assert even.refund_split(portions([DEV])) == terms(payers=[DEV], everyone=True).split


@pytest.mark.parametrize(
    ("sharers", "is_equal"),
    [
        ([ANA, Portion(BEN, weight=Fraction(1))], True),
        ([ANA, Portion(BEN, weight=Fraction(2))], False),
        ([ANA, Portion(BEN, extra_minor=5)], False),
        ([ANA, Portion(BEN, 450)], False),
    ],
)
def test_a_split_is_equal_only_with_one_weight_and_no_part_of_ones_own(sharers, is_equal):
    assert terms(sharers=sharers).split.is_equal is is_equal


def test_naming_people_in_another_order_is_no_change():
    assert terms(payers=[ANA, BEN]).is_equivalent_to(terms(900, [BEN, ANA], [CLEO, BEN, ANA]))


@pytest.mark.parametrize(
    ("other", "moves_money"),
    [
        (terms(901), True),
        (terms(payers=[BEN]), True),
        (terms().with_sharers(*portions([ANA, BEN])), True),
        (terms(title="pasta"), False),
        (terms(period=Period(TODAY, TODAY)), False),
        (terms(from_pot=True), False),
    ],
)
def test_any_other_difference_is_a_change(other, moves_money):
    assert not terms().is_equivalent_to(other)
    assert terms().divides_like(other) is not moves_money


def test_whoever_loses_by_a_change_is_told_how_much_unless_they_made_it():
    before = expense(terms(900, sharers=[ANA, OLD_BEN, CLEO]))
    without_cleo = terms(900, sharers=[ANA, BEN])
    assert losses([(before, expense(without_cleo, by=CLEO))], FRIENDS) == [
        (ANA, cents(150)),
        (BEN, cents(150)),
    ]
    assert losses([(before, expense(without_cleo, by=ANA))], FRIENDS) == [(BEN, cents(150))]


def test_changes_that_are_made_together_are_netted_to_the_cent():
    def change(before, after):
        return expense(terms(before, sharers=[BEN])), expense(terms(after, sharers=[BEN]), by=DEV)

    assert losses([change(100, 200), change(200, 100)], FRIENDS) == []
    assert losses([change(100, 200), change(200, 101)], FRIENDS) == [(BEN, cents(1))]


def test_the_author_and_the_payers_own_an_expense_also_as_guests_that_they_were():
    assert owner_roles(BEN, OLD_BEN, [ANA], FRIENDS) == {Role.AUTHOR}
    assert owner_roles(BEN, None, [ANA, OLD_BEN], FRIENDS) == {Role.PAYER}
    assert owner_roles(None, None, [ANA], FRIENDS) == set()


def test_only_a_new_sharer_who_neither_added_nor_paid_it_joins_anothers_expense():
    before = expense(terms(payers=[BEN], sharers=[CLEO]))
    after = expense(terms(payers=[BEN], sharers=[ANA, BEN, CLEO, DEV]))
    assert [m.id for m in FRIENDS if joins_anothers(m.id, before, after, FRIENDS)] == [DEV]
    assert after.terms.split.is_shared_by(DEV)
    assert not before.terms.split.is_shared_by(DEV)


def bens(title, minor=900, **changes):
    return replace(terms(minor, [BEN], title=title), **changes)


@pytest.mark.parametrize(
    ("new", "old", "may_be_one"),
    [
        (terms(), bens("taxi"), False),
        (terms(901), bens("taxi", 901), True),
        (terms(950), bens("taxi", 950), True),
        (terms(), terms(title="taxi"), True),
        (terms(), bens(""), True),
        (terms(), bens("Pizza night"), True),
        (terms(title="red wine"), bens("wine bar"), True),
        (terms(title="the bar"), bens("the bus"), False),
        (terms(title="bar"), bens("wine bar"), True),
        (replace(terms(), category="food"), bens("lunch", category="food"), True),
        (replace(terms(), category="food"), bens("taxi", category="transport"), False),
        (terms(), terms(901), False),
        (terms(), bens("pizza", day=TODAY + timedelta(days=1)), True),
        (terms(), bens("pizza", day=TODAY + timedelta(days=2)), False),
        (terms(), terms(sharers=[BEN], debt=True), False),
    ],
)
def test_a_bill_may_be_entered_twice_if_more_than_a_round_amount_agrees(new, old, may_be_one):
    assert lookalike(new, [expense(old)]) == (expense(old) if may_be_one else None)
