"""Lines that are understood at once. Parts are shown in minor units."""

import pytest

from bot.language.sentence.message import read_correction, read_expenses
from bot.language.text.typed import Pick, Typed
from domain.core.model.members import Member, Newcomer, Standing
from tests.language.group import add, group, told


def table(rows):
    pairs = [row.strip().split(" -> ") for row in rows.strip().splitlines()]
    return pytest.mark.parametrize(("text", "understood"), [(a.strip(), b) for a, b in pairs])


@table("""
    30 pizza                               -> 30.00 EUR | pizza
    pizza 30                               -> 30.00 EUR | pizza
    30 taxi with @ben @cleo                -> 30.00 EUR | taxi | with Ben, Cleo
    30 taxi @ben @cleo                     -> 30.00 EUR | taxi | with Ben, Cleo
    30 tickets for @ben @cleo              -> 30.00 EUR | tickets | for Ben, Cleo
    30 wine except @cleo                   -> 30.00 EUR | wine | everyone | except Cleo
    30 lunch by @ben                       -> 30.00 EUR | lunch | by Ben
    Ben paid 30 lunch                      -> 30.00 EUR | lunch | by Ben
    2400 villa by me=1500 @ben=900         -> 2400.00 EUR | villa | by Ana=150000, Ben=90000
    30 lunch for @ben=12 @cleo=8 me        -> 30.00 EUR | lunch | for Ben=1200, Cleo=800, Ana
    30 lunch for @ben=40% me=60%           -> 30.00 EUR | lunch | for Ben=40%, Ana=60%
    60 room for @ben x2 @cleo x3 me        -> 60.00 EUR | room | for Ben x2, Cleo x3, Ana
    96 groceries for all @ben +14          -> 96.00 EUR | groceries | everyone | for Ben +1400
    850 czk taxi                           -> 850.00 CZK | taxi
    €30 taxi                               -> 30.00 EUR | taxi
    ₹1,433 dinner                          -> 1433.00 INR | dinner
    850 czk = 35.12 eur taxi               -> 35.12 EUR | was 850.00 CZK | taxi
    12.5+7*2 snacks                        -> 26.50 EUR | snacks
    1.5k rent                              -> 1500.00 EUR | rent
    -30 deposit back                       -> -30.00 EUR | deposit back
    30 bus yesterday #transport            -> 30.00 EUR | bus | on 2026-07-09 | #transport
    30 bus on 3 july                       -> 30.00 EUR | bus | on 2026-07-03
    30 bus on 2026-07-03                   -> 30.00 EUR | bus | on 2026-07-03
    214 power from 2026-01-01 to 2026-03-31 -> 214.00 EUR | power | 2026-01-01 to 2026-03-31
""")
def test_each_form_of_the_grammar(text, understood):
    assert add(text) == understood


