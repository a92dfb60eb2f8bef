async def test_a_forgotten_name_goes_from_the_headings_of_an_imported_sheet(chat, ana, holding):
    zeb = await chat.enters("Zebulon")
    await zeb.says("/join")
    sheet = b"Date,Amount,Paid by,Ana,Zebulon\n2024-03-01,8,Ana,4,4\n2024-03-02,8,Zebulon,4,4"
    await ana.taps(await ana.sends_file("a.csv", sheet, caption="/import"), "Import")
    assert "imports" in await holding("zebulon")
    await zeb.private.taps(await zeb.private.says("/forgetme"), "Forget me")
    assert await holding("zebulon") == {}
