from dataclasses import replace
from datetime import date

import pytest

from bot.language.commands.repeats import read_order
from bot.language.commands.timings import read_timing
from bot.language.text.ambiguities import WhichDates
from bot.language.text.typed import Typed
from domain.schedules.model.schedules import UnclearTiming
from tests.language.group import group

WEDNESDAY = date(2026, 2, 4)


def read(text, language="en"):
    context = replace(group(language=language), today=WEDNESDAY)
    timing, rest = read_timing(Typed(text), context, needs_amount=True)
    return timing.recurrence(WEDNESDAY), " ".join(rest.text.split())


@pytest.mark.parametrize(
    ("language", "text", "days", "rest"),
    [
        ("en", "weekly 60 cleaner on fridays", "02-06 02-13 02-20", "60 cleaner"),
        ("en", "60 cleaner fridays", "02-06 02-13 02-20", "60 cleaner"),
        ("en", "weekly fri 60 cleaner", "02-06 02-13 02-20", "60 cleaner"),
        ("en", "weekly 9 sat tv", "02-04 02-11 02-18", "9 sat tv"),
        ("en", "60 a week cleaner from monday", "02-09 02-16 02-23", "60 cleaner"),
        ("en", "every other friday 60 cleaner", "02-06 02-20 03-06", "60 cleaner"),
        ("en", "every 2 weeks on monday 60 veg", "02-09 02-23 03-09", "60 veg"),
        ("en", "fortnightly 60 veg", "02-04 02-18 03-04", "60 veg"),
        ("en", "8 milk on mondays and thursdays", "02-05 02-09 02-12", "8 milk"),
        ("es", "8 leche los lunes y jueves", "02-05 02-09 02-12", "8 leche"),
        ("pt_BR", "8 leite às segundas e quintas", "02-05 02-09 02-12", "8 leite"),
        ("pt_BR", "8 leite dia 1 de cada mês", "03-01 04-01", "8 leite"),
        ("ru", "8 молоко по понедельникам и четвергам", "02-05 02-09 02-12", "8 молоко"),
        ("en", "mon-fri 4 parking", "02-04 02-05 02-06 02-09", "4 parking"),
        ("en", "every weekday 4 parking", "02-04 02-05 02-06 02-09", "4 parking"),
        ("en", "every 10 days 5 water", "02-04 02-14 02-24", "5 water"),
        ("en", "1st of every month 1800 rent", "03-01 04-01 05-01", "1800 rent"),
        ("en", "monthly 1st 800 rent", "03-01 04-01 05-01", "800 rent"),
        ("en", "rent 1800 on the first of the month", "03-01 04-01", "rent 1800"),
        ("en", "rent 1800/month, due the 5th", "02-05 03-05", "rent 1800"),
        ("en", "every 15th 30 wifi", "02-15 03-15", "30 wifi"),
        ("en", "every month on the 10 30 wifi", "02-10 03-10", "30 wifi"),
        ("en", "monthly on the 31st 30 wifi", "02-28 03-31 04-30", "30 wifi"),
        ("en", "last day of each month 30 wifi", "02-28 03-31 04-30", "30 wifi"),
        ("en", "30 wifi at the end of the month", "02-28 03-31 04-30", "30 wifi"),
        ("en", "30 wifi monthly on the 5th from april", "04-05 05-05", "30 wifi"),
        ("en", "monthly from next month 30 wifi", "03-01 04-01", "30 wifi"),
        ("en", "quarterly from 1 march 90 water", "03-01 06-01 09-01", "90 water"),
        ("en", "monthly 20 daily paper", "02-04 03-04", "20 daily paper"),
        ("en", "monthly 10 each gym", "02-04 03-04", "10 each gym"),
        ("en", "monthly 40 sofa for 3 months", "02-04 03-04 04-04 end", "40 sofa"),
        ("en", "weekly 40 yoga 2 times", "02-04 02-11 end", "40 yoga"),
        ("en", "monthly power 1 time", "02-04 end", "power"),
        ("en", "1 time a month 50 time share", "02-04 03-04", "50 time share"),
        ("es", "cada mes luz 1 vez", "02-04 end", "luz"),
        ("es", "una vez al mes 40 luz", "02-04 03-04", "40 luz"),
        ("pt_BR", "1 vez por semana 60 faxina", "02-04 02-11", "60 faxina"),
        ("en", "monthly 40 sofa until end of march", "02-04 03-04 end", "40 sofa"),
        ("en", "quarterly 9 tax till the end of the year", "02-04 05-04 08-04 11-04 end", "9 tax"),
        ("es", "60 limpieza todos los viernes", "02-06 02-13", "60 limpieza"),
        ("es", "semanal 60 limpieza los viernes", "02-06 02-13", "60 limpieza"),
        ("es", "el 5 de cada mes 900 alquiler", "02-05 03-05", "900 alquiler"),
        ("es", "900 al mes alquiler el día 1", "03-01 04-01", "900 alquiler"),
        ("es", "cada dos semanas 60 huerta", "02-04 02-18", "60 huerta"),
        ("es", "cada mes desde el 1 de marzo 900 piso", "03-01 04-01", "900 piso"),
        ("ru", "уборка 60 по пятницам", "02-06 02-13", "уборка 60"),
        ("ru", "каждую пятницу 60 уборка", "02-06 02-13", "60 уборка"),
        ("ru", "1 числа каждого месяца 900 аренда", "03-01 04-01", "900 аренда"),
        ("ru", "аренда 900 в месяц 5-го числа", "02-05 03-05", "аренда 900"),
        ("ru", "раз в две недели 60 уборка", "02-04 02-18", "60 уборка"),
        ("pt_BR", "todo dia 5 aluguel 900", "02-05 03-05", "aluguel 900"),
        ("pt_BR", "todo dia 5 café", "02-04 02-05", "5 café"),
        ("pt_BR", "faxina 60 às sextas-feiras", "02-06 02-13", "faxina 60"),
        ("pt_BR", "toda sexta 60 faxina", "02-06 02-13", "60 faxina"),
        ("pt_BR", "mensal 40 sofá por 2 meses", "02-04 03-04 end", "40 sofá"),
    ],
)
def test_the_days_are_read_and_none_of_their_words_is_left(language, text, days, rest):
    recurrence, left = read(text, language)
    falls = [recurrence.occurrence(index) for index in range(len(days.split()))]
    assert (" ".join(f"{day:%m-%d}" if day else "end" for day in falls), left) == (days, rest)


