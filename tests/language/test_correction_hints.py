"""Model-written replies to a card of 30 that three people share."""

import pytest

from bot.language.corrections.hints import read_hints
from bot.language.text.typed import Typed
from domain.core.model.money import Money
from tests.language.group import group

MAY_CORRECT = {
    "en": (
        "checked my bank, 31.47", "they added 12% service", "off by 10", "there were 5 of us",
        "Dev bailed last minute", "Cleo's boyfriend ate too", "put this under Ben",
        "thanks, but Dev skipped dinner", "why is Dev in this? I was away", "didn't eat any",
        "it's missing the tip", "forgot the drinks lol", "you added this twice", "that's dollars",
    ),
    "es": ("con el vino son 52", "Dev pidió aparte", "faltó la propina"),
    "pt_BR": ("no extrato veio 30,90", "o Dev furou", "teve desconto"),
    "ru": ("с вином 52", "счёт закрыл Бен", "забыли чаевые"),
}  # fmt: skip

TALK = {
    "en": (
        "thanks for paying Ana!", "great choice Cleo", "Ben, call me", "@ben look", "+1", "5 stars",
        "Cleo you have to try it", "Ben ate half of it lol", "10/10", "10 out of 10", "at 7:30",
        "see you at 8", "I'm 5 min away", "30 is a lot", "that's 10 each", "100% worth it",
        "was it 45?", "did ben pay", "ben paid last time", "I'll send you 12 tomorrow",
    ),
    "es": ("gracias por pagar", "jaja Ben se comió la mitad", "¿fueron 45?", "sin problema"),
    "pt_BR": ("valeu Ana", "nota 10", "chego em 15 minutos"),
    "ru": ("спасибо что заплатила", "10 из 10", "вечером переведу", "без проблем"),
}  # fmt: skip


def hints(text, language="en"):
    context = group(language=language)
    shown = [Money(minor, context.currency) for minor in (3000, 1000)]
    return read_hints(Typed(text), context, shown)


@pytest.mark.parametrize("language", MAY_CORRECT)
def test_a_figure_a_name_or_a_money_word_is_a_hint_except_in_talk(language):
    assert [text for text in MAY_CORRECT[language] if not hints(text, language)] == []
    assert [text for text in TALK[language] if hints(text, language)] == []


def test_only_a_lone_figure_near_the_total_is_offered_as_the_new_one():
    old = Money(3000, group().currency)
    assert hints("the receipt shows €42.80").likely_total(old) == Money(4280, old.currency)
    for text in ("a voucher of 5", "Ben chipped in 20", "25 and then 8", "that's $40"):
        assert hints(text)
        assert hints(text).likely_total(old) is None


@pytest.mark.parametrize(("text", "minor"), [("8", 800), ("24 arrived", 2400), ("25", 2500)])
def test_a_number_that_starts_a_reply_is_no_hour(text, minor):
    assert hints(text).figures == (Money(minor, group().currency),)
