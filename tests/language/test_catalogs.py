import re
from collections import Counter
from dataclasses import replace

import pytest

from bot.language.corrections.reading import read_reply
from bot.language.sentence.message import read_message
from bot.language.sentence.pot import without_pot
from bot.language.sentence.readings import RepaymentReading
from bot.language.text.typed import Typed
from domain.expenses.model.readings import ExpenseReading
from scripts import messages
from tests.language.corrections import understood
from tests.language.group import BEN, CLEO, group

PLACEHOLDER = r"\{[^}]*\}"
TAG = r"</?\w+[^>]*>"
COMMAND = r"(?<![\w<])/[a-z]+"


@pytest.fixture(scope="module")
def in_source():
    return {message.id for message in messages.in_source() if message.id}


@pytest.fixture(scope="module", params=messages.TRANSLATED)
def catalog(request):
    return messages.catalog_of(request.param)


def forms(catalog):
    """Each translated form, with the English that it must match."""
    for message in catalog:
        if message.pluralizable:
            assert len(message.string) == catalog.num_plurals, message.id
            yield from ((message.id[1], form) for form in message.string)
        elif message.id:
            yield message.id, message.string


def test_every_message_is_translated_and_none_is_left_over(catalog, in_source):
    assert {message.id for message in catalog if message.id} == in_source
    assert [english for english, translated in forms(catalog) if not translated] == []
    assert [message.id for message in catalog if message.fuzzy] == []


def test_a_translation_keeps_the_placeholders_the_markup_and_the_commands(catalog):
    def fixed_parts(text):
        return (
            set(re.findall(PLACEHOLDER, text)),
            Counter(re.findall(TAG, text)),
            set(re.findall(COMMAND, text)),
            re.search(r"[<>{}]|&(?!\w+;)", re.sub(f"{PLACEHOLDER}|{TAG}", "", text)) is None,
        )

    assert [
        translated
        for english, translated in forms(catalog)
        if fixed_parts(translated) != fixed_parts(english)
    ] == []


def test_every_example_of_add_means_in_its_language_what_it_does_in_english(catalog):
    teams = dict.fromkeys(("drinkers", "fiesteros", "трио", "cervejeiros"), (BEN.id, CLEO.id))

    def meanings(text, language):
        context = group(language=language, teams=teams)
        for example in re.findall(r"<code>/add (.*?)</code>", text):
            typed = Typed(example.format(first="EUR", team="drinkers"))
            typed, from_pot = without_pot(typed, context)
            interpretation = read_message(typed, context)
            assert interpretation.is_sure, example
            (item,) = interpretation.readings[0]
            if isinstance(item, ExpenseReading):
                # An example may be charged in the reader's own currency.
                item = replace(
                    item, amount=item.original or item.amount, category="", from_pot=any(from_pot)
                )
            yield item if isinstance(item, RepaymentReading) else replace(item, title="")

    language, seen = str(catalog.locale), 0
    for english, translated in forms(catalog):
        meant = list(meanings(english, "en"))
        assert list(meanings(translated, language)) == meant, translated
        assert list(meanings(english, language)) == meant, english
        seen += len(meant)
    assert seen > 20


def test_every_example_of_a_reply_means_in_its_language_what_it_does_in_english(catalog):
    def meanings(text, language):
        examples = re.findall(r"<code>([^/{].*?)</code>", text)
        return [understood(read_reply, example, language) for example in examples]

    about_replies = ("it was", "Ben paid this", "without Dev", "delete this", "split equally")
    pairs = [pair for pair in forms(catalog) if any(f">{x}" in pair[0] for x in about_replies)]
    assert len(pairs) >= 6
    for english, translated in pairs:
        meant = meanings(english, "en")
        assert all(each and not each.startswith("?") for each in meant), english
        assert meanings(translated, str(catalog.locale)) == meant, translated
