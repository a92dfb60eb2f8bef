"""/export."""

from bot.conversation.interruptions import Rejected
from bot.conversation.routes import routes
from bot.conversation.turn import Turn
from bot.delivery.letters import Attachment
from bot.views import export as view
from domain.service import export as exporting


@routes.command("export", exclusive=True)
async def export(turn: Turn) -> None:
    if turn.said.typed.text.lower() not in ("", "json"):
        raise Rejected(view.usage(turn.words))
    file = Attachment(
        "document", f"quits-{turn.work.today}.json", await exporting.as_json(turn.work)
    )
    turn.reply(view.caption(turn.words), attachment=file)
