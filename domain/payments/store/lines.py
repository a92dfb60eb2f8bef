"""The unpaid lines of collections and pots, from the view that the guard in SQL reads too."""

from sqlalchemy import text

from domain.core.store.scope import Scope
from domain.payments.model.lines import UnpaidLine

_UNPAID = text("""
    SELECT collection_id, version, is_pot, title, payer_id, recipient_id, left_minor, currency
    FROM unpaid_lines WHERE group_id = :group_id ORDER BY collection_id, payer_id
""")

_LEFT = text("""
    SELECT left_minor FROM unpaid_lines
    WHERE group_id = :group_id AND collection_id = :collection_id AND payer_id = :payer_id
""")


async def unpaid(scope: Scope) -> list[UnpaidLine]:
    rows = await scope.run(_UNPAID)
    return [
        UnpaidLine(
            row.collection_id,
            row.version,
            row.is_pot,
            row.title,
            row.payer_id,
            row.recipient_id,
            scope.money(row.left_minor, row.currency),
        )
        for row in rows
    ]


async def left_minor(scope: Scope, collection_id: int, payer_id: int) -> int:
    return (await scope.run(_LEFT, collection_id=collection_id, payer_id=payer_id)).scalar() or 0
