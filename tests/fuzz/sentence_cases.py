"""Texts for /add: the labelled sentences, changed at random with their language's own words."""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from bot.language.text.vocabulary import languages, table
from tests.support.sentences import sentences_in

LONGEST_MESSAGE = 4096
_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
_NAMES = [
    "Ben", "ben", "@ben", "Cleo", "cleo's", "@cleo", "Dev", "Dev Patel", "Ana", "me", "Gus", "@gus",
    "drinkers", "Беном", "Клео", "cloe", "@ben=12", "@cleo x2", "me=40%", "@dev +5", "@ben=1/3",
]  # fmt: skip
_ODDITIES = [
    *"\n\n\n,,,.:;=+-*/x%()€$£¥₽#@?!'\"<&_½²٣🍕−×\u200b\u202e\0",
    "0", "0.00", "0%", "100%", "250%", "1/0", "0/0", "x0", "0.001", "1e9", "9" * 16, "9" * 400,
    "1.500", "1,500", "1 500", "1.2.3", "60/40", "03/07", "31.02", "0001-01-01", "9999-12-31",
    "19:30", "2k", "czk", "JPY", "KWD", "#food",
]  # fmt: skip


@dataclass(frozen=True)
class Case:
    text: str
    language: str
    currency: str | None


def draw(random):
    language = random.choice(languages())
    # Any group may type in any language.
    spoken = language if random.random() < 0.85 else random.choice(languages())
    words = _sentence(random, spoken)
    for _ in range(random.choice([0, 1, 1, 1, 2, 2, 3, 6])):
        _change(random, words, spoken)
    text = " ".join(words)
    if random.random() < 0.002:
        text = random.choice([" ", ", ", "\n", " + "]).join([text] * random.randint(2, 300))
    currency = random.choice(["EUR"] * 12 + ["JPY", "KWD", None])
    return Case(text[:LONGEST_MESSAGE].strip() or "?", language, currency)


def _sentence(random, language):
    text = random.choice(_labelled(language))
    if random.random() < 0.6:
        text = _NUMBER.sub(lambda found: random.choice([found[0], _number(random)]), text)
    return text.split()


def _number(random):
    # An amount with cents is seldom the sum of others by chance.
    price = f"{random.randint(1, 400)}{random.choice('.,')}{random.randint(1, 99):02}"
    return random.choice([price, price, str(random.randint(1, 12)), str(random.randint(13, 5000))])


def _change(random, words, language):
    at = random.randint(0, len(words))
    other = _sentence(random, language)
    start = random.randrange(len(other))
    new = random.choice(
        [
            [],
            [random.choice(_NAMES)],
            [_number(random)],
            [random.choice(_ODDITIES)],
            [random.choice(random.choice(_word_lists(language)))],
            [random.choice(random.choice(_word_lists(language)))],
            other[start : start + random.randint(1, 5)],
        ]
    )
    how = random.random()
    if how < 0.1:
        words += [random.choice(["\n", "\n", ","]), *other]
    elif how < 0.2:
        words[at : at + 1] = ["".join(random.sample(both := words[at : at + 1] + new, len(both)))]
    else:
        words[at : at + (how < 0.5)] = new


@cache
def _labelled(language):
    files = sorted((Path(__file__).parents[1] / "language/sentences").glob("*.tsv"))
    return [s.text for file in files for s in sentences_in(file) if s.language == language]


@cache
def _word_lists(language):
    names = ("classes", "terms", "numerals", "fractions", "scales", "flagged", "idioms")
    lists = (listed for name in names for listed in table(name, language).values())
    plain = ([each for each in listed if not re.search("[<{&!?]", each)] for listed in lists)
    return list(filter(None, plain))
