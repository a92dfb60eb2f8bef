"""Paying and confirming lines. Each payment goes through both machines, as its line's member's."""

from collections.abc import Sequence
from itertools import accumulate

from domain.collections import store
from domain.collections.model.collections import Checklist, Line, Status
from domain.collections.model.refusals import (
    AmountHasChanged,
    HasNoLine,
    LineIsPaid,
    LineIsWaiting,
    NothingWaits,
    OnlyOrganiser,
    OwnLine,
)
from domain.collections.service import checklists
from domain.core.model import rights
from domain.core.model.actors import Actor, roles_of
from domain.core.model.money import Money
from domain.core.service.idempotency import idempotent
from domain.core.service.transaction import GroupTransaction, all_or_nothing
from domain.core.service.use_cases import use_case
from domain.payments.model.matching import Clarify, PartnersClaim, Verdict
from domain.payments.model.reminders import Reminder, quiet_until
from domain.payments.model.settlements import State, Step
from domain.payments.service import matching, payments, reminders
from domain.payments.service.pair import Pair
from domain.payments.service.payments import Payment

groups_to_remind = store.groups_to_remind


@use_case(rights.TAKE_PART, exclusive=True)
@idempotent("pay lines")
async def pay(
    tx: GroupTransaction,
    actor: Actor,
    collection_id: int,
    version: int,
    amount: Money | None = None,
    *,
    clarify: Clarify | None = None,
) -> list[tuple[int, int]]:
    """Claim what the actor's wallet has left to pay, or `amount` of it. Returns the parts.

    A typed amount may repeat an earlier report, which `clarify` asks about.
    """
    checklist = await checklists.find_running(tx, collection_id)
    if version != checklist.collection.version:
        raise AmountHasChanged
    theirs = lines_of_wallet(tx, checklist, actor.id)
    if not (to_pay := [line for line in theirs if line.is_to_pay]):
        raise _nothing_to_pay(checklist, actor.id, theirs)
    if amount and clarify:
        for claim in (line.claim for line in theirs if line.claim and line.claim.amount == amount):
            if clarify(PartnersClaim(claim, amount)) is Verdict.SAME:
                raise LineIsWaiting(checklist.collection.organiser_id)
        if await _is_counted(tx, checklist, theirs, amount, clarify):
            return []
    parts = _spread(to_pay, amount)
    async with all_or_nothing(tx):
        for line, part in parts:
            pair = await _lock(tx, checklist, line.member_id)
            step = Step(State.MARKED_PAID, actor.id, part)
            await payments.mark_paid(pair, pair.open or pair.new(part), step, [])
    return [(line.member_id, part.minor) for line, part in parts]


@use_case(rights.ACT_AS_RECIPIENT, exclusive=True)
@idempotent("receive lines")
async def receive(
    tx: GroupTransaction,
    actor: Actor,
    collection_id: int,
    member_id: int,
    amount: Money,
    *,
    clarify: Clarify | None = None,
) -> None:
    """Tick off money for a member's line and then their wallet's. It answers any claim on them.

    A typed amount may be a partner's claim or repeat an earlier report, which `clarify` asks about.
    """
    checklist = await checklists.find_running(tx, collection_id)
    require_organiser(tx, actor, checklist, member_id)
    theirs = lines_of_wallet(tx, checklist, member_id)
    if not (unpaid := [line for line in theirs if line.left.minor]):
        raise LineIsPaid(member_id) if theirs else HasNoLine(member_id)
    if clarify and not ((own := unpaid[0].claim) and matching.rules_out_others(own, amount)):
        claims = [line.claim for line in unpaid if line.claim]
        is_all = amount.minor == sum(line.left.minor for line in unpaid)
        meant = None if is_all else matching.first_meant(claims, amount, clarify)
        if meant or (is_all and claims):
            unpaid.sort(key=lambda line: (not line.claim, line.claim != meant))
        elif await _is_counted(tx, checklist, theirs, amount, clarify):
            return
        else:
            unpaid.sort(key=lambda line: bool(line.claim))
    async with all_or_nothing(tx):
        for line, part in _spread(unpaid, amount):
            pair = await _lock(tx, checklist, line.member_id)
            step = Step(State.CONFIRMED, actor.id, part)
            if known := next(reversed(pair.claims), None):
                await payments.resolve(pair, known, step)
            else:
                await pair.move(pair.new(part), step)


@use_case(rights.ACT_AS_RECIPIENT, exclusive=True)
async def tick_off(
    tx: GroupTransaction, actor: Actor, collection_id: int, member_id: int, minor: int
) -> None:
    """By a button, which counts only while the line has the amount that it shows."""
    checklist = await checklists.find_running(tx, collection_id)
    require_organiser(tx, actor, checklist, member_id)
    line = checklist.line_of(member_id)
    if line is None or line.left.minor != minor:
        raise LineIsPaid(member_id) if line and not line.left.minor else AmountHasChanged
    await receive(tx, actor, collection_id, member_id, line.left)


