"""Sentences as people type them. All of them, and their labels, are model-written."""

import re
from collections import Counter
from dataclasses import replace
from datetime import date
from pathlib import Path

import pytest

from bot.language.sentence.message import read_message
from bot.language.sentence.ranking import nets_of
from bot.language.sentence.readings import RepaymentReading
from bot.language.text.typed import Typed
from bot.language.text.unreadable import NoAmount
from domain.core.model.members import Member
from domain.core.model.periods import Period
from domain.core.model.refusals import AmountNotPositive
from domain.expenses.model.readings import DebtReading
from tests.language.group import group, shown, told
from tests.support.sentences import AT_ONCE, NO_ANSWER, WRONG, Outcome, sentences_in

FILES = sorted((Path(__file__).parent / "sentences").glob("*.tsv"))


def outcome_of(reading, context):
    nets, payments = Counter(), []
    for item in reading:
        code = item.amount and item.amount.currency.code
        if isinstance(item, RepaymentReading):
            names = (person.name.split()[0] for person in (item.payer, item.recipient))
            payments.append((code, *names, item.amount and item.amount.minor))
            continue
        if isinstance(item, DebtReading):
            moved = {item.creditor: item.amount.minor, item.debtor: -item.amount.minor}
        else:
            moved = nets_of(item, context)
        nets.update({(code, person.name.split()[0]): net for person, net in moved.items()})
    return Outcome(nets, payments)


def verdict_on(sentence):
    context = group(language=sentence.language)
    try:
        found = read_message(Typed(sentence.text), context)
    except NoAmount:
        return sentence.verdict(None, [])
    outcomes = [outcome_of(reading, context) for reading in found.readings]
    return sentence.verdict(outcomes[0] if found.is_sure else None, outcomes)


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.name)
def test_no_labelled_sentence_is_misread_and_nearly_all_are_sure(path):
    verdicts = {sentence.text: verdict_on(sentence) for sentence in sentences_in(path)}
    assert [text for text, verdict in verdicts.items() if verdict in (WRONG, NO_ANSWER)] == []
    assert list(verdicts.values()).count(AT_ONCE) >= 0.95 * len(verdicts)


def said(item):
    if isinstance(item, DebtReading):
        debt = f"{item.debtor.name} owes {item.creditor.name} {shown(item.amount)}"
        return f"{debt} | {item.title}" if item.title else debt
    if isinstance(item, RepaymentReading):
        return f"{item.payer.name} repaid {item.recipient.name} {shown(item.amount)}"
    return told(item)


def read(text, context=None):
    """Whether it is sure, and each reading. A `/` in the tables stands for a line break."""
    found = read_message(Typed(text.replace(" / ", "\n")), context or group())
    readings = ("; ".join(map(said, reading)) for reading in found.readings)
    return found.is_sure, [each.replace(" EUR", "").replace(" Patel", "") for each in readings]


def table(rows):
    pairs = [row.strip().split(" -> ") for row in rows.strip().splitlines()]
    return pytest.mark.parametrize(("text", "understood"), [(a.strip(), b) for a, b in pairs])


