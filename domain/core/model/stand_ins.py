"""Who may act as a settlement's payer or recipient."""

from domain.core.model.actors import Role
from domain.core.model.members import Member, Roster


def roles_of(
    actor_id: int | None, payer_id: int, recipient_id: int, roster: Roster, *, confirming: bool
) -> set[Role]:
    if actor_id is None:
        return {Role.SYSTEM}
    actor = roster[actor_id]
    payer, recipient = roster.successor(payer_id), roster.successor(recipient_id)
    roles = set()
    if _acts_for(actor, payer, recipient, roster):
        roles.add(Role.PAYER)
    # Someone on Telegram can answer in person, so their payer never says yes for them.
    confirms_own_payment = confirming and actor == payer and recipient.is_on_telegram
    if _acts_for(actor, recipient, payer, roster) and not confirms_own_payment:
        roles.add(Role.RECIPIENT)
    return roles


def stand_ins(guest: Member, other_party: Member, roster: Roster) -> list[Member]:
    """Any current member in the chat but the other party; failing that, the other party."""
    neutral = [m for m in roster.active if not m.is_guest and m != other_party]
    return (neutral or [other_party]) if guest.is_guest else []


def _acts_for(actor: Member, party: Member, other_party: Member, roster: Roster) -> bool:
    return actor == party or actor in stand_ins(party, other_party, roster)