@table("""
    30 TAXI WITH @BEN                      -> 30.00 EUR | TAXI | with Ben
    30 taxi with ben, cleo and me.         -> 30.00 EUR | taxi | with Ben, Cleo, Ana
    30 taxi with Dev Patel & Ben           -> 30.00 EUR | taxi | with Dev Patel, Ben
    30 taxi with 🎉@ben 👩‍👧 @cleo!          -> 30.00 EUR | taxi | with Ben, Cleo
    30 taxi with@ben@cleo                  -> 30.00 EUR | taxi | with Ben, Cleo
    30 taxi me @ben @ben                   -> 30.00 EUR | taxi | with Ana, Ben
    @ben 30 taxi                           -> 30.00 EUR | taxi | with Ben
    taxi with @ben: 30                     -> 30.00 EUR | taxi | with Ben
    30 with @ben flowers                   -> 30.00 EUR | flowers | with Ben
    30 taxi with @ben to the airport       -> 30.00 EUR | taxi to the airport | with Ben
    30 taxi with @ben july 3               -> 30.00 EUR | taxi | with Ben | on 2026-07-03
    30 pizza with cheese @ben              -> 30.00 EUR | pizza with cheese | with Ben
    30 cake for me                         -> 30.00 EUR | cake | for Ana
    30 cake for Ben and Cleo               -> 30.00 EUR | cake | for Ben, Cleo
    30 beer for drinkers                   -> 30.00 EUR | beer | for Ben, Dev Patel
    30 beer for drinkers @ben x2           -> 30.00 EUR | beer | for Ben x2, Dev Patel
    30 beer for drinkers except @ben       -> 30.00 EUR | beer | for Dev Patel | except Ben
    30 beer for all but Ben                -> 30.00 EUR | beer | everyone | except Ben
    30 beer @ben x2 without Cleo           -> 30.00 EUR | beer | everyone | for Ben x2 | except Cleo
    I paid 30 for pizza                    -> 30.00 EUR | pizza | by Ana
    paid 30 for pizza                      -> 30.00 EUR | pizza
    30 lunch paid by Ben                   -> 30.00 EUR | lunch | by Ben
    Ben and I paid 30 taxi                 -> 30.00 EUR | taxi | by Ben, Ana
    30 taxi with @cleo, Ben paid           -> 30.00 EUR | taxi | by Ben | with Cleo
    30 taxi @cleo I paid                   -> 30.00 EUR | taxi | by Ana | with Cleo
    30 taxi @cleo paid by Ben              -> 30.00 EUR | taxi | by Ben | with Cleo
    30 lunch for @ben = 12,50, @cleo: €8   -> 30.00 EUR | lunch | for Ben=1250, Cleo=800
    30 lunch for @ben 12 @cleo 18          -> 30.00 EUR | lunch | for Ben=1200, Cleo=1800
    lunch 30 for Ben 12, Cleo 18           -> 30.00 EUR | lunch | for Ben=1200, Cleo=1800
    30 hut by me 20,50 and Ben 9,50        -> 30.00 EUR | hut | by Ana=2050, Ben=950
    30 lunch for @ben=4+8 me 60%           -> 30.00 EUR | lunch | for Ben=1200, Ana=60%
    60 room for Ben 2x, Cleo ×1.5 + 4      -> 60.00 EUR | room | for Ben x2, Cleo x3/2 +400
    30 lunch for all @ben -5               -> 30.00 EUR | lunch | everyone | for Ben -500
    refund for @ben -30                    -> -30.00 EUR | refund | for Ben
    -30 back for @ben=-10 me               -> -30.00 EUR | back | for Ben=1000, Ana
    850 czk = 35 taxi for @ben=425 czk me  -> 35.00 EUR | was 850.00 CZK | taxi | for Ben=1750, Ana
    30 taxi with @dan @Gus_K @gus_k        -> 30.00 EUR | taxi | with new dan, new Gus_K
""")
def test_people_are_read_as_they_are_really_typed(text, understood):
    assert add(text) == understood


@pytest.mark.parametrize(
    "title",
    [
        "gift for the host", "rent for July",
        "gift for Mom", "tickets for Hamilton", "Pizza For Dinner", "rent for July and August",
        "bus for Rome trip", "pizza with cheese", "sheets for bed", "pass for all zones",
        "Fish and chips", "100% juice", "hotel half board", "terminal 2", "all you can eat",
        "7-eleven", "2nd round", "A1 toll", "COVID-19 test", "0.5l beer", "dinner at 7:30",
        "dinner at Ben's", "table #12", "H&M",
        "Ben and Jerry ice cream", "ben@example.com", "coffee@work", "top",
        "may rent", "rent july 2026", "sunday roast", "tickets for tomorrow", "yesterday's bread",
        "tickets for 3 august", "taxi (airport)", "<b>bold</b>", "चाय", "Cafe\u0301 🎉",
    ],
)  # fmt: skip
def test_an_ordinary_title_is_kept_whole_and_asks_nothing(title):
    assert add(f"45 {title}") == f"45.00 EUR | {title}"


