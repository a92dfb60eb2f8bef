"""The grammar's words in each language. All but the English ones are model-translated."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache

from babel.dates import get_day_names, get_month_names
from babel.numbers import get_decimal_symbol, get_group_symbol

from bot.parsing.tokens import keys_of


class Term(Enum):
    WITH = auto()
    FOR = auto()
    EXCEPT = auto()
    BUT = auto()  # means EXCEPT, but only after ALL
    BY = auto()
    PAID = auto()
    PAID_BY = auto()
    PAYER = auto()  # means PAID_BY, but only before a member, since titles have it too
    I_PAID = auto()
    ME = auto()
    ALL = auto()
    AND = auto()
    EACH = auto()
    APIECE = auto()  # means EACH, before the amount
    SPENT_ON = auto()  # joins the amount to the title
    NUMBER_WORD = auto()
    FILLER = auto()  # a small word that is nobody's name
    ON = auto()
    OF = auto()
    FROM = auto()
    UNTIL = auto()
    ORDINAL = auto()
    TODAY = auto()
    YESTERDAY = auto()
    TWO_DAYS_AGO = auto()
    TOMORROW = auto()
    DAYS = auto()
    AGO = auto()
    LAST = auto()
    THIS = auto()
    NEXT = auto()
    WEEK = auto()
    MONTH = auto()
    YEAR = auto()
    WEEKLY = auto()
    MONTHLY = auto()
    YEARLY = auto()
    EVERY = auto()
    STARTING = auto()
    EDIT = auto()
    PAUSE = auto()
    RESUME = auto()
    STOP = auto()
    CLEAR = auto()
    TRIP = auto()
    UNDO = auto()
    YES = auto()
    NO = auto()


_PHRASES = {
    "en": {
        Term.WITH: "with, w/, split with, shared with",
        Term.FOR: "for, only for, just for, between, split between, among, split among",
        Term.EXCEPT: "except, except for, without, excluding, w/o, but not, not for",
        Term.BUT: "but, minus",
        Term.BY: "by",
        Term.PAID: "paid, payed, has paid, spent, pays, is paying",
        Term.PAID_BY: "paid by, payed by, paid for by",
        Term.PAYER: "payer, paid:",
        Term.I_PAID: "i paid, i spent, i've paid",
        Term.ME: "me, myself, i",
        Term.ALL: "all, everyone, everybody, all of us, us all, everyone else, the rest",
        Term.AND: "and, and also, &, +, plus",
        Term.EACH: "each, per person, per head, a head, apiece, pp",
        Term.SPENT_ON: "on",
        Term.FILLER: "the, a, an, to, from, at, in, on, of, for, by, with, my, our, his, her, "
        "their, back, after, before, via, it, is, was, we, too, also, only, please, pls, thanks, "
        "or, again, equally, just, now, already, sent, cash, card, credit, bank, transfer, paypal, "
        "venmo, revolut, upi",
        Term.NUMBER_WORD: "half, part, some, one, two, three, four, five, six, seven, eight, nine, "
        "ten, eleven, twelve, fifteen, twenty, thirty, forty, fifty, sixty, hundred, thousand",
        Term.ON: "on, on the",
        Term.OF: "of",
        Term.FROM: "from, from the",
        Term.UNTIL: "to, until, till, through, to the, until the, -, ..",
        Term.ORDINAL: "st, nd, rd, th",
        Term.TODAY: "today, tonight, this morning",
        Term.YESTERDAY: "yesterday, last night",
        Term.TWO_DAYS_AGO: "day before yesterday, the day before yesterday",
        Term.TOMORROW: "tomorrow",
        Term.DAYS: "day, days",
        Term.AGO: "ago",
        Term.LAST: "last",
        Term.THIS: "this",
        Term.NEXT: "next",
        Term.WEEK: "week",
        Term.MONTH: "month",
        Term.YEAR: "year",
        Term.WEEKLY: "weekly",
        Term.MONTHLY: "monthly",
        Term.YEARLY: "yearly, annually",
        Term.EVERY: "every, each, once a",
        Term.STARTING: "starting, starting from, starting on, since",
        Term.EDIT: "edit, change",
        Term.PAUSE: "pause",
        Term.RESUME: "resume, unpause",
        Term.STOP: "stop, end, over, off, finish, done, close",
        Term.CLEAR: "clear, off, cancel, delete, remove, none",
        Term.TRIP: "trip",
        Term.UNDO: "undo",
        Term.YES: "on, yes",
        Term.NO: "off, no",
    },
    "es": {
        Term.WITH: "con, conmigo, a medias con, compartido con, compartida con",
        Term.FOR: "para, solo para, entre",
        Term.EXCEPT: "excepto, menos, salvo, sin, todos menos, todos excepto",
        Term.BY: "por",
        Term.PAID: "pagó, pagaron, pagamos, ha pagado, gastó, paga, pagan, puso",
        Term.PAID_BY: "pagado por, pagada por, pagó, lo pagó, la pagó, los pagó, las pagó, pagaron",
        Term.PAYER: "paga, pagan, lo paga, la paga, ha pagado, puso, pagador, pagadora",
        Term.I_PAID: "pagué, yo pagué, pagué yo, lo pagué, la pagué, lo pagué yo, la pagué yo, "
        "he pagado, gasté",
        Term.ME: "yo, mí, conmigo",
        Term.ALL: "todos, todas, nosotros, nosotras, todos nosotros, los demás, el resto",
        Term.AND: "y, e, y para",
        Term.EACH: "cada uno, cada una, por persona, por cabeza, c/u",
        Term.SPENT_ON: "de, en, por",
        Term.FILLER: "el, la, los, las, un, una, al, de, del, en, por, para, con, su, le, gracias, "
        "efectivo, tarjeta, bizum",
        Term.NUMBER_WORD: "mitad, parte, dos, tres, cinco, diez, veinte, cincuenta, cien, mil",
        Term.ON: "el, el día",
        Term.OF: "de, del",
        Term.FROM: "de, del, desde, desde el",
        Term.UNTIL: "a, al, hasta, hasta el",
        Term.ORDINAL: "º, °",
        Term.TODAY: "hoy, esta mañana, esta tarde, esta noche",
        Term.YESTERDAY: "ayer, anoche",
        Term.TWO_DAYS_AGO: "anteayer, antier, antes de ayer",
        Term.TOMORROW: "mañana",
        Term.DAYS: "día, días",
        Term.AGO: "hace",
        Term.LAST: "pasado, pasada",
        Term.THIS: "este, esta",
        Term.NEXT: "próximo, próxima, que viene",
        Term.WEEK: "semana, la semana",
        Term.MONTH: "mes, el mes",
        Term.YEAR: "año, el año",
        Term.WEEKLY: "semanal, semanalmente, todas las semanas",
        Term.MONTHLY: "mensual, mensualmente, todos los meses",
        Term.YEARLY: "anual, anualmente, todos los años",
        Term.EVERY: "cada, todos los",
        Term.STARTING: "a partir de, a partir del",
        Term.EDIT: "editar, cambiar",
        Term.PAUSE: "pausar, pausa",
        Term.RESUME: "reanudar",
        Term.STOP: "parar, detener, terminar, fin",
        Term.CLEAR: "borrar, cancelar, eliminar",
        Term.TRIP: "viaje",
        Term.UNDO: "deshacer",
        Term.YES: "sí, activar",
        Term.NO: "desactivar",
    },
    "ru": {
        Term.WITH: "с, со, вместе с, пополам с, пополам со",
        Term.FOR: "для, за, на, только для, между",
        Term.EXCEPT: "кроме, без",
        Term.BY: "оплачено, за счёт",
        Term.PAID: "платил, платила, платили, заплатил, заплатила, заплатили, оплатил, оплатила, "
        "оплатили, потратил, потратила, потратили, платит, платят, оплачивает",
        Term.PAID_BY: "платил, платила, платили, заплатил, заплатила, заплатили, оплатил, "
        "оплатила, оплатили, платит, платят, оплачивает, плательщик",
        Term.PAYER: "оплата, потратил, потратила, потратили",
        Term.I_PAID: "я платил, я платила, я заплатил, я заплатила, я оплатил, я оплатила",
        Term.ME: "я, меня, мне, мной, себя",
        Term.ALL: "все, всех, всем, всеми, остальные, остальных",
        Term.AND: "и",
        Term.EACH: "с каждого, каждому, на каждого, с человека, на человека",
        Term.APIECE: "по",
        Term.FILLER: "в, во, на, от, до, из, к, у, по, за, для, с, спасибо, наличными",
        Term.NUMBER_WORD: "половину, часть, пять, десять, двадцать, сто, двести, пятьсот, тысячу",
        Term.ON: "в, во",
        Term.FROM: "с, со, от",
        Term.UNTIL: "по, до",
        Term.ORDINAL: "-го, го, -е",
        Term.TODAY: "сегодня",
        Term.YESTERDAY: "вчера",
        Term.TWO_DAYS_AGO: "позавчера",
        Term.TOMORROW: "завтра",
        Term.DAYS: "день, дня, дней",
        Term.AGO: "назад",
        Term.LAST: "прошлый, прошлая, прошлую, прошлое, прошлом, прошлой",
        Term.THIS: "этот, эта, эту, это, этом, этой",
        Term.NEXT: "следующий, следующая, следующую, следующее, следующем, следующей",
        Term.WEEK: "неделя, неделю, неделе",
        Term.MONTH: "месяц, месяце",
        Term.YEAR: "год, года, году, г, г.",
        Term.WEEKLY: "еженедельно",
        Term.MONTHLY: "ежемесячно",
        Term.YEARLY: "ежегодно",
        Term.EVERY: "каждый, каждую, каждое, раз в",
        Term.STARTING: "начиная с, начиная со",
        Term.EDIT: "изменить",
        Term.PAUSE: "пауза, приостановить",
        Term.RESUME: "продолжить, возобновить",
        Term.STOP: "стоп, остановить, завершить, конец",
        Term.CLEAR: "отмена, отменить, удалить",
        Term.TRIP: "поездка, поездку",
        Term.UNDO: "отмена, отменить",
        Term.YES: "да, вкл, включить",
        Term.NO: "нет, выкл, выключить, отключить",
    },
    "pt_BR": {
        Term.WITH: "com, comigo, com o, com a",
        Term.FOR: "para, pra, pro, para o, para a, só para, entre",
        Term.EXCEPT: "exceto, menos, sem, exceto o, exceto a, menos o, menos a, sem o, sem a",
        Term.BY: "por, pelo, pela",
        Term.PAID: "pagou, pagaram, pagamos, gastou, paga, pagam",
        Term.PAID_BY: "pago por, paga por, pago pelo, pago pela, paga pelo, paga pela",
        Term.PAYER: "pagou, pagaram, paga, pagam, quem pagou, quem pagou foi, quem pagou foi o, "
        "quem pagou foi a, quem paga, pagador, pagadora",
        Term.I_PAID: "paguei, eu paguei, gastei",
        Term.ME: "eu, mim, comigo",
        Term.ALL: "todos, todas, todo mundo, o resto",
        Term.AND: "e, e o, e a",
        Term.EACH: "cada, cada um, cada uma, por pessoa, por cabeça",
        Term.SPENT_ON: "de, do, da, em, no, na, por, pelo, pela",
        Term.FILLER: "o, os, as, um, uma, ao, de, do, da, em, no, na, por, para, pra, pro, com, "
        "meu, minha, obrigado, obrigada, pix, dinheiro, cartão",
        Term.NUMBER_WORD: "metade, parte, dois, três, cinco, dez, vinte, cinquenta, cem, mil",
        Term.ON: "em, no, na, dia, no dia",
        Term.OF: "de",
        Term.FROM: "de, desde, do dia",
        Term.UNTIL: "a, até, ao dia, até o dia",
        Term.ORDINAL: "º, °",
        Term.TODAY: "hoje",
        Term.YESTERDAY: "ontem",
        Term.TWO_DAYS_AGO: "anteontem",
        Term.TOMORROW: "amanhã",
        Term.DAYS: "dia, dias",
        Term.AGO: "há, atrás",
        Term.LAST: "passado, passada",
        Term.THIS: "este, esta, esse, essa",
        Term.NEXT: "próximo, próxima, que vem",
        Term.WEEK: "semana",
        Term.MONTH: "mês",
        Term.YEAR: "ano",
        Term.WEEKLY: "semanal, semanalmente, todas as semanas",
        Term.MONTHLY: "mensal, mensalmente, todos os meses",
        Term.YEARLY: "anual, anualmente, todos os anos",
        Term.EVERY: "cada, a cada, todo, toda",
        Term.STARTING: "a partir de, a partir do dia",
        Term.EDIT: "editar, alterar",
        Term.PAUSE: "pausar, pausa",
        Term.RESUME: "retomar",
        Term.STOP: "parar, encerrar, terminar, fim",
        Term.CLEAR: "apagar, cancelar, excluir",
        Term.TRIP: "viagem",
        Term.UNDO: "desfazer",
        Term.YES: "sim, ligar, ativar",
        Term.NO: "não, desligar, desativar",
    },
}

# Everyday forms that Babel does not list. Weekdays count from Monday, 0.
_MORE_MONTHS = {"en": {"sept": 9}, "es": {"setiembre": 9}, "ru": {"фев": 2, "сен": 9, "ноя": 11}}
_MORE_WEEKDAYS = {
    "en": {"tues": 1, "thurs": 3},
    "ru": {"среду": 2, "пятницу": 4, "субботу": 5},
    "pt_BR": {"segunda": 0, "terça": 1, "quarta": 2, "quinta": 3, "sexta": 4},
}

Phrase = tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Vocabulary:
    """A language's words together with the English ones, as token keys."""

    # By a phrase's first key, longest phrase first.
    phrases: Mapping[str, Mapping[Term, list[Phrase]]]
    months: Mapping[str, int]
    weekdays: Mapping[str, int]
    grouping_mark: str
    decimal_mark: str
    # English speakers disagree about `03/07`; the other languages put the day first.
    month_may_lead: bool


