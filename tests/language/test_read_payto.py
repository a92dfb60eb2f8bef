import re

import pytest

from bot.delivery.outbound.screen import plain
from bot.features.payments.views.refusals import explain_payto
from bot.language.catalogs import words_in
from bot.language.commands.instructions import Verb
from bot.language.commands.payto import read_holder, read_payto, split_instruction
from domain.payments.model.payto import PayTo, Scheme
from domain.payments.model.refusals import BadAddress, PayToRefusal

IBAN = "DE89370400440532013000"
SPACED = "DE89 3704 0044 0532 0130 00"


@pytest.mark.parametrize(
    ("typed", "scheme", "address", "holder"),
    [
        (f"iban {SPACED} Ana Novak", "iban", IBAN, "Ana Novak"),
        (f"IBAN: {SPACED.lower()},\nName: Ana Novák", "iban", IBAN, "Ana Novák"),
        (f"Ana van Dijk\nIBAN {IBAN}", "iban", IBAN, "Ana van Dijk"),
        ("\u200e" + SPACED.replace(" ", "\xa0") + "\u200b", "iban", IBAN, None),
        ("DE 89 3704 0044 0532 0130 00", "iban", IBAN, None),
        ("BE68 5390 0754 7034 Anna Roos", "iban", "BE68539007547034", "Anna Roos"),
        ("GB29-NWBK-6016-1331-9268-19", "iban", "GB29NWBK60161331926819", None),
        ("UPI ID: Ana.N@okbank Ana Nair", "upi", "ana.n@okbank", "Ana Nair"),
        ("upi ab1234567890123@okbank", "upi", "ab1234567890123@okbank", None),
        ("pix (11) 98765-4321 João Silva", "pix", "+5511987654321", "João Silva"),
        ("chave pix: CPF 529.982.247-25, João", "pix", "52998224725", "João"),
        ("pix 123ana@example.com", "pix", "123ana@example.com", None),
        ("https://www.paypal.me/AnaN/25EUR?locale.x=en", "paypal", "AnaN", None),
        ("paypal paypal.com/paypalme/ana", "paypal", "ana", None),
        ("PayPal ana@example.com", "paypal", "ana@example.com", None),
        ("https://account.venmo.com/u/Ana-Novak", "venmo", "Ana-Novak", None),
        ("venmo @Ana-Novak", "venmo", "Ana-Novak", None),
        ("revolut.me/ana1x", "revolut", "ana1x", None),
        ("revolut +44 7700 900123", "revolut", "+447700900123", None),
    ],
)
def test_details_are_read_as_people_type_them(typed, scheme, address, holder):
    assert read_payto(typed) == PayTo(Scheme(scheme), address, holder)


@pytest.mark.parametrize(
    "typed",
    [
        "cash is fine",
        "Revolut or cash",
        "to 4111 1111 1111 1111",
        "Bizum on +34 612 345 678",
        "19-2000145399/0800",
        "account 123456789012, IFSC HDFC0001234",
        "https://paypal.me.example.com/ana",
        "https://venmo.com/code?user_id=123",
        f"{SPACED} or BE68 5390 0754 7034",
    ],
)
def test_anything_else_is_kept_whole_as_text(typed):
    assert read_payto(typed) == PayTo(Scheme.TEXT, typed)


@pytest.mark.parametrize(
    "iban",
    [SPACED, IBAN, "NL91 ABNA 0417 1643 00", "NO93 8601 1117 947", "IT60X0542811101000000123456"],
)
@pytest.mark.parametrize("around", ["{}", "iban {} Ana Novak", "cash or {}, thanks"])
def test_no_slip_in_an_iban_is_kept(iban, around):
    for at, character in enumerate(iban):
        if character == " ":
            continue
        other = "X" if character.isalpha() else str((int(character) + 1) % 10)
        for slip in {"", character * 2, other, "O"} - {character}:
            with pytest.raises(BadAddress, match="iban"):
                read_payto(around.format(iban[:at] + slip + iban[at + 1 :]))


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("", "how you want to be paid"),
        ("iban", "That IBAN"),
        (f"{SPACED} 1", "That IBAN"),
        (f"{SPACED} BIC COBADE", "isn't a BIC"),
        ("upi ana@example.com", "UPI ID"),
        ("pix 529.982.247-26", "Pix key"),
        ("pix 52998224725", "phone number or a CPF"),
        ("paypal <b>", "username"),
        ("venmo", "username"),
        ("cash " * 60, "256 characters"),
        (f"{IBAN} {'Ana ' * 20}", "70 characters"),
    ],
)
def test_a_refusal_names_the_cause_and_its_examples_work(typed, cause):
    with pytest.raises(PayToRefusal) as refused:
        read_payto(typed)
    message = explain_payto(words_in("en"), refused.value)
    assert cause in plain(message)
    for example in re.findall("<code>/payto (.*?)</code>", message):
        assert read_payto(example).scheme == example.split()[0].replace("cash", "text")


