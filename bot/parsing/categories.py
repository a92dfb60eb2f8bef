"""The built-in categories, and the words that suggest each. All but English is model-translated."""

from functools import cache

from bot.parsing.tokens import keys_of

# The first word of each row is the category's name in that language.
_WORDS = {
    "en": {
        "food": "food lunch dinner breakfast brunch pizza pizzas burger burgers sushi restaurant "
        "takeaway takeout snack snacks kebab tacos sandwich sandwiches meal cake pasta ramen cafe",
        "groceries": "groceries grocery supermarket market bread milk eggs fruit vegetables "
        "lidl aldi tesco carrefour costco",
        "drinks": "drinks drink beer beers wine bar pub coffee coffees tea cocktail cocktails",
        "transport": "transport taxi cab uber lyft bus train metro subway tram flight flights "
        "ferry fuel petrol gasoline diesel toll tolls parking car scooter",
        "stay": "stay hotel hostel airbnb villa room accommodation camping campsite motel",
        "rent": "rent",
        "utilities": "utilities electricity power internet wifi heating broadband",
        "fun": "fun cinema movie movies concert museum theatre theater party bowling karaoke "
        "festival club tour skiing netflix spotify",
        "shopping": "shopping clothes shoes gift gifts souvenir souvenirs furniture ikea amazon",
        "health": "health pharmacy medicine doctor dentist hospital gym sunscreen",
    },
    "es": {
        "food": "comida almuerzo cena desayuno restaurante tapas hamburguesa hamburguesas",
        "groceries": "supermercado súper mercado mercadona pan leche fruta verduras",
        "drinks": "bebidas cerveza cervezas cañas vino copas café cafés",
        "transport": "transporte autobús tren vuelo vuelos gasolina peaje aparcamiento coche",
        "stay": "alojamiento hostal habitación",
        "rent": "alquiler renta arriendo",
        "utilities": "servicios luz electricidad calefacción",
        "fun": "ocio cine concierto museo teatro fiesta",
        "shopping": "compras ropa zapatos regalo regalos muebles",
        "health": "salud farmacia médico dentista medicinas gimnasio",
    },
    "ru": {
        "food": "еда обед ужин завтрак пицца пиццу суши ресторан кафе шаурма бургер бургеры",
        "groceries": "продукты супермаркет рынок хлеб молоко фрукты овощи",
        "drinks": "напитки пиво вино бар кофе чай коктейли",
        "transport": "транспорт такси автобус поезд метро самолёт бензин парковка электричка",
        "stay": "жильё отель гостиница хостел вилла проживание",
        "rent": "аренда аренду квартплата",
        "utilities": "коммуналка свет электричество интернет отопление жкх",
        "fun": "развлечения кино концерт музей театр вечеринка экскурсия",
        "shopping": "покупки одежда обувь подарок подарки сувениры мебель",
        "health": "здоровье аптека лекарства врач стоматолог спортзал",
    },
    "pt_BR": {
        "food": "comida almoço jantar janta lanche restaurante churrasco hambúrguer ifood",
        "groceries": "mercado supermercado feira padaria pão leite frutas",
        "drinks": "bebidas cerveja cervejas chope vinho café boteco",
        "transport": "transporte táxi ônibus trem metrô voo gasolina pedágio estacionamento carro",
        "stay": "hospedagem pousada quarto",
        "rent": "aluguel",
        "utilities": "contas luz energia condomínio",
        "fun": "lazer show museu teatro festa balada passeio",
        "shopping": "compras roupa roupas sapatos presente presentes móveis",
        "health": "saúde farmácia remédio remédios médico dentista academia",
    },
}

CATEGORIES = tuple(_WORDS["en"])


def suggest_category(title: str, language: str) -> str | None:
    """By the first word that suggests one, in the group's language or in English."""
    categories = _by_word(language)
    return next((categories[key] for key in keys_of(title) if key in categories), None)


def category_of_tag(tag: str) -> str:
    """The key of the category that a tag names in any language, else the tag itself."""
    return _by_name().get(keys_of(tag), tag)


@cache
def _by_word(language: str) -> dict[str, str]:
    return {
        key: category
        for spoken in ("en", language)
        for category, words in _WORDS[spoken].items()
        for key in keys_of(words)
    }


@cache
def _by_name() -> dict[tuple[str, ...], str]:
    return {
        keys_of(words)[:1]: category for rows in _WORDS.values() for category, words in rows.items()
    }
