"""Receipts whose total is known, as tills of several countries print them, and then misread."""

from dataclasses import dataclass
from decimal import Decimal

# The subtotal, tax, tip, discount, total, card, cash and change; the decimal mark; the sign.
_TILLS = [
    ("Subtotal, Sales tax, Tip, Coupon, Total, Visa, Cash, Change", ".", "$"),
    ("Sub total, VAT, Service, Discount, Amount due, Card, Cash, Change", ".", "£"),
    ("Zwischensumme, MwSt, Trinkgeld, Rabatt, Summe, Girocard, Bar, Rückgeld", ",", ""),
    ("Subtotal, IVA, Propina, Descuento, Total, Tarjeta, Efectivo, Cambio", ",", "€"),
    ("Subtotal, Imposto, Gorjeta, Desconto, Total a pagar, Cartão, Dinheiro, Troco", ",", "R$"),
    ("Подытог, НДС, Чаевые, Скидка, Итого, Картой, Наличными, Сдача", ".", ""),
]
_TITLES = ["Soup", "Pasta", "Green tea", "Olives", "Pizza 32cm", "Cola 0.5l", "Борщ", "Pão de mel"]
_HEADINGS = ["12 Pier Road", "Tel 030 1234567", "03/04/2026 19:41", "2026-05-30", "Table 14"]
_FOOTERS = ["Thank you", "Points | 310", "Auth 004417", "30.05.2026 12:05"]
_STRAY_LINES = [
    "Total", "Total | 0.00", "Total KWD | 1.250", "Total JPY | 980", "Tip | 15%", "Qty  Price",
    "2 x 4.50", "0 x 0.00", "Discount | -0.00", "Change | 0.00", "Rounding | 0.02", "99/99/9999",
    "Total USD | 23.14", "Tax | 1.00  2.00  3.00", "Total | 999999999.99", "9" * 40, "1." * 30,
    "Returned | (5.00)", "Visa | 7.00-", "合計 | ¥1,430", "١٢.٥٠", "² | ½", "\u200b", "\0 | 1.00",
]  # fmt: skip
_MISREADINGS = "0123456789OoIl.,,  -:%x*€#"


@dataclass(frozen=True)
class Case:
    # As `tests.receipts.printed` takes them.
    lines: tuple[str, ...]
    # What was paid. None once so much is damaged that another total could add up.
    total: Decimal | None
    is_clean: bool = False


def draw(random):
    lines, total = _printed(random)
    damages = random.choice([0, 1, 1, 1, 2, 3, 8, 20])
    for _ in range(damages):
        at = random.randrange(len(lines))
        if damages == 1 or random.random() < 0.6:
            lines[at] = _misread(random, lines[at])
        else:
            other = random.choice([[], lines, _STRAY_LINES, _printed(random)[0]])
            lines[at : at + random.randint(0, 1)] = random.sample(other, min(len(other), 1))
            lines = lines or ["?"]
    if random.random() < 0.002:
        return Case(tuple(random.choices(lines + _printed(random)[0], k=150)), None)
    return Case(tuple(lines), total if damages < 2 else None, is_clean=not damages)


def _misread(random, line):
    at = random.choice([random.randint(0, len(line)), max(len(line) - random.randint(0, 6), 0)])
    return line[:at] + random.choice(["", *_MISREADINGS]) + line[at + random.randint(0, 1) :]


def _printed(random):
    labels, mark, sign = random.choice(_TILLS)
    subtotal, tax, tip, discount, total, card, cash, change = labels.split(", ")
    sign, grouping = random.choice([sign, ""]), random.choice(["", ".,".replace(mark, "")])

    def figure(cents):
        whole = f"{abs(cents) // 100:,}".replace(",", grouping)
        return f"{'-' * (cents < 0)}{sign}{whole}{mark}{abs(cents) % 100:02}"

    lines, due = ["Corner Shop", *random.sample(_HEADINGS, random.randint(0, 3))], 0
    dearest, step = random.choice([2_000, 2_000, 90_000]), random.choice([1, 10, 50])
    for _ in range(random.choice([1, 2, 2, 3, 4, 7, 15])):
        count, unit = random.choice([1, 1, 2, 3]), random.randrange(100, dearest, step)
        line = f"{random.choice(_TITLES)} | {figure(count * unit)}"
        counted = random.choice([[f"{count} {line}"], [line, f"{count} x {figure(unit)}"]])
        lines += counted if count > 1 else [line]
        due += count * unit

    charges = [(discount, -due // 10), (tax, due * 8 // 100), (tip, random.randint(50, 900))]
    charges = [each for each in charges if random.random() < 0.3]
    if charges or random.random() < 0.3:
        lines.append(f"{subtotal} | {figure(due)}")
    lines += [f"{label} | {figure(cents)}" for label, cents in charges]
    due += sum(cents for _, cents in charges)
    given = due + -due % 1000
    in_cash = [f"{cash} | {figure(given)}", f"{change} | {figure(given - due)}"]
    lines.append(f"{total} | {figure(due)}")
    lines += random.choice([[], [f"{card} | {figure(due)}"], in_cash])
    return lines + random.sample(_FOOTERS, random.randint(0, 2)), Decimal(due) / 100
