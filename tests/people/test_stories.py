"""A group of travellers and a flat. The figures in the comments are worked out by hand."""


async def settle_by_the_plan(chat):
    export = await chat.export()
    people = {person.id: person for person in chat.people}
    by_member = {member["id"]: people.get(member["telegram_id"]) for member in export["members"]}
    for line in export["plan"]:
        payer, recipient = by_member[line["payer"]], by_member[line["recipient"]]
        card = await payer.says(f"/paid @{recipient.user.username}")
        await recipient.taps(card, "Confirm")


async def test_eight_travel_in_three_currencies_and_five_of_them_travel_again(quits):
    await quits.skip_to("2026-07-01T10:00Z")
    chat = await quits.group("Ana", "Ben", "Cleo", "Dev", "Eli", "Fay", "Hana")
    ana, ben, cleo, dev, eli, *_ = chat.people
    await ana.says("/guest Gus")
    trip = await ana.says("/trip Danube CZK")
    await ana.says("/team drinkers @ben @eli @fay Gus")

    # Seven stay 14 nights and Hana 8: 106 in all, at 10 a night.
    await ana.says("/away @hana 1-6 july")
    await ana.says("/add 1060 eur villa from 2026-07-01 to 2026-07-14")
    # Without Hana: 1,000 and 300 each.
    await ben.taps(trip, "Hana")
    await ben.says("/add 7000 dinner")
    await cleo.says("/add 2100 tram by Gus")

    await quits.skip(days=6)
    await ben.taps(trip, "Hana")
    gus = await chat.enters("Gus", username="gus_k")
    question = await gus.says("/join")
    await gus.taps(question, "Confirm")
    await cleo.taps(question, "Confirm")
    # 8,000 each, and 2,500 a drinker.
    await dev.says("/add 64000 huf baths")
    await eli.says("/add 10000 huf wine for drinkers")

    await quits.skip(days=7)
    assert "€1,060.00" in (await ana.says("/trip end")).text
    await ana.taps(await ben.says("/convert CZK 0.04"), "Confirm")
    await ana.taps(await ben.says("/convert HUF 0.0025"), "Confirm")
    assert await chat.nets("EUR") == {
        # villa, crowns, forints
        "Ana": 92000 - 5200 - 2000,
        "Ben": -14000 + 22800 - 2625,
        "Cleo": -14000 - 5200 - 2000,
        "Dev": -14000 - 5200 + 14000,
        "Eli": -14000 - 5200 - 125,
        "Fay": -14000 - 5200 - 2625,
        "Gus": -14000 + 3200 - 2625,
        "Hana": -8000 - 2000,
    }
    await settle_by_the_plan(chat)
    assert await quits.sql("SELECT member_id FROM accounts WHERE net_minor <> 0") == []

    await quits.skip(days=183)
    question = await ben.says("/add 500 flights")
    assert await chat.nets("EUR") == {}
    for label in ("Choose who", "Dev", "Ana", "Fay", "Ana", "Hana", "Done"):
        await ben.taps(question, label)
    await gus.says("/add 50 taxi")
    assert await chat.nets("EUR") == {
        "Ana": -11000,
        "Ben": 39000,
        "Cleo": -11000,
        "Eli": -11000,
        "Gus": -6000,
    }
    trips = (await ana.says("/trip")).text
    assert "€550.00" in trips
    assert "CZK 9,100.00 + €1,060.00 + HUF 74,000.00" in trips.replace("\xa0", " ")


async def test_a_flat_pays_a_year_of_rent_through_a_rise_an_outage_and_a_new_flatmate(quits):
    await quits.skip_to("2026-01-10T10:00Z")
    chat = await quits.group("Ana", "Ben", "Cleo")
    ana, ben, cleo = chat.people
    await ana.says("/timezone Europe/Prague")
    await ana.says("/repeat monthly from 2026-01-31 1800 rent")
    await quits.skip_to("2026-01-31T08:00Z")
    await cleo.says("/away 3-24 feb")
    await quits.skip_to("2026-04-05T10:00Z")
    # 90 + 90 + 68 days, at 1 a day.
    await ben.says("/add 248 power from 2026-01-01 to 2026-03-31")
    await quits.skip_to("2026-06-02T10:00Z")
    await ana.says("/repeat edit 1 1950")
    await quits.skip_to("2026-08-27T10:00Z")

    await quits.skip(days=7, sweep=False)
    await quits.restart()
    await quits.sweep()

    await quits.skip_to("2026-10-03T10:00Z")
    assert "Cleo has left" in (await cleo.leaves()).text
    eli = await chat.enters("Eli")
    await eli.taps(await eli.says("/join"), "Eli replaces Cleo")
    await quits.skip_to("2027-01-02T10:00Z")

    rents = [e["date"][5:] for e in (await chat.export())["expenses"] if e["title"] == "rent"]
    assert " ".join(rents) == (
        "01-31 02-28 03-31 04-30 05-31 06-30 07-31 08-31 09-30 10-31 11-30 12-31"
    )
    # A share is 600 for five months, and then 650 for seven, of which Eli has the last three.
    assert await chat.nets("EUR") == {
        "Ana": (5 * 1200 + 7 * 1300 - 90) * 100,
        "Ben": (-5 * 600 - 7 * 650 + 248 - 90) * 100,
        "Cleo": (-5 * 600 - 4 * 650 - 68) * 100,
        "Eli": -3 * 650 * 100,
    }
