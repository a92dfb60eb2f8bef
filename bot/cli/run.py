"""`quits run`."""

import typer

from bot.cli import quits

NO_TOKEN = """\
Quits needs a bot token. Send /newbot to @BotFather in Telegram, then run:

    QUITS_BOT_TOKEN=<the token> quits run

To try it first, with no token: quits demo"""


@quits.command()
def run() -> None:
    """Migrate the database and serve."""
    from bot.cli.process import serve
    from bot.settings import read_settings

    settings = read_settings()
    if settings.bot_token is None:
        typer.echo(NO_TOKEN, err=True)
        raise typer.Exit(2)
    serve(settings)
