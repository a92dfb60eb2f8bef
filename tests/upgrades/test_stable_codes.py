"""What is stored names no Python class, so a rename or a move breaks no replay."""

import re
from dataclasses import dataclass
from datetime import date
from fractions import Fraction
from importlib import import_module
from pkgutil import walk_packages

import pytest

import domain
from bot.language.text.ambiguities import Ambiguous
from domain.core.model.money import ISO_CURRENCIES, Money
from domain.core.model.refusals import CODES, Refusal
from domain.core.service.idempotency import digest_of
from domain.expenses.model.expenses import Split, Terms
from domain.expenses.model.splits import Portion


def raisable(base):
    """The classes below `base`, leaving out those that only group others."""
    for module in walk_packages(domain.__path__, "domain."):
        import_module(module.name)

    def leaves(kind):
        below = kind.__subclasses__()
        return {leaf for subclass in below for leaf in leaves(subclass)} if below else {kind}

    return leaves(base)


def test_each_refusal_of_the_domain_has_a_code_of_its_own():
    ours = {kind for kind in raisable(Refusal) if kind.__module__.startswith("domain.")}
    assert ours - CODES.keys() == set(), 'declare one: class Late(Base, code="topic.late")'
    assert len(set(CODES.values())) == len(CODES)


def test_each_question_of_the_parsers_has_a_code_of_its_own():
    codes = {kind: vars(kind).get("code", "") for kind in raisable(Ambiguous)}
    missing = [kind for kind, code in codes.items() if not re.fullmatch("[a-z_]+", code)]
    assert missing == [], 'declare one: class IsTip(Ambiguous, code="is_tip")'
    assert len(set(codes.values())) == len(codes)


def test_a_digest_outlives_new_names_and_new_optional_fields():
    @dataclass
    class Before:
        payer_id: int
        note: str = ""

    @dataclass
    class After:
        sender: int
        remark: str = ""
        is_urgent: bool = False

    assert digest_of(Before(1)) == digest_of(After(1))
    assert digest_of(Before(1, "rent")) == digest_of(After(1, "rent"))
    assert len({digest_of(each) for each in (After(1), After(2), After(1, "", True))}) == 3


def test_the_digest_of_an_expense_never_changes():
    """If this fails, a field has moved. Add new ones at the end, with a default."""
    split = Split((Portion(1),), (Portion(1, weight=Fraction(3, 2)), Portion(2, 500)), True)
    terms = Terms("pizza", Money(3000, ISO_CURRENCIES["EUR"]), date(2026, 7, 3), split, "food")
    assert digest_of(("record", [terms])).hex() == "de94bdbe5b4aae1b59916af969612e36"


def test_content_with_no_stable_form_is_refused():
    with pytest.raises(TypeError, match="no stable form"):
        digest_of(object())
