"""Each currency's plan, as it was drawn."""

import json
from collections.abc import Sequence

from sqlalchemy import text

from domain.core.model.money import Currency
from domain.core.store.scope import Scope
from domain.payments.model.plan import PlanLine

_DRAWN_SINCE = text("""
    SELECT currency, lines FROM plans WHERE group_id = :group_id AND last_entry_id >= :entry_id
""")

_SAVE = text("""
    INSERT INTO plans VALUES (:group_id, :code, CAST(:lines AS jsonb), :entry_id)
    ON CONFLICT (group_id, currency)
    DO UPDATE SET lines = excluded.lines, last_entry_id = excluded.last_entry_id
""")


async def drawn_since(scope: Scope, entry_id: int) -> dict[Currency, list[PlanLine]]:
    rows = await scope.run(_DRAWN_SINCE, entry_id=entry_id)
    return {scope.currencies[code]: [PlanLine(*line) for line in lines] for code, lines in rows}


async def save(scope: Scope, currency: Currency, lines: Sequence[PlanLine], entry_id: int) -> None:
    listed = json.dumps([(line.payer, line.recipient, line.minor) for line in lines])
    await scope.run(_SAVE, code=currency.code, lines=listed, entry_id=entry_id)
