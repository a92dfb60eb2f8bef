"""The first schema, from the SQL files in `migrations/initial`, in the order of their names."""

from importlib.resources import files

from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    scripts = (files("migrations") / "initial").iterdir()
    for script in sorted(scripts, key=lambda script: script.name):
        op.get_bind().exec_driver_sql(
            script.read_text(encoding="utf-8"), execution_options={"no_parameters": True}
        )
