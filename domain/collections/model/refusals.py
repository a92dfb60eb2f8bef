"""Why a collection or a pot turns a request down."""

from domain.core.model.refusals import Refusal


class CollectionRefusal(Refusal):
    # Most come after other writes, or from a reaction to them.
    is_storable = False


class NoSuchCollection(CollectionRefusal, code="collections.no_such_collection"):
    pass


class CollectionIsClosed(CollectionRefusal, code="collections.is_closed"):
    pass


class AmountHasChanged(CollectionRefusal, code="collections.amount_has_changed"):
    pass


class NobodyToAsk(CollectionRefusal, code="collections.nobody_to_ask"):
    pass


class NotJustAnAmount(CollectionRefusal, code="collections.not_just_an_amount"):
    """The text has a total, a payer, uneven parts or several lines."""


class TooManyCollections(CollectionRefusal, code="collections.too_many"):
    pass


class OnlyOrganiser(CollectionRefusal, code="collections.only_organiser"):
    organiser_id: int


class HasNoLine(CollectionRefusal, code="collections.has_no_line"):
    member_id: int


class HasALine(CollectionRefusal, code="collections.has_a_line"):
    member_id: int


class OwnLine(CollectionRefusal, code="collections.own_line"):
    pass


class LineIsPaid(CollectionRefusal, code="collections.line_is_paid"):
    member_id: int


class LineIsWaiting(CollectionRefusal, code="collections.line_is_waiting"):
    organiser_id: int


class LineHasPayments(CollectionRefusal, code="collections.line_has_payments"):
    member_id: int


class NothingWaits(CollectionRefusal, code="collections.nothing_waits"):
    pass


class ClaimsAreWaiting(CollectionRefusal, code="collections.claims_are_waiting"):
    organiser_id: int
    payer_ids: tuple[int, ...]


class PaymentsWereMade(CollectionRefusal, code="collections.payments_were_made"):
    """So it cannot be taken back, or change its currency."""


class StaysACollection(CollectionRefusal, code="collections.stays_a_collection"):
    """Its expense cannot get another payer or currency, or become a refund or a debt."""

    number: int


class NoOpenPot(CollectionRefusal, code="collections.no_open_pot"):
    pass


class PotIsOpen(CollectionRefusal, code="collections.pot_is_open"):
    keeper_id: int


class NotThePotsCurrency(CollectionRefusal, code="collections.not_the_pots_currency"):
    code: str


class PartlyFromThePot(CollectionRefusal, code="collections.partly_from_the_pot"):
    """It is not clear which of a message's expenses are from the pot."""