@table("""
    3 noches 600 el hotel                   -> 600.00 | 3 noches el hotel
    3 дня 900 в день                        -> 2700.00 | 3 дня
    2 билета 900 за билет                   -> 1800.00 | 2 билета билет
    3 ночи по 2000 за номер                 -> 6000.00 | 3 ночи номер
    lunch with ben 30, he paid              -> 30.00 | lunch | by Ben | with Ben, Ana
    wine 30 cleo doesn't drink              -> 30.00 | wine | everyone | except Cleo
    taxi 20 with cloe                       -> 20.00 | taxi | with Cleo
    taxi 24 split 3 ways, without dev       -> 24.00 | taxi | everyone | except Dev
    me and ben got falafel 13               -> 13.00 | falafel | with Ana, Ben
    dev bought me and cleo lunch 24         -> 24.00 | lunch | by Dev | for Ana, Cleo
    I paid 60 and ben 40 for dinner         -> 100.00 | dinner | by Ana=6000, Ben=4000
    Бен и я заплатили по 20 за такси        -> 40.00 | такси | by Ben=2000, Ana=2000
    30 вилла платили я=20 @ben=10           -> 30.00 | вилла | by Ana=2000, Ben=1000
    30 lunch for @ben=1/2 me                -> 30.00 | lunch | for Ben=50%, Ana
    rent 1000 me and ben 60/40              -> 1000.00 | rent | with Ana=60%, Ben=40%
    hotel 200 split equally                 -> 200.00 | hotel
    dinner 90 ben 40 rest mine              -> 90.00 | dinner | for Ana, Ben=4000
    food 60, 12 is just for ben, rest split -> 60.00 | food | everyone | for Ben +1200
    hut 300 me 2 nights ben 3 nights        -> 300.00 | hut | for Ana x2, Ben x3
    cabin 500, ben counts double            -> 500.00 | cabin | everyone | for Ben x2
    12e lunch                               -> 12.00 | lunch
    dinner 80 + 8 tip = 88                  -> 88.00 | dinner
    4 beers 22                              -> 22.00 | 4 beers
    3 tickets @ 15                          -> 45.00 | 3 tickets
    bowling 12pp except dev                 -> 36.00 | bowling | everyone | except Dev
    3 nights 20 per person per night        -> 240.00 | 3 nights
    dinner 100 + 8% tax + 15% tip           -> 123.00 | dinner
    dinner 88 including 8 tip               -> 88.00 | dinner
    dinner 33.33 +10%                       -> 36.66 | dinner
    pizza 20 and beer 12                    -> 32.00 | pizza and beer
    power 01&02.2026 80                     -> 80.00 | power 01&02.2026
    refund 80 airbnb                        -> -80.00 | refund airbnb
    ben got 40 back from the hotel          -> -40.00 | from the hotel | by Ben
    I owe Cleo 5                            -> Ana owes Cleo 5.00
    @ben you owe me 12 for the shirt        -> Ben owes Ana 12.00 | shirt
    I owe ben 5 and cleo 7                  -> Ana owes Ben 5.00; Ana owes Cleo 7.00
    ben owes me 10 and I owe cleo 5         -> Ben owes Ana 10.00; Ana owes Cleo 5.00
    ben and cleo owe me 10 each             -> Ben owes Ana 10.00; Cleo owes Ana 10.00
    gave ben 20, he'll pay me back          -> Ben owes Ana 20.00
    Бен занял у меня 30                     -> Ben owes Ana 30.00
    Клео заняла мне 30                      -> Ana owes Cleo 30.00
    с Бена 10 за кофе                       -> Ben owes Ana 10.00 | кофе
    paguei 18 pelo ben                      -> Ben owes Ana 18.00
    ben me pagó el taxi, 12                 -> Ana owes Ben 12.00 | taxi
    ben me pagó 12 del taxi                 -> Ben repaid Ana 12.00
    a cleo me pagou os 28 que devia         -> Cleo repaid Ana 28.00
    paid back the 30 I borrowed from cleo   -> Ana repaid Cleo 30.00
    перевела Бену долг 20                   -> Ana repaid Ben 20.00
    dev paid cleo back 10                   -> Dev repaid Cleo 10.00
    dinner 60 / ben 20 / cleo 25 / me 15    -> 60.00 | dinner | for Ben=2000, Cleo=2500, Ana=1500
    dinner 60 / paid by ben / except dev    -> 60.00 | dinner | by Ben | everyone | except Dev
    pizza 20 / beer 12 / 32                 -> 20.00 | pizza; 12.00 | beer
    lidl: / milk 2 / bread 3 / total 5      -> 5.00 | lidl: milk, bread
    hut 60 / ben 20 / me 40 / bus 12        -> 60.00 | hut | for Ben=2000, Ana=4000; 12.00 | bus
    dinner 60 / tip 10%                     -> 66.00 | dinner
    bar 90: ben 20, cleo 10, rest mine      -> 90.00 | bar | for Ana, Ben=2000, Cleo=1000
    coffee 3 euros 50 cents                 -> 3.50 | coffee
    хлеб 2 евро 20 центов                   -> 2.20 | хлеб
    20 eur 12 beers                         -> 20.00 | 12 beers
    taxi 30 not with ben                    -> 30.00 | taxi | everyone | except Ben
    taxi 30 nobody but ben                  -> 30.00 | taxi | for Ben
    dinner 60 / 15 each                     -> 60.00 | dinner
    rent 900 each month                     -> 900.00 | rent each month
    Бен заплатил 30 за себя и Клео          -> 30.00 | by Ben | for Ben, Cleo
    vitamin c 8                             -> 8.00 | vitamin c
    30 pizza with olives                    -> 30.00 | pizza with olives
    sent ben money for the taxi 12          -> Ana repaid Ben 12.00
    12.50 Café, “Ü” with @ben               -> 12.50 | Café, “Ü” | with Ben
    pizza 20 / beer 12 / total 32           -> 20.00 | pizza; 12.00 | beer
""")
def test_a_sentence_whose_every_word_is_explained_is_sure(text, understood):
    assert read(text) == (True, [understood])


