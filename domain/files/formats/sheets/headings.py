"""What people call the columns of their own expense sheet."""

import re
from collections import defaultdict

from domain.files.formats.sheets.words import CATEGORIES, EVERYONE, word_of, words
from domain.files.formats.tables import TableLine, heading
from domain.files.model.columns import ColumnRole

# Where a sheet has several headings of one role, the one on the earlier line wins.
_SYNONYMS = {
    ColumnRole.DATE: (
        "date, fecha, data, дата, datum, expense date, transaction date, purchase date",
        "day, when, día, cuándo, quando, день, когда, timestamp, date time, paid on",
    ),
    ColumnRole.TITLE: (
        "title, description, título, descripción, descrição, concepto, название, описание, "
        "наименование, beschreibung, titel, titre, libellé, descrizione",
        "what, item, what for, for what, purpose, qué, o que, что, за что, на что, покупка",
        "expense, gasto, despesa, расход, трата, details, detalle, detalhes, motivo, reason",
        "name, nombre, nome, memo, note, notes, comment, nota, notas, комментарий",
    ),
    ColumnRole.AMOUNT: (
        "amount, importe, monto, valor, montante, quantia, сумма, betrag, montant, importo, "
        "amount paid, total amount, total cost, valor total, importe total",
        "total, sum, suma, итого",
        "cost, costo, coste, custo, стоимость, kosten, coût, value, spent, how much, сколько",
        "price, precio, preço, цена, cantidad, paid",
    ),
    ColumnRole.PAYER: (
        "payer, paid by, who paid, payer name, payed by, pagador, pagado por, quién pagó, pagó, "
        "pago por, quem pagou, pagou, pagante, плательщик, кто платил, кто заплатил, "
        "кто оплатил, платил, заплатил, оплатил, bezahlt von, zahler, payé par, pagato da",
        "who, by, from, buyer, person, quién, quem, persona, pessoa, кто",
        "name, nombre, nome, имя",
        "paid",
    ),
    ColumnRole.SHARERS: (
        "sharers, shared by, shared between, shared among, split between, split among, "
        "participants, for whom, for who, paid for, owers, beneficiaries, who shares, "
        "participantes, para quién, para quem, dividido entre, repartido entre, compartido por, "
        "compartilhado por, участники, за кого, для кого, на кого, кто участвовал, "
        "teilnehmer, für wen, pour qui",
        "for, to, between, people, members, para, entre, personas, pessoas, кому",
        "with, shared with, split with, con, com, compartido con, dividido con, dividido com, "
        "compartilhado com, dividir com, dividir con, с кем",
    ),
    ColumnRole.CURRENCY: (
        "currency, currency code, ccy, moneda, divisa, moeda, валюта, währung, devise",
    ),
    ColumnRole.CATEGORY: ("category, categoría, категория, kategorie, catégorie", "tag, rubro"),
    ColumnRole.KIND: (
        "type, kind, tipo, тип, transaction type, entry type, typ, art, тип операции",
    ),
    ColumnRole.EXCEPT: ("except, excluded, exclude, excluding, without, excepto, exceto, кроме",),
}
_RANKS = {
    role: {heading(name): rank for rank, names in enumerate(ranks) for name in names.split(",")}
    for role, ranks in _SYNONYMS.items()
}
# "Name" and "Paid" go to the payer only if no better heading does, so the order matters.
_ORDER = (ColumnRole.DATE, ColumnRole.PAYER, ColumnRole.AMOUNT, *_SYNONYMS)
_REMARK = re.compile(r"(.+?) ?(?:[(\[](.*)[)\]]|(?:,| in| en| em| в)? (\S+)|([^\w\s]))")
_UNIT = re.compile(r" ?(?:[(\[] ?(?:[^\w\s]|[A-Z]{3}) ?[)\]]|[%€$£¥₽]|:)$")
_PER_PERSON = re.compile(r"\b(each|pp|per (person|head)|por (persona|pessoa)|(на|с) человека)\b")
# The words before a name, and the words after one.
_PERSONAL = {
    role: re.compile(
        rf"(?:{before})[ :_-]+\(?(?P<after>.+?)\)?|(?P<before>.+?)(?:['’]s?)?"
        rf"[ :_-]+\(?(?:{after})\)?",
        re.IGNORECASE,
    )
    for role, before, after in (
        (
            ColumnRole.SHARE,
            "paid for|impacted to|shared by|split between|share of|shares?|split|owed by|owes|for"
            "|parte de|parte d[oa]|parte|debe|deve|доля|anteil|part de",
            "share|part|portion|split|owes|debe|deve|долж(?:ен|на)|доля|anteil",
        ),
        (
            ColumnRole.PAID,
            "paid by|who paid|paid|pagado por|pagó|pago por|pagou|(?:за|о)?платила?|bezahlt von"
            "|payé par",
            "paid|pays|spent|pagó|pagou|(?:за|о)?платила?|bezahlt|a payé",
        ),
        (ColumnRole.WEIGHT, "weights?|nights|days", "weight|nights|days"),
    )
}
_AUTHORS = words("added by, created by, entered by")
_REMARKS = _AUTHORS | words(
    "place, venue, restaurant, supplier, paid to, paid at, paid via, location, where, shop, "
    "store, vendor, merchant, payee, city, country, address, trip, event, method, payment method, "
    "paid with, account, card, link, url, photo, remarks, remark, comments, subcategory, tags, "
    "label, weekday, email, email address, lugar, tienda, "
    "local, loja, comentarios, observaciones, observações, место, магазин, примечание, заметки, "
    "ort, notiz, bemerkung, lieu"
)
_REFERENCES = words(
    "#, №, no, nr, id, row, row id, line, index, idx, item no, expense id, "
    "transaction id, ref, reference, receipt, receipt no, receipt number, invoice, invoice no, "
    "invoice number, year, month, week, time, timezone, phone, nº, номер, п п, hora, "
    "время"
)
# These may number the rows, or give a quantity.
NUMBERING = words("n, num, number, número")
# A heading with one of these words in it is no person's.
_NOT_PEOPLE = frozenset(word for word in CATEGORIES | NUMBERING if " " not in word) | words(
    "amount, amounts, original, total, subtotal, sum, price, cost, net, gross, tax, vat, gst, "
    "iva, ндс, tip, tips, propina, gorjeta, чаевые, fee, fees, service, delivery, shipping, "
    "discount, deposit, refund, income, expense, credit, debit, balance, saldo, budget, base, "
    "extra, rate, exchange, eur, usd, gbp, converted, qty, quantity, count, units, people, "
    "persons, guests, adults, kids, nights, days, hours, km, miles, litres, liters, each, per, "
    "share, shares, split, my, mine, your, our, half, rest, remaining, due, owed, paid, settled, "
    "repaid, reimbursed, cleared, done, check, checked, approved, confirmed, verified, void, "
    "deleted, cancelled, personal, business, status, receipt, include, included, part, weight, "
    "column, unnamed"
)


