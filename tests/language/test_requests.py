import pytest

from bot.language.commands.requests import misspelt_command, read_request
from bot.language.text.typed import Typed

COMMANDS = {
    "/add", "/balance", "/bill", "/edit", "/export", "/help", "/history", "/mute", "/paid",
    "/repeat", "/settle", "/stats", "/team", "/trip", "/void", "/autoconfirm",
}  # fmt: skip


def told(request):
    """`?` marks a command that is only offered."""
    return (
        request
        and f"{'' if request.is_sure else '? '}{request.command} {request.typed.text}".strip()
    )


@pytest.mark.parametrize(
    ("language", "text", "command"),
    [
        ("en", "30 pizza", "/add 30 pizza"),
        ("en", "I owe Cleo 5", "/add I owe Cleo 5"),
        ("en", "I paid Ben back", "/add I paid Ben back"),
        ("en", "hey, can you add 30 for pizza?", "/add 30 for pizza"),
        ("en", "/add 30 pizza", "/add 30 pizza"),
        ("en", "who owes what?", "/balance"),
        ("en", "how much do I owe", "/balance"),
        ("en", "why do I owe 20?", "/why"),
        ("en", "let's settle up", "/settle"),
        ("en", "history pizza", "/history pizza"),
        ("en", "did I add the 30 pizza?", "/history"),
        ("en", "was 30 pizza added", "/history"),
        ("en", "undo that please", "/undo"),
        ("en", "delete 12", "/void 12"),
        ("en", "remove Dev from #3", "/edit remove Dev from #3"),
        ("en", "add Dev to the pizza", "/edit add Dev to the pizza"),
        ("en", "oops 45", "/edit oops 45"),
        ("en", "edit 3 45", "/edit 3 45"),
        ("en", "change 30 to 45", "? /edit 30 to 45"),
        ("en", "remind Ben", "/nudge Ben"),
        ("en", "count me in!", "/join"),
        ("en", "", "/help"),
        ("en", "how does this work?", "/help"),
        ("en", "trip Prague CZK", "? /trip Prague CZK"),
        ("en", "team lunch 40", "? /team team lunch 40"),
        ("en", "30 pizza?", None),
        ("en", "you are the best one", None),
        ("en", "thanks", None),
        ("es", "¿quién debe qué?", "/balance"),
        ("es", "apunta 12 de cerveza", "/add 12 de cerveza"),
        ("es", "deshaz eso", "/undo"),
        ("es", "ayuda", "/help"),
        ("ru", "кто кому должен", "/balance"),
        ("ru", "я должен Клео 5", "/add я должен Клео 5"),
        ("ru", "отмени", "/undo"),
        ("ru", "что ты умеешь?", "/help"),
        ("pt_BR", "quanto eu devo", "/balance"),
        ("pt_BR", "paguei 30 de pizza", "/add paguei 30 de pizza"),
        ("pt_BR", "desfaz isso", "/undo"),
        ("pt_BR", "cobra o Ben", "/nudge Ben"),
    ],
)
def test_a_message_to_the_bot_is_read_as_a_command(language, text, command):
    assert told(read_request(Typed(text), COMMANDS, language)) == command


@pytest.mark.parametrize(
    ("text", "command"),
    [
        ("/ad 30 pizza", "? /add 30 pizza"),
        ("/add30.50 pizza", "? /add 30.50 pizza"),
        ("/blance", "? /balance"),
        ("/hlep", "? /help"),
        ("/autoconfrim on", "? /autoconfirm on"),
        ("/expense 12 beer", "? /add 12 beer"),
        ("/pay @ana 5", "? /paid @ana 5"),
        ("/saldo", "? /balance"),
        *((other_bots, None) for other_bots in ("/weather", "/kill", "/report", "/stop", "/roll")),
    ],
)
def test_only_a_near_miss_of_ours_gets_a_suggestion(text, command):
    assert told(misspelt_command(Typed(text), COMMANDS, "es", is_ours=False)) == command
