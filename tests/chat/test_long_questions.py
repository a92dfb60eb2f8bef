from markupsafe import Markup

from bot.chat.views.general import question
from bot.delivery.outbound.screen import Choice
from bot.language.catalogs import ENGLISH, words_in


def asked(count):
    choices = [Choice(str(number), str(number)) for number in range(count)]
    return question(words_in(ENGLISH), Markup("Who?"), choices, 1, 1)


def test_a_question_says_when_it_leaves_choices_out():
    assert asked(60).text == "Who?"
    assert asked(500).text == "Who?\nThese are the first 60 of 500."
