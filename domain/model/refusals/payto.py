"""Payment details that would send money nowhere, or to a stranger."""

from domain.model.refusals import Refusal


class PayToRefusal(Refusal):
    pass


class BadAddress(PayToRefusal, code="payto.bad_address"):
    """`scheme` is a value of `payto.Scheme`."""

    scheme: str


class BadBic(PayToRefusal, code="payto.bad_bic"):
    pass


class CpfOrPhone(PayToRefusal, code="payto.cpf_or_phone"):
    """Eleven bare digits that could be either kind of Pix key."""

    digits: str


class DetailsTooLong(PayToRefusal, code="payto.details_too_long"):
    most_characters: int


class HolderTooLong(PayToRefusal, code="payto.holder_too_long"):
    most_characters: int