@table("""
    7-eleven 30          -> 30.00 EUR | 7-eleven
    7-eleven 30 may      -> 30.00 EUR | 7-eleven may
    30 may rent          -> 30.00 EUR | may rent
    rent july 30         -> 30.00 EUR | rent july
    pizza - 30           -> 30.00 EUR | pizza
    pizza: 30.           -> 30.00 EUR | pizza
    pizza (30)           -> 30.00 EUR | pizza
    30 - 2nd round       -> 30.00 EUR | 2nd round
    30,- Brot            -> 30.00 EUR | Brot
    30/3 pizza           -> 10.00 EUR | pizza
    2 pizzas €30         -> 30.00 EUR | 2 pizzas
    2 pizzas 30 usd      -> 30.00 USD | 2 pizzas
    12 TOP shirt         -> 12.00 TOP | shirt
    dinner 1 659,84      -> 1659.84 EUR | dinner
    1 000eur rent        -> 1000.00 EUR | rent
    1 000 rent           -> 1000.00 EUR | rent
    50 330ml cans        -> 50.00 EUR | 330ml cans
    午饭30元             -> 30.00 CNY | 午饭
    -850 czk = 35 taxi   -> -35.00 EUR | was -850.00 CZK | taxi
    12+18 = 30 snacks    -> 30.00 EUR | snacks
    30                   -> 30.00 EUR
    2 pizzas 30          -> 30.00 EUR | 2 pizzas
    room 12 - 300        -> 300.00 EUR | room 12
    table 5 czk 850      -> 850.00 CZK | table 5
    Euro 2024 tickets 30 -> 30.00 EUR | Euro 2024 tickets
    1/2 chicken 12       -> 12.00 EUR | 1/2 chicken
    4.50 x2 beer         -> 9.00 EUR | beer
    twenty-five for gas  -> 25.00 EUR | gas
    480 mexican pesos    -> 480.00 MXN
""")
def test_the_amount_is_found_wherever_it_stands(text, understood):
    assert add(text) == understood


def test_odd_spaces_and_invisible_marks_change_nothing():
    assert add("\u200f30\u00a0\ttaxi\u2003 with\u200b@ben\u200e") == "30.00 EUR | taxi | with Ben"


@table("""
    3 july                   -> on 2026-07-03
    July 3rd                 -> on 2026-07-03
    on the 3rd of July, 2025 -> on 2025-07-03
    on 11 july               -> on 2025-07-11
    on 29 feb                -> on 2024-02-29
    25/06                    -> on 2026-06-25
    03.07.2026               -> on 2026-07-03
    on monday                -> on 2026-07-06
    last friday              -> on 2026-07-03
    3 days ago               -> on 2026-07-07
    from yesterday           -> on 2026-07-09
    on the 28th              -> on 2026-06-28
    28.06                    -> on 2026-06-28
    tuesday                  -> on 2026-07-07
    between 3 and 10 feb     -> 2026-02-03 to 2026-02-10
    3-10 feb                 -> 2026-02-03 to 2026-02-10
    from jan to mar          -> 2026-01-01 to 2026-03-31
    2026-07-01 - 2026-07-20  -> 2026-07-01 to 2026-07-20
""")
def test_a_date_without_a_year_is_the_most_recent(text, understood):
    assert add(f"30 bus {text}") == f"30.00 EUR | bus | {understood}"


