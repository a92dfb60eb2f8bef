"""Runs the migrations in the transaction that bot.database.schema hands over."""

from alembic import context

context.configure(connection=context.config.attributes["connection"])
context.run_migrations()
