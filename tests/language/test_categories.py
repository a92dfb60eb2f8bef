import pytest

from bot.language.values.lookups import category_of_tag, suggest_category


@pytest.mark.parametrize(
    ("language", "title", "category"),
    [
        ("en", "Taxi to dinner", "transport"),
        ("en", "2nd PIZZA!", "food"),
        ("en", "barber", None),
        ("en", "cena", None),
        ("es", "Cena", "food"),
        ("es", "hotel", "stay"),
        ("ru", "такси домой", "transport"),
        ("pt_BR", "farmacia", "health"),
    ],
)
def test_the_first_whole_word_suggests_the_category(language, title, category):
    assert suggest_category(title, language) == category


@pytest.mark.parametrize(
    ("tag", "category"),
    [("food", "food"), ("еда", "food"), ("saude", "health"), ("pizza", "pizza"), ("кот", "кот")],
)
def test_a_tag_names_a_built_in_category_in_any_language_or_stays_its_own(tag, category):
    assert category_of_tag(tag) == category