@pytest.mark.parametrize(
    ("language", "text", "understood"),
    [
        ("es", "30 cena con @ben y Cleo ayer", "cena | with Ben, Cleo | on 2026-07-09"),
        ("es", "30 cena para todos menos Ben", "cena | everyone | except Ben"),
        ("es", "30 cena conmigo pagado por Cleo", "cena | by Cleo | with Ana"),
        ("es", "Ben pagó 30 cena el 3 de julio", "cena | by Ben | on 2026-07-03"),
        ("es", "30 cena en el mar hace 2 días", "cena en el mar | on 2026-07-08"),
        ("es", "30 luz del 3 al 24 de febrero", "luz | 2026-02-03 to 2026-02-24"),
        ("es", "30 cena la pagué yo esta noche", "cena | by Ana | on 2026-07-10"),
        ("es", "30 cena la pagó @ben a medias con Cleo", "cena | by Ben | with Cleo"),
        ("es", "30 cena para @ben y para mí", "cena | for Ben, Ana"),
        ("es", "30 cena todos menos yo", "cena | everyone | except Ana"),
        ("es", "30 cena entre nosotros", "cena | everyone"),
        ("es", "30 bus 03/07", "bus | on 2026-07-03"),
        ("ru", "30 такси с Аней и @ben вчера", "такси | with Аня, Ben | on 2026-07-09"),
        ("ru", "Аня заплатила 30 за такси 3 июля", "такси | by Аня | on 2026-07-03"),
        ("ru", "30 такси кроме Ани платил Ben", "такси | by Ben | everyone | except Аня"),
        ("ru", "30 свет с 3 по 24 февраля", "свет | 2026-02-03 to 2026-02-24"),
        ("pt_BR", "30 jantar com o Ben e a Cleo", "jantar | with Ben, Cleo"),
        ("pt_BR", "30 táxi na segunda-feira pra mim", "táxi | for Ana | on 2026-07-06"),
        ("ru", "30 taxi for @ben and me on 3 july", "taxi | for Ben, Ana | on 2026-07-03"),
        ("en", "30 cena con Ben y Cleo", "cena | with Ben, Cleo"),
        ("en", "30 такси с Беном", "такси | with Ben"),
        ("pt_BR", "30 tapas, no Dev this time", "tapas | everyone | except Dev Patel"),
    ],
)  # fmt: skip
def test_keywords_follow_the_language_and_english_always_works(language, text, understood):
    context = group(Member(5, "Аня"), language=language)
    assert add(text, context=context) == f"30.00 EUR | {understood}"


def test_names_match_without_accents_decoration_or_standing():
    context = group(
        Member(5, "🌸 José-María", standing=Standing.LEFT),
        Member(6, "李明", user_id=106, standing=Standing.ONLOOKER),
        Member(7, "The Dude"),
    )
    assert add("30 gift for the host with jose-maria, 李明", context=context) == (
        "30.00 EUR | gift for the host | with 🌸 José-María, 李明"
    )


def test_a_picked_mention_is_a_person_whatever_it_reads():
    text = "🎉 30 Top 2 and May x2"
    picks = (Pick(5, 10, 102, "Benjamin"), Pick(15, 18, 900, "May"))
    (reading,) = read_expenses(Typed(text, picks), group())
    assert told(reading) == "30.00 EUR | 🎉 | with Ben, new May x2"
    assert reading.sharers[1].who == Newcomer("May", None, 900)


def test_each_line_is_an_expense_with_its_own_picks():
    text = "1. 30 pizza\r\n\n  2) beer 12 for Zoe\n/add 5 tip"
    picks = (Pick(text.index("Zoe"), text.index("Zoe") + 3, 900, "Zoe"),)
    assert add(text, picks=picks).splitlines() == [
        "30.00 EUR | pizza",
        "12.00 EUR | beer | for new Zoe",
        "5.00 EUR | tip",
    ]


@table("""
    35                -> 35.00 EUR
    team dinner       -> team dinner
    by @ben           -> by Ben
    for @ben=12 me    -> for Ben=1200, Ana
    for all           -> everyone
    3 july            -> on 2026-07-03
    #Food             -> #food
    35 usd yesterday  -> 35.00 USD | on 2026-07-09
""")
def test_a_correction_says_only_what_changes(text, understood):
    assert told(read_correction(Typed(text), group())) == understood
