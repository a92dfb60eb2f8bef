import pytest

from bot.language.commands.small_talk import may_be_small_talk
from bot.language.text.typed import Typed

TALK = [
    "see you at 8", "dinner at 8", "lunch at 12.30", "be there in 5", "meet at 7:30", "8pm",
    "table for 4", "we are 4", "2 more days", "gate 12", "my pin is 1234", "happy 30th birthday",
    "dinner at eight", "nos vemos a las 8", "cena a las 9", "somos 4", "tengo 25 años",
    "увидимся в 8", "ужин в 9", "буду через 10 минут", "нас 4", "jantar às 9", "chego em 10",
]  # fmt: skip
EXPENSES = [
    "coffee 3.50", "3 coffee", "dinner at Luigi's 40", "dinner at 8 40", "taxi at 7:30 €12",
    "hotel 2 days 180", "bus 12", "rent is 900", "Ben owes me 5", "I paid at 8 30 for dinner",
    "add dinner at 8", "pizza 30 with Ben", "lunch by Ben 30", "café 3,50", "30 en pizza",
    "cena en casa 40", "кофе 3,50", "такси в аэропорт 900", "30 em cerveja", "aluguel 1200",
]  # fmt: skip


@pytest.mark.parametrize("text", [*TALK, *EXPENSES])
def test_a_time_or_a_count_is_not_a_price(text):
    assert may_be_small_talk(Typed(text)) == (text in TALK)