@pytest.mark.parametrize(
    "text",
    [
        "first friday of every month 30 club",
        "every 3rd tuesday 30 club",
        "monthly 30 club on the last friday",
        "monthly 30 club on fridays",
        "twice a month 30 club",
        "3 times a week 8 milk",
        "on the 1st and 15th 30 club",
        "bimonthly 30 water",
        "yearly pass 30 monthly",
        "monthly 30 club until christmas",
        "every now and then 30 club",
    ],
)
def test_days_that_cannot_be_kept_never_become_a_title(text):
    with pytest.raises(UnclearTiming):
        read(text)


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("en", "monthly from 2026-07-01 1800 rent", "monthly 2026-07-01 None 1800 rent"),
        ("en", "900 monthly from 1 July", "monthly 2026-07-01 None 900"),
        ("en", "monthly from 1 june 900 rent", "monthly 2026-06-01 None 900 rent"),
        ("en", "monthly from july 1800 rent until may", "monthly 2026-07-01 2027-05-31 1800 rent"),
        ("en", "once a year starting on 1 july 9 tv", "yearly 2026-07-01 None 9 tv"),
        ("en", "yearly from 2026-07-01 to 2030-07-01 9 tv", "yearly 2026-07-01 2030-07-01 9 tv"),
        ("en", "monthly from 2026-07-01 - 12.05 tv", "monthly 2026-07-01 None - 12.05 tv"),
        ("en", "monthly 40 monthly pass", "monthly None None 40 monthly pass"),
        ("en", "weekly 30 bus from Brno to May", "weekly None None 30 bus from Brno to May"),
        *(
            (language, text, "monthly 2026-07-01 2026-12-31 900 piso")
            for language, text in [
                ("es", "cada mes desde el 1 de julio hasta el 31 de diciembre 900 piso"),
                ("es", "todos los meses a partir del 1 de julio 900 piso hasta diciembre"),
                ("ru", "каждый месяц с 1 июля до 31 декабря 900 piso"),
                ("pt_BR", "todo mês a partir de 1 de julho até 31 de dezembro 900 piso"),
                ("ru", "monthly from 1 july until 31 december 900 piso"),
            ]
        ),
    ],
)
def test_a_first_and_a_last_day_are_told_from_the_expense(language, text, expected):
    context = replace(group(language=language), today=date(2026, 6, 17))
    timing, rest = read_timing(Typed(text), context, needs_amount=True)
    assert f"{timing.frequency} {timing.first} {timing.until} {rest.text}" == expected


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("en", "every 2 weeks on friday 5 milk"),
        ("es", "cada 2 semanas el viernes 5 milk"),
        ("pt_BR", "a cada 2 semanas na sexta 5 milk"),
        ("ru", "раз в 2 недели по пятницам 5 milk"),
    ],
)
def test_the_refusals_example_works_in_each_language(language, text):
    recurrence, rest = read(text, language)
    assert (recurrence.occurrence(1), rest) == (date(2026, 2, 20), "5 milk")


@pytest.mark.parametrize(
    "text",
    ["monthly 2nd floor 800", "monthly 800 rent until 2027", "monthly from 1 august 900 rent"],
)
def test_a_day_with_two_readings_is_asked_about(text):
    with pytest.raises(WhichDates):
        read(text)


@pytest.mark.parametrize(
    ("text", "order"),
    [
        ("pause #2", ("pause", (2,), "")),
        ("2 stop", ("stop", (2,), "")),
        ("cancel the rent, please", ("stop", (1,), "")),
        ("rent", ("show", (1,), "")),
        ("change rent to 1900", ("edit", (1,), "to 1900")),
        ("1 add @ben", ("edit", (1,), "add @ben")),
        ("skip the next phone", ("skip", (2, 3), "")),
        ("skip phone ben", ("skip", (3,), "")),
        ("stop", ("stop", (), "")),
        ("add 50 gym monthly", ("new", (), "50 gym monthly")),
        ("rent 1800 monthly", None),
        ("60 cleaner", None),
    ],
)
def test_an_order_names_its_target_by_number_or_title(text, order):
    found = read_order(Typed(text), group(), {1: "Rent", 2: "phone Ana", 3: "phone Ben"})
    assert (found and (found.verb, found.numbers, found.rest.text)) == order


@pytest.mark.parametrize(
    ("language", "text"), [("es", "Pausa #2"), ("ru", "пауза 2"), ("pt_BR", "pausar 2")]
)
def test_an_order_takes_the_groups_language(language, text):
    order = read_order(Typed(text), group(language=language), {})
    assert (order.verb, order.numbers) == ("pause", (2,))
