import pytest

from domain.payments.model.payto import PayTo, Scheme
from domain.payments.model.refusals import BadAddress, CpfOrPhone, HolderTooLong


@pytest.mark.parametrize(
    ("typed", "key"),
    [
        ("529.982.247-25", "52998224725"),
        ("12345678909", "12345678909"),
        ("11.222.333/0001-81", "11222333000181"),
        ("12.abc.345/01de-35", "12ABC34501DE35"),
        ("+55 11 98765-4321", "+5511987654321"),
        ("(11) 98765-4321", "+5511987654321"),
        ("11 98765 4321", "+5511987654321"),
        ("Ana@Example.com", "ana@example.com"),
        ("123E4567-E12B-12D1-A456-426655440000", "123e4567-e12b-12d1-a456-426655440000"),
    ],
)
def test_a_pix_key_is_kept_as_banks_look_it_up(typed, key):
    assert PayTo.checked(Scheme.PIX, typed) == PayTo(Scheme.PIX, key)


@pytest.mark.parametrize(
    "typed",
    [
        "529.982.247-26",
        "529.982.247-15",
        "111.111.111-11",
        "11.222.333/0001-82",
        "+44 7700 900123",
        "(11) 9876-543",
        "ana@example",
        "a" * 70 + "@example.com",
        "",
    ],
)
def test_a_pix_key_that_cannot_exist_is_refused(typed):
    with pytest.raises(BadAddress):
        PayTo.checked(Scheme.PIX, typed)


@pytest.mark.parametrize("digits", ["11987654321", "52998224725"])
def test_digits_that_could_be_a_cpf_or_a_phone_are_asked_about(digits):
    with pytest.raises(CpfOrPhone):
        PayTo.checked(Scheme.PIX, digits)


def test_a_holder_is_no_longer_than_a_transfer_carries():
    with pytest.raises(HolderTooLong):
        PayTo.checked(Scheme.IBAN, "DE89370400440532013000", "A" * 71)
