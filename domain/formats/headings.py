"""What people call the columns of their own expense sheet."""

import re
from collections import defaultdict

from domain.formats.tables import Line, heading
from domain.model.refusals.files import Field, RivalColumns

# Where a sheet has several headings of one field, the one on the earlier line wins.
_SYNONYMS = {
    Field.DATE: (
        "date, fecha, data, дата, datum, expense date, transaction date, purchase date",
        "day, when, día, cuándo, quando, день, когда, timestamp, date time, paid on",
    ),
    Field.TITLE: (
        "title, description, título, descripción, descrição, concepto, название, описание, "
        "наименование, beschreibung, titel, titre, libellé, descrizione",
        "what, item, what for, for what, purpose, qué, o que, что, за что, на что, покупка",
        "expense, gasto, despesa, расход, трата, details, detalle, detalhes, motivo, reason",
        "name, nombre, nome, memo, note, notes, comment, nota, notas, комментарий",
    ),
    Field.AMOUNT: (
        "amount, importe, monto, valor, montante, quantia, сумма, betrag, montant, importo, "
        "amount paid, total amount, total cost, valor total, importe total",
        "total, sum, suma, итого",
        "cost, costo, coste, custo, стоимость, kosten, coût, value, spent, how much, сколько",
        "price, precio, preço, цена, cantidad, paid",
    ),
    Field.PAYER: (
        "payer, paid by, who paid, payer name, payed by, pagador, pagado por, quién pagó, pagó, "
        "pago por, quem pagou, pagou, pagante, плательщик, кто платил, кто заплатил, "
        "кто оплатил, платил, заплатил, оплатил, bezahlt von, zahler, payé par, pagato da",
        "who, by, from, buyer, person, quién, quem, persona, pessoa, кто",
        "name, nombre, nome, имя",
        "paid",
    ),
    Field.SHARERS: (
        "sharers, shared by, shared between, shared among, split between, split among, "
        "participants, for whom, for who, paid for, owers, beneficiaries, who shares, "
        "participantes, para quién, para quem, dividido entre, repartido entre, compartido por, "
        "compartilhado por, участники, за кого, для кого, на кого, кто участвовал, "
        "teilnehmer, für wen, pour qui",
        "for, to, between, people, members, para, entre, personas, pessoas, кому",
        "with, shared with, split with, con, com, compartido con, dividido con, dividido com, "
        "compartilhado com, с кем",
    ),
    Field.CURRENCY: (
        "currency, currency code, ccy, moneda, divisa, moeda, валюта, währung, devise",
    ),
    Field.CATEGORY: ("category, categoría, категория, kategorie, catégorie", "tag, rubro"),
    Field.KIND: ("type, kind, tipo, тип",),
}
_RANKS = {
    field: {heading(name): rank for rank, names in enumerate(ranks) for name in names.split(",")}
    for field, ranks in _SYNONYMS.items()
}
# "Name" and "Paid" go to the payer only if no better heading does, so the order matters.
_ORDER = (Field.DATE, Field.PAYER, Field.AMOUNT, *_SYNONYMS)
_REMARK = re.compile(r"(.+?) ?(?:[(\[](.*)[)\]]|(?:,| in| en| em| в)? (\S+)|([^\w\s]))")


def fields_of(header: Line) -> dict[Field, list[int]]:
    """The columns with each field's best heading. More than one is a tie."""
    names = [heading(name_and_remark(cell)[0]) for cell in header.cells]
    found: dict[Field, list[int]] = {}
    taken: set[int] = set()
    for field in dict.fromkeys(_ORDER):
        by_rank = defaultdict(list)
        for column, name in enumerate(names):
            if name in _RANKS[field] and column not in taken:
                by_rank[_RANKS[field][name]].append(column)
        if by_rank:
            found[field] = by_rank[min(by_rank)]
            taken.update(found[field])
    return found


def columns_by_field(header: Line) -> dict[Field, int]:
    found = fields_of(header)
    for field, columns in found.items():
        if len(columns) > 1 and field not in (Field.TITLE, Field.CATEGORY, Field.KIND):
            raise RivalColumns(header[columns[0]], header[columns[1]])
    return {field: columns[0] for field, columns in found.items()}


def means_besides_the_payer(cell: str) -> bool:
    """As `with` does in a command."""
    ranks = _RANKS[Field.SHARERS]
    return ranks.get(heading(name_and_remark(cell)[0])) == ranks["with"]


def name_and_remark(cell: str) -> tuple[str, str]:
    """`Amount (EUR)` and `Amount €` are an amount, with a remark that may be its currency."""
    found = _REMARK.fullmatch(cell) if len(cell) < 80 else None
    if found is None:
        return cell, ""
    name, in_brackets, last_word, sign = found.groups("")
    if last_word and (heading(name) not in _RANKS[Field.AMOUNT] or not _is_unit(last_word)):
        return cell, ""
    return name, in_brackets or last_word or sign


def _is_unit(word: str) -> bool:
    return len(word.rstrip(".")) <= 3 and heading(word) not in ("by", "for", "on", "to", "por")
