"""A line of a collection or a pot: a debt that is paid on its own, outside the plan."""

from dataclasses import dataclass

from domain.core.model.money import Money


@dataclass(frozen=True, slots=True)
class UnpaidLine:
    collection_id: int
    # The collection's, which changes with what its lines ask for.
    version: int
    is_pot: bool
    title: str
    payer_id: int
    recipient_id: int
    # What is not confirmed yet. A waiting claim is not taken off.
    left: Money