def roles_of(header: TableLine) -> dict[ColumnRole, list[int]]:
    """The columns with each role's best heading. More than one is a tie."""
    names = [heading(name_and_remark(cell)[0]).removesuffix(" 1") for cell in header.cells]
    found: dict[ColumnRole, list[int]] = {}
    taken: set[int] = set()
    for role in dict.fromkeys(_ORDER):
        by_rank = defaultdict(list)
        for column, name in enumerate(names):
            if name in _RANKS[role] and column not in taken:
                by_rank[_RANKS[role][name]].append(column)
        if by_rank:
            found[role] = by_rank[min(by_rank)]
            taken.update(found[role])
    return found


def means_besides_the_payer(cell: str) -> bool:
    """As `with` does in a command."""
    ranks = _RANKS[ColumnRole.SHARERS]
    return ranks.get(heading(name_and_remark(cell)[0])) == ranks["with"]


def further_payers(header: TableLine) -> list[tuple[int, int]]:
    """The columns of each pair such as `Payer 2` and `Amount 2`."""
    found: defaultdict[tuple[ColumnRole, str], list[int]] = defaultdict(list)
    for column, cell in enumerate(header.cells):
        name, _, number = heading(cell).rpartition(" ")
        role = next((r for r in (ColumnRole.AMOUNT, ColumnRole.PAYER) if name in _RANKS[r]), None)
        if role and number.isdigit() and number != "1":
            found[role, number].append(column)
    return [
        (columns[0], found[ColumnRole.AMOUNT, number][0])
        for (role, number), columns in found.items()
        if role is ColumnRole.PAYER and (ColumnRole.AMOUNT, number) in found
    ]


def is_remark(cell: str) -> bool:
    """Whether such a column usually holds words that bear on no amount."""
    name = heading(name_and_remark(cell)[0])
    if name in _RANKS[ColumnRole.PAYER]:
        return False
    return (
        name in _REMARKS or name in _RANKS[ColumnRole.TITLE] or name in _RANKS[ColumnRole.CATEGORY]
    )


def is_author(cell: str) -> bool:
    return word_of(cell) in _AUTHORS


def is_per_person(cell: str) -> bool:
    return bool(_PER_PERSON.search(heading(cell)))


def is_amount(cell: str) -> bool:
    """Such as `Cost` and `Original amount`."""
    return not _RANKS[ColumnRole.AMOUNT].keys().isdisjoint(heading(cell).split())


def is_reference(cell: str) -> bool:
    """Whether such a column's numbers only identify a row."""
    return word_of(cell) in _REFERENCES


def may_be_person(name: str) -> bool:
    parts = heading(name).split()
    is_other = any(" ".join(parts) in known for known in (*_RANKS.values(), _REMARKS, EVERYONE))
    is_other = is_other or is_reference(name) or not _NOT_PEOPLE.isdisjoint(parts)
    return 0 < len(parts) <= 4 and any(map(str.isalpha, name)) and not is_other


def person_in(cell: str) -> tuple[str, ColumnRole | None]:
    """`Ana paid` is Ana's column, and says what it holds. `Ana (€)` does not say."""
    name = _UNIT.sub("", cell)
    for role, pattern in _PERSONAL.items():
        if found := pattern.fullmatch(name):
            return (found["after"] or found["before"]).strip().removeprefix("@"), role
    return name.removeprefix("@"), None


def name_and_remark(cell: str) -> tuple[str, str]:
    """`Amount (EUR)` and `Amount €` are an amount, with a remark that may be its currency."""
    found = _REMARK.fullmatch(cell) if len(cell) < 80 else None
    if found is None:
        return cell, ""
    name, in_brackets, last_word, sign = found.groups("")
    if last_word and (heading(name) not in _RANKS[ColumnRole.AMOUNT] or not _is_unit(last_word)):
        return cell, ""
    return name, in_brackets or last_word or sign


def _is_unit(word: str) -> bool:
    is_short = len(word.rstrip(".")) <= 3 and not word.isdigit()
    return is_short and heading(word) not in ("by", "for", "on", "to", "por")