def means(text: str, language: str, *terms: Term) -> bool:
    """Whether the whole text is a phrase for one of the terms."""
    keys = keys_of(text)
    by_term = vocabulary_of(language).phrases.get(keys[0], {}) if keys else {}
    return any(keys in by_term.get(term, ()) for term in terms)


@cache
def vocabulary_of(language: str) -> Vocabulary:
    phrases: dict[str, dict[Term, list[Phrase]]] = {}
    months: dict[str, int] = {}
    weekdays: dict[str, int] = {}
    for spoken in dict.fromkeys(("en", language)):
        for term, listed in _PHRASES[spoken].items():
            for phrase in map(keys_of, listed.split(", ")):
                alike = phrases.setdefault(phrase[0], {}).setdefault(term, [])
                alike.append(phrase)
                alike.sort(key=len, reverse=True)
        for width in ("wide", "abbreviated"):
            for use in ("format", "stand-alone"):
                months |= {name: n for n, name in get_month_names(width, use, spoken).items()}
                weekdays |= {name: n for n, name in get_day_names(width, use, spoken).items()}
        months |= _MORE_MONTHS.get(spoken, {})
        weekdays |= _MORE_WEEKDAYS.get(spoken, {})
    return Vocabulary(
        phrases,
        {keys_of(name)[0]: number for name, number in months.items()},
        # Spanish `mar` is Tuesday, March and the sea.
        {keys_of(name)[0]: number for name, number in weekdays.items() if name not in months},
        grouping_mark=get_group_symbol(language).strip() or " ",
        decimal_mark=get_decimal_symbol(language),
        month_may_lead=language == "en",
    )
