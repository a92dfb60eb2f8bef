import json

from bot.features.files import uploads
from bot.subprocesses import run_capped
from domain.core.model import limits

HEADER = "Date,Description,Category,Cost,Currency,Ana Novak,Benjamin,Gus\n"
ROWS = """
2024-01-02,Villa,Rent,90.00,EUR,60.00,-30.00,-30.00
2024-01-03,Tea,General,4.00,EUR,-1.00,3.00,-1.00
2024-01-04,Gus paid Ana,Payment,10.00,EUR,-10.00,0.00,10.00
"""
FILE = (HEADER + ROWS + "2024-02-01,Total balance, , ,EUR,49.00,-27.00,-21.00\n").encode()
LATER = (HEADER + ROWS + "2024-01-03,Tea,General,4.00,EUR,-1.00,3.00,-1.00\n").encode()
NETS = {"Ana": 4900, "Ben": -2700, "Gus": -2100, "Former members": -100}


async def test_a_history_comes_in_once_and_can_be_undone(quits, chat, ana, ben):
    card = await ben.sends_file("flat.csv", FILE, caption="/import")
    for fact in ("2 expenses and 1 payment", "Ana Novak → Ana is owed €49.00", "own totals"):
        assert fact in card.text
    assert (await ben.taps(card, "Import")).show_alert
    unmatched = card.snapshot()

    await ana.taps(card, "Who is who")
    await ana.taps(card, "Benjamin")
    await ana.taps(card, "Ben")
    assert "Benjamin → Ben owes €27.00" in card.text
    assert (await ana.taps(unmatched, "Import")).show_alert
    assert await chat.nets("EUR") == {}

    seen, messages = card.snapshot(), len(chat.bot_messages)
    await ana.taps(card, "Import")
    assert (await ana.taps(seen, "Import")).show_alert
    assert len(chat.bot_messages) == messages
    assert await chat.nets("EUR") == NETS
    export = await chat.export()
    assert [(s["state"], s["amount_minor"]) for s in export["settlements"]] == [("confirmed", 1000)]
    everyone = [m["name"] for m in export["members"] if m["standing"] == "active"]
    assert everyone == ["Ana", "Ben", "Cleo", "Gus"]

    # A row stays known after it is edited, and so does who is who.
    await ana.says("/edit 1 120")
    assert (await chat.nets("EUR"))["Gus"] == -3100
    later = await ana.sends_file("later.csv", LATER, caption="/import")
    assert "1 expense" in later.text
    assert "Benjamin → Ben is owed €3.00" in later.text
    assert "⚠️" not in later.text

    assert (await ben.taps(card, "Undo")).show_alert
    await ana.taps(card, "Undo")
    assert "Ana undid" in chat.last.text
    assert await chat.nets("EUR") == {}
    assert "3 people" in (await ana.says("/members")).text

    # The waiting preview no longer shows what it would add.
    assert (await ana.taps(later, "Import")).show_alert
    assert "3 expenses and 1 payment" in later.text
    await ana.taps(later, "Import")
    assert await chat.nets("EUR") == {
        "Ana": 4800,
        "Ben": -2400,
        "Gus": -2200,
        "Former members": -200,
    }
    assert [m["name"] for m in (await chat.export())["members"]].count("Gus") == 1
    assert (await ana.sends_file("later.csv", LATER, caption="/import")).buttons == []


async def test_a_preview_warns_of_rows_changed_since_their_import_but_not_of_rounding(ana):
    async def preview(*rows):
        sheet = "\n".join(["Date,Title,Amount,Paid by,Shared by", *rows])
        return await ana.sends_file("flat.csv", sheet.encode(), caption="/import")

    tea, bus = "2024-03-02,Tea,1,Ana,Ana & Ben & Cleo", "2024-03-03,Bus,8,Ben,Ana"
    await ana.taps(await preview(tea, bus), "Import")
    takes_the_spare_cent = tea.replace("03-02", "03-01")
    assert "⚠️" not in (await preview(takes_the_spare_cent, tea, bus)).text
    for changed in ([bus.replace(",8,", ",9,")], [bus.replace("Ana", "Cleo")], []):
        assert "⚠️" in (await preview(tea, *changed)).text


async def test_a_bare_import_asks_for_the_file_and_then_for_what_it_leaves_open(chat, ana):
    # A real subprocess, this once. `work_in_this_process` undoes it with its own patch.
    uploads.run_capped = run_capped
    prompt = await ana.says("/import")
    sheet = b"Date,Title,Amount,Paid by,Shared by\n01/02/2024,<b>Tea,8,ana,Ben\n"
    question = await ana.sends_file("tea.csv", sheet, reply_to=prompt)
    await ana.taps(question, "2 January")
    await ana.taps(chat.last, "Import")
    [tea] = (await chat.export())["expenses"]
    assert (tea["title"], tea["date"]) == ("<b>Tea", "2024-01-02")
    assert await chat.nets("EUR") == {"Ana": 800, "Ben": -800}


async def test_a_file_past_the_limit_is_refused_before_it_is_fetched(quits, ana, monkeypatch):
    monkeypatch.setattr("bot.delivery.client.Client.locate_file", None)
    await ana.sends_file("big.csv", bytes(limits.IMPORT_BYTES + 1))
    assert "over 20 MB" in (await ana.says("/import", reply_to=ana.last_message)).text


async def test_a_refusal_halfway_leaves_nothing_behind(chat, ana, monkeypatch):
    card = await ana.sends_file("flat.csv", FILE, caption="/import")
    before = await chat.export()
    monkeypatch.setattr(limits, "NET_MINOR", 4000)
    assert (await ana.taps(card, "Import")).show_alert
    assert await chat.export() == before


async def test_a_telegram_id_in_a_file_reaches_nobody_until_they_come(quits, chat, ana):
    dev = quits.telegram.user("Dev", username=None)
    members = [{"id": 1, "name": "Ana"}, {"id": 2, "name": "D.", "telegram_id": dev.id}]
    owes = {"number": 1, "title": "Bus", "date": "2024-01-02", "currency": "EUR"} | {
        "amount_minor": 500,
        "paid": [{"member": 1, "amount_minor": 500}],
        "shares": [{"member": 2, "amount_minor": 500}],
    }
    file = json.dumps({"format": "quits", "version": 1, "members": members, "expenses": [owes]})
    await ana.taps(await ana.sends_file("a.json", file.encode(), caption="/import"), "Import")
    assert await quits.sql("SELECT FROM members WHERE user_id = :id", id=dev.id) == []
    assert dev.id in [member["telegram_id"] for member in (await chat.export())["members"]]

    await (await chat.enters("Dev")).says("/balance")
    assert await chat.nets("EUR") == {"Ana": 500, "Dev": -500}
