"""`quits run`."""

import asyncio
import signal

import typer

from bot.app import running
from bot.commands import quits
from bot.database.connect import Database, open_database
from bot.database.migrate import migrate
from bot.logs import configure_logs
from bot.settings import Settings, read_settings

NO_TOKEN = """\
Quits needs a bot token. Send /newbot to @BotFather in Telegram, then run:

    QUITS_BOT_TOKEN=<the token> quits run

To try it first, with no token: quits demo"""


@quits.command()
def run() -> None:
    """Migrate the database and serve."""
    settings = read_settings()
    if settings.bot_token is None:
        typer.echo(NO_TOKEN, err=True)
        raise typer.Exit(2)
    secrets = (settings.bot_token, settings.webhook_secret, settings.database_url)
    configure_logs(secret.get_secret_value() for secret in secrets if secret)
    with open_database(settings) as database:
        migrate(database)
        asyncio.run(_serve(settings, database))


async def _serve(settings: Settings, database: Database) -> None:
    stopped = asyncio.Event()
    for stop_signal in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(stop_signal, stopped.set)
    async with running(settings, database):
        await stopped.wait()