@table("""
    30 pizza and a half              -> 30.00 | pizza
    gift for ben 30                  -> 30.00 | gift | for Ben
    gift for ben 30                  -> 30.00 | gift for ben
    ben's ticket 20                  -> 20.00 | ticket | for Ben
    dinner 80 ben                    -> 80.00 | dinner | by Ben
    taxi with ben and gus 30         -> 30.00 | taxi | with Ben, new gus
    lunch 45 split 3 ways            -> 45.00 | lunch | everyone | except Cleo
    dinner 90, 30 each               -> 90.00 | dinner
    dinner 120/4                     -> 120.00 | dinner
    dinner 80, ben owes me           -> 80.00 | dinner | with Ben
    dinner 60, ben paid for the wine -> 60.00 | dinner for the wine | by Ben
    we took a taxi 20, me and ben    -> 20.00 | taxi | for Ana, Ben
    pizza 20, beer 10, taxi 10       -> 40.00 | pizza, beer, taxi
    pizza night 40, beer 12          -> 52.00 | pizza night, beer
    rent 2025 plus wifi 30           -> 2055.00 | rent plus wifi
    taxi 15 drinks 30                -> 45.00 | taxi drinks
    taxi 20 bus 8                    -> 28.00 | taxi bus
    lunch 30-40                      -> 40.00 | lunch 30
    3 pizzas                         -> 3.00 | pizzas
    2x coffee 7                      -> 14.00 | 2x coffee
    dinner 80 plus tip               -> 80.00 | dinner plus tip
    shoes 80 with 20% off            -> 64.00 | shoes
    food 60, 12 is dev's             -> 60.00 | food | everyone | for Dev +1200
    ben and cleo owe me 30           -> Ben owes Ana 30.00; Cleo owes Ana 30.00
    ben owes cleo 5 and dev 7        -> Ben owes Cleo 5.00; Ben owes Dev 7.00
    settled up with ben 40           -> Ben repaid Ana 40.00
    заплатила Клео 20                -> 20.00 | by Cleo
    sold the tent 40                 -> -40.00 | sold the tent
    someone paid 60 for gas          -> 60.00 | someone for gas
    pizza 20 with ben, bus 4 with me -> 20.00 | pizza | with Ben; 4.00 | bus | with Ana
    pizza 20 / beer 12 / total 35    -> 35.00 | pizza, beer
    coffee 3 euros 50                -> 3.50 | coffee
    sent ben flowers 30              -> 30.00 | sent ben flowers | for Ben
    got pizza from ben 20            -> Ben repaid Ana 20.00
    ben already paid me, dinner 60   -> Ben repaid Ana 60.00
    ben now owes me 20               -> Ben owes Ana 20.00
    a ben le deben 20                -> Ana owes Ben 20.00
    le pedí 20 a ben                 -> Ana owes Ben 20.00
    Бен мне 20                       -> Ben repaid Ana 20.00
    dinner 66 (tip 6)                -> 66.00 | dinner
    cerveja 8 a unidade              -> 8.00 | cerveja
    hotel 80 la noche                -> 80.00 | hotel la noche
    lunch 12 alone                   -> 12.00 | lunch | for Ana
    B paid 30 taxi                   -> 30.00 | taxi | by Ben
    taxi 30 with benji               -> 30.00 | taxi | with Ben
    dinner 60 with john              -> 60.00 | dinner | with new john
    credit 30 from amazon            -> -30.00 | credit from amazon
    refund fee 10                    -> 10.00 | refund fee
    food 30 / milk 10 / bread 20     -> 30.00 | food
    3 ночи 6000 за отель             -> 6000.00 | 3 ночи отель
    2 pizzas 80 a entrega            -> 80.00 | 2 pizzas entrega
""")
def test_a_sentence_that_leaves_something_open_is_asked_about(text, understood):
    is_sure, readings = read(text)
    assert not is_sure
    assert understood in readings