@use_case(rights.ACT_AS_RECIPIENT, exclusive=True)
@idempotent("confirm all")
async def confirm_all(
    tx: GroupTransaction, actor: Actor, collection_id: int, last_attempt_id: int
) -> list[int]:
    """Only the claims up to the last that the actor saw. Returns whose they were."""
    checklist = await checklists.find(tx, collection_id)
    seen = [claim for claim in checklist.claims if checklist.attempts[claim.id] <= last_attempt_id]
    if not seen:
        raise NothingWaits
    async with all_or_nothing(tx):
        for each in seen:
            require_organiser(tx, actor, checklist, each.payer_id)
            pair, claim = await Pair.of_settlement(tx, each.id)
            # The line of an expired claim may have shrunk since, but the money has really moved.
            step = Step(State.CONFIRMED, actor.id, claim.amount, excess_agreed=True)
            await payments.resolve(pair, claim, step)
    return [claim.payer_id for claim in seen]


@use_case(rights.KEEP_RECORDS)
async def note_call(tx: GroupTransaction, actor: Actor, checklist: Checklist) -> int | None:
    """The id of the call for the claims that wait. It is new only if none waited before."""
    collection, claims = checklist.collection, checklist.claims
    call_id = (collection.call_id or checklist.attempts[claims[0].id]) if claims else None
    return (await store.change(tx, collection, call_id=call_id)).call_id


@use_case(rights.ACT_WHEN_DUE, exclusive=True)
async def take_due_reminders(tx: GroupTransaction, actor: Actor) -> list[Reminder]:
    """Those of late payers, with all the group's others that are due. Quiet hours postpone them."""
    due = await store.due_to_remind(tx, tx.now)
    morning = quiet_until(tx.group, tx.now)
    for collection in due:
        remind_at = morning or tx.timings.next_reminder(collection.asked_at, tx.now)
        await store.change(tx, collection, remind_at=remind_at)
    return await reminders.take_due(tx, actor, [] if morning else [each.id for each in due])


def lines_of_wallet(tx: GroupTransaction, checklist: Checklist, member_id: int) -> list[Line]:
    """The member's own comes first."""
    theirs = (ln for ln in checklist.lines if tx.roster.share_wallet(member_id, ln.member_id))
    return sorted(theirs, key=lambda line: line.member_id != member_id)


def amounts_left(tx: GroupTransaction, checklist: Checklist, member_id: int) -> list[Money]:
    """What the member's wallet may pay at once: its first unpaid line, its first two, and so on."""
    theirs = lines_of_wallet(tx, checklist, member_id)
    return list(accumulate(line.left for line in theirs if line.left.minor))


def left_between(
    tx: GroupTransaction, checklist: Checklist, payment: Payment, *, with_claims: bool
) -> Money:
    """What the payer's wallet has left to pay, if the list is the recipient's, in that currency."""
    collection, minor = checklist.collection, 0
    if collection.each.currency == payment.amount.currency and tx.roster.share_wallet(
        payment.recipient_id, collection.organiser_id
    ):
        theirs = lines_of_wallet(tx, checklist, payment.payer_id)
        minor = sum(line.left.minor for line in theirs if with_claims or line.is_to_pay)
    return Money(minor, payment.amount.currency)


async def _is_counted(
    tx: GroupTransaction,
    checklist: Checklist,
    theirs: Sequence[Line],
    amount: Money,
    clarify: Clarify,
) -> bool:
    """Whether the reporter says that it is one of these lines' recent payments."""
    ids = {payment.id for line in theirs for payment in line.payments}
    pair = await _lock(tx, checklist, theirs[0].member_id)
    alike = [p for p in await matching.counted_lately(pair, amount) if p.settlement_id in ids]
    return matching.already_counted(pair, amount, alike, clarify) is not None


def _spread(lines: Sequence[Line], amount: Money | None) -> list[tuple[Line, Money]]:
    """Fill the lines in order. The last takes any excess, which its guard then refuses."""
    parts = []
    for line in lines:
        part = line.left
        if amount:
            part = amount if line is lines[-1] else min(amount, part)
            amount -= part
        if part.minor:
            parts.append((line, part))
    return parts


async def _lock(tx: GroupTransaction, checklist: Checklist, member_id: int) -> Pair:
    collection = checklist.collection
    parties = member_id, collection.organiser_id
    return await Pair.lock(tx, *parties, collection.each.currency, collection.id)


def require_organiser(
    tx: GroupTransaction, actor: Actor, checklist: Checklist, payer_id: int | None = None
) -> None:
    """Or whoever answers for them. Nobody does so for a payment from their own wallet."""
    organiser_id = checklist.collection.organiser_id
    if payer_id is None:
        payer_ids = [line.member_id for line in checklist.lines if not line.is_own]
    else:
        payer_ids = [payer_id]
    held = {
        role
        for each in payer_ids
        for role in roles_of(actor.id, each, organiser_id, tx.roster, confirming=True)
    }
    right = rights.ACT_AS_RECIPIENT
    stuck = next((claim for claim in checklist.claims if claim.is_unanswerable(tx.roster)), None)
    refusal = stuck.reserved_for(right.roles, tx.roster) if stuck else OnlyOrganiser(organiser_id)
    right.require(actor, held, refusal)


def _nothing_to_pay(checklist: Checklist, member_id: int, theirs: Sequence[Line]) -> Exception:
    statuses = {line.status for line in theirs}
    if Status.WAITING in statuses:
        return LineIsWaiting(checklist.collection.organiser_id)
    if Status.OWN in statuses:
        return OwnLine()
    return LineIsPaid(member_id) if theirs else HasNoLine(member_id)