@pytest.mark.parametrize(
    ("around", "holder", "bic", "note"),
    [
        ("{} Ana Novak BIC COBADEFFXXX", "Ana Novak", "COBADEFFXXX", None),
        ("{} COBADEFF Ana Novak", "Ana Novak", "COBADEFF", None),
        ("Ana Novak, {}, bic: cobadeffxxx", "Ana Novak", "COBADEFFXXX", None),
        ("ana novak {} cobadeff", "ana novak", "COBADEFF", None),
        ("{} BIC/SWIFT: COBA DE FF XXX", None, "COBADEFFXXX", None),
        ("{} swift code COBADEFF Ana Novak", "Ana Novak", "COBADEFF", None),
        (
            "Beneficiary: Ana Novak\nIBAN: {}\nBIC: COBADEFF\nBank: Commerzbank AG",
            "Ana Novak",
            "COBADEFF",
            "Bank: Commerzbank AG",
        ),
        ("Ana Novak\n{}\nDeutsche Bank", "Ana Novak", None, "Deutsche Bank"),
        ("{} Ana Novak Commerzbank", "Ana Novak", None, "Commerzbank"),
        ("{} Ana Novak (N26)", "Ana Novak", None, "N26"),
        ("{} a nombre de Ana Pérez, Banco Santander", "Ana Pérez", None, "Banco Santander"),
        ("my iban is {} - Ana Novak", "Ana Novak", None, None),
        ("{} JOHN ANDERSON", "JOHN ANDERSON", None, None),
        ("{} Taylor Swift", "Taylor Swift", None, None),
        ("{} Commerzbank", None, None, "Commerzbank"),
        ("{} Sparkasse Köln", None, None, "Sparkasse Köln"),
        ("{} Ana", None, None, "Ana"),
        ("{} Ana Novak, Ben Ruiz", None, None, "Ana Novak, Ben Ruiz"),
        ("cash or {}", None, None, "cash or"),
    ],
)
def test_an_iban_stays_an_iban_whatever_is_around_it(around, holder, bic, note):
    assert read_payto(around.format(SPACED)) == PayTo(Scheme.IBAN, IBAN, holder, bic, note)


@pytest.mark.parametrize(
    ("typed", "verb", "details"),
    [
        ("off", Verb.REMOVE, ""),
        ("please delete my iban", Verb.REMOVE, ""),
        ("borrar mis datos", Verb.REMOVE, ""),
        ("remove the old paypal one", Verb.SHOW, ""),
        ("show my details", Verb.SHOW, ""),
        ("what do you have saved?", Verb.SHOW, ""),
        ("change", Verb.CHANGE, ""),
        ("change to paypal ana", None, "paypal ana"),
        (f"update my iban to {SPACED} Ana Novak", None, f"{SPACED} Ana Novak"),
        ("no cash please", None, "no cash please"),
        ("check or cash", None, "check or cash"),
    ],
)
def test_an_instruction_never_becomes_the_details(typed, verb, details):
    assert split_instruction(typed, "es") == (verb, details)


@pytest.mark.parametrize("lead", ["it's", "my name is", "me llamo", "meu nome é", "меня зовут"])
def test_a_holders_name_may_be_said_in_a_sentence(lead):
    assert read_holder(f"{lead} Ana Novak") == "Ana Novak"
