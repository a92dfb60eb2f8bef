"""The changes since release 0.1.0, from the SQL files in `migrations/0002`, in name order."""

from pathlib import Path

from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    for script in sorted(Path(__file__).parents[1].glob("0002/*.sql")):
        op.get_bind().exec_driver_sql(
            script.read_text(encoding="utf-8"), execution_options={"no_parameters": True}
        )
