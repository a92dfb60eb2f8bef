import json

from tests.support.process import run_command, url_of

SHEET = "Date,Title,Amount,Paid by,Shared by\n01/02/2024,Tea,8,Ana,Gus\n"


async def test_a_dry_run_needs_no_database_and_guesses_neither_date_nor_currency(
    run_here, tmp_path
):
    (file := tmp_path / "sheet.csv").write_text(SHEET)
    nowhere = {"data_dir": tmp_path / "data"}
    status, out, err = await run_here("import", "--dry-run", file, **nowhere)
    assert (status, out) == (1, "")
    answer = next(line for line in err.splitlines() if "1 February" in line).split()[:2]

    status, out, err = await run_command("import", "--dry-run", file, *answer, **nowhere)
    export = json.loads(out)
    assert export["expenses"][0]["date"] == "2024-02-01"
    assert export["plan"] == [{"payer": 2, "recipient": 1, "currency": "XXX", "amount_minor": 800}]
    assert not (tmp_path / "data").exists()


async def test_an_import_beside_the_bot_is_told_to_the_chat(
    quits, chat, ana, database, run_here, tmp_path
):
    (file := tmp_path / "sheet.csv").write_text(SHEET.replace("01/02", "13/02"))
    beside = {"database_url": url_of(database)}
    status, out, err = await run_command("import", file, f"--chat={chat.id}", **beside)
    assert status == 0, err
    assert "Gus (guest) owes €8.00" in out
    _, out, _ = await run_here("export", f"--chat={chat.id}", "--format", "csv", **beside)
    assert "2024-02-13,Tea,General,8.00,EUR,8.00,0.00,0.00,-8.00" in out

    await quits.settle()
    await ana.taps(chat.last, "Undo")
    assert await chat.nets("EUR") == {}


async def test_a_claim_that_is_restored_beside_the_bot_gets_its_card(
    quits, chat, ana, database, run_here, tmp_path
):
    members = [{"id": 1, "name": "Ana"}, {"id": 2, "name": "Gus"}]
    claim = {"payer": 2, "recipient": 1, "currency": "EUR", "amount_minor": 500}
    claims = [claim | {"state": "marked_paid", "date": "2024-01-02"}]
    export = {"format": "quits", "members": members, "expenses": [], "settlements": claims}
    (file := tmp_path / "own.json").write_text(json.dumps(export))
    await run_here("import", file, f"--chat={chat.id}", database_url=url_of(database))
    await quits.settle()
    assert sum("Imported" in message.text for message in chat.bot_messages) == 1
    [card] = [each for each in chat.bot_messages if "Confirm" in " ".join(each.buttons)]
    await ana.taps(card, "Confirm")
    assert await chat.nets("EUR") == {"Ana": -500, "Gus": 500}


async def test_an_unanswered_question_imports_nothing(chat, ana, database, run_here, tmp_path):
    async def imported(amount, *answers):
        sheet = f"Date,Title,Amount,Paid by,Shared by,Tip\n2024-03-01,Oběd,{amount},Ana,Jiří,2\n"
        sheet += "2024-03-02,Pivo,1,Ana,Jiří,\n"
        (file := tmp_path / "sheet.csv").write_bytes(sheet.encode("cp1250"))
        options = [f"--chat={chat.id}", *(f"--answer={answer}" for answer in answers)]
        status, _, err = await run_here("import", file, *options, database_url=url_of(database))
        return status, err, (await chat.nets("EUR")).get("Jiří")

    known = "column_6=plus", "names=right"
    status, err, owed = await imported(8, known[0])
    assert (status, "--answer names=right" in err, owed) == (1, True, None)
    assert await imported(8, *known) == (0, "", -1100)
    status, err, owed = await imported(9, *known)
    assert (status, "--answer earlier=replace" in err, owed) == (1, True, -1100)
    assert await imported(9, *known, "earlier=replace") == (0, "", -1200)