@pytest.mark.parametrize(
    "text",
    [
        "cleo paid last time, dinner 80",
        "got paid 200 for the gig",
        "dinner 60 company card",
        "ben returned the shoes, got 40 back",
        "ben me cobró 20",
        "le di un regalo a ben 30",
        "mandei flores pra cleo 30",
        "дала Бену книгу 15",
        "ben no longer owes me 20",
        "ben owes me 20 less",
        "sent ben 20 but it failed",
        "dinner 60 each couple",
        "cena 30 por pareja",
        "a mãe do ben pagou 50 jantar",
        "la madre de ben pagó 50 cena",
        "ben bought himself a hat 20",
        "Бен купил себе кепку 20",
        "клео 1990 должна 4526 за кофе",
        "Ben owes 6 at 9.30",
        "Ben debe 6 a 39,16",
        "TANK TOP 15",
        "15 ALL OF US PIZZA",
        "30 pizza y la mitad",
        "119,66 Ben gave and half",
        "1 200кофе",
        "4 443 332.11кофе",
    ],
)
def test_a_sentence_that_only_looks_like_a_known_one_is_not_recorded(text):
    assert not read(text)[0]


def test_a_headcount_is_not_made_up_with_a_speaker_who_is_left_out():
    is_sure, [best, *_] = read("60 dinner for 2 with Ben, I didn't eat")
    assert (is_sure, best) == (False, "60.00 | dinner | with Ben | except Ana")


def test_no_debt_of_a_list_is_zero():
    with pytest.raises(AmountNotPositive):
        read("ben owes me 10, cleo 0")


def test_a_draft_offers_no_reading_that_nothing_hints_at():
    assert read("ben paid me back 20 of 50")[1][0] == "Ben repaid Ana 20.00"
    assert read("ben owes me 20 in total") == (False, ["Ben owes Ana 20.00"])
    assert all("repaid" not in each for each in read("taxi 30 maybe with ben")[1])
    assert all("75.00" not in each for each in read("dinner 60, ben already gave me 15")[1])


def test_a_month_is_the_period_of_a_bill_only_if_someone_was_away():
    away = replace(group(), absences=(Period(date(2026, 3, 3), date(2026, 3, 9)),))
    march = "2026-03-01 to 2026-03-31"
    assert read("power for march 90") == (True, ["90.00 | power for march"])
    assert read("power for april 90", away) == (True, ["90.00 | power for april"])
    assert read("power for march 90", away) == (True, [f"90.00 | power for march | {march}"])
    assert read("rent for march 90", away) == (
        False,
        [f"90.00 | rent for march | {march}", "90.00 | rent for march"],
    )


def test_a_price_for_each_counts_who_really_shares():
    couple = Member(5, "Eli", "eli", 105, weight=2)
    assert read("museum 10 each", group(stays_home=frozenset({4}))) == (True, ["30.00 | museum"])
    assert read("museum 10 each", group(couple)) == (True, ["60.00 | museum"])


def test_a_member_whose_name_is_a_common_word_is_meant_only_with_a_capital_or_a_keyword():
    context = group(Member(5, "Bill"))
    assert read("water bill 30", context) == (True, ["30.00 | water bill"])
    assert read("taxi 30 with bill", context) == (True, ["30.00 | taxi | with Bill"])
    assert not read("water Bill 30", context)[0]


@pytest.mark.parametrize(("heading", "is_sure"), [("Recorded at once", True), ("A draft", False)])
def test_the_examples_in_the_manual_are_read_as_it_says(heading, is_sure):
    page = (Path(__file__).parents[2] / "docs/sentences.md").read_text("utf-8")
    rows = re.findall(r"^\|.*", page.split(f"## {heading}\n")[1].split("\n## ")[0], re.MULTILINE)
    examples = re.findall("`(.+?)`", " ".join(rows))
    assert len(examples) > 10
    assert [text for text in examples if read(text)[0] != is_sure] == []
