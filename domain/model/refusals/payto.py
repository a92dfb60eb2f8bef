"""Payment details that would send money nowhere, or to a stranger."""

from domain.model.refusals import Refusal


class PayToRefusal(Refusal):
    pass


class BadAddress(PayToRefusal):
    """`scheme` is a value of `payto.Scheme`."""

    scheme: str


class CpfOrPhone(PayToRefusal):
    """Eleven bare digits that could be either kind of Pix key."""

    digits: str


class DetailsTooLong(PayToRefusal):
    most_characters: int


class HolderTooLong(PayToRefusal):
    most_characters: int
