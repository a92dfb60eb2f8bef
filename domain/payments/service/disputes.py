"""What a recipient says about a payment that has not arrived."""

from domain.core.model import limits
from domain.core.model.actors import Role
from domain.core.model.text import one_line
from domain.core.service.transaction import GroupTransaction
from domain.payments.model.refusals import NoSuchStep, NoteTooLong
from domain.payments.model.settlements import State
from domain.payments.service.steps import SeenVersion, as_seen


async def add_note(tx: GroupTransaction, actor_id: int, seen: SeenVersion, typed: str) -> None:
    """It lasts as long as the dispute, and leaves the card's version as it is."""
    pair, settlement = await as_seen(tx, seen)
    if settlement.state is not State.DISPUTED:
        raise NoSuchStep
    settlement.require_role({Role.RECIPIENT}, actor_id, tx.roster)
    if len(note := one_line(typed)) > limits.NOTE_CHARACTERS:
        raise NoteTooLong
    await pair.amend(settlement, note=note or None)
