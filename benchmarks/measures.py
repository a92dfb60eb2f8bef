"""Each measure yields rows: the work, what was measured, the target, and whether it was met."""

import asyncio
from functools import partial
from statistics import median

from sqlalchemy import text

from benchmarks import seeding
from benchmarks.driver import Driver, median_ms
from benchmarks.peer import seconds
from benchmarks.served import serving_echo, serving_quits

GROUPS = 50
BURST = 2000
ROUNDS = 3
SAMPLES = 100
A_DAY_LATER = "active_on = active_on - 1, headcount_at = headcount_at - interval '1 day'"


def adds(driver, chats, count, first=0):
    """Each for another amount, so that none looks like a bill that is logged twice."""
    for index in range(first, first + count):
        person = driver.people[index // len(chats) % len(driver.people)]
        yield person, chats[index % len(chats)], f"/add {30 + index / 100:.2f} pizza"


async def throughput(database, peer):
    async with Driver.serving() as driver, serving_echo(driver):
        chats = [driver.chat() for _ in range(GROUPS)]
        echo = median([await driver.all_say(adds(driver, chats, BURST)) for _ in range(ROUNDS)])
    projects = await peer.projects(GROUPS)
    theirs = median([await peer.adds_a_second(projects, BURST // 2) for _ in range(ROUNDS)])
    async with Driver.serving() as driver, serving_quits(driver, database) as bot:
        chats = await driver.groups(GROUPS)
        ours = median(
            [await driver.all_say(adds(driver, chats, BURST, n * BURST)) for n in range(ROUNDS)]
        )
        await bot.require(ROUNDS * BURST, "expenses")
    work = f"`/add` across {GROUPS} groups: {ours:.0f} a second"
    yield work, f"{ours / echo:.2f} of the echo bot's {echo:.0f}", "0.33", ours >= echo / 3
    yield work, f"{ours / theirs:.1f} times IHateMoney's {theirs:.0f}", "2", ours >= 2 * theirs


async def latency(database, peer):
    [project] = await peer.projects(1)

    async def their_add(index):
        await asyncio.sleep(0.05)
        return await seconds(project.add(index))

    theirs = await median_ms(their_add, SAMPLES)
    async with Driver.serving() as driver, serving_quits(driver, database) as bot:
        [chat] = await driver.groups(1)
        ana, ben, *_ = driver.people
        await driver.says(ana, chat, "/add 9000 villa for @ben")

        async def confirm(index):
            await driver.says(ben, chat, f"/paid @ana {1 + index / 100:.2f}")
            return await driver.taps(ana, driver.last_drawn, "Confirm")

        lines = adds(driver, [chat], 3 * SAMPLES)

        async def add(change_of_chat, _):
            if change_of_chat:
                await bot.change(f"UPDATE chats SET {change_of_chat}")
            return await driver.says(*next(lines))

        measured = {"One Confirm, idle": await median_ms(confirm, SAMPLES)}
        for work, change_of_chat in (
            ("One `/add`, idle", None),
            ("The first `/add` of a day", A_DAY_LATER),
            ("The first `/add` after someone came or went", "headcount_at = NULL"),
        ):
            measured[work] = await median_ms(partial(add, change_of_chat), SAMPLES)
        await bot.require(3 * SAMPLES + 1, "expenses")
        await bot.require(SAMPLES, "settlements WHERE state = 'confirmed'")
    target = f"3/4 of IHateMoney's add, {theirs:.1f} ms"
    for work, ours in measured.items():
        yield work, f"{ours:.1f} ms", target, ours <= 0.75 * theirs


async def history_size(database, peer):
    project = await peer.with_history(10_000)
    theirs = await median_ms(lambda _: seconds(project.balances()), 5)
    async with Driver.serving() as driver, serving_quits(driver, database) as bot:
        chats = dict(zip((100, 10_000, 100_000), await driver.groups(3), strict=True))
        for size, chat in chats.items():
            await seeding.add_history(bot.engine, bot.runner, chat.id, size)
        await _vacuum(bot)

        # Sizes take turns, so that drift hits them alike. Each /settle follows a new expense.
        times = {}
        for index in range(SAMPLES // 2):
            for size, chat in chats.items():
                for line in (f"/add {index + 1} pizza", "/balance", "/settle", "/history"):
                    taken = await driver.says(driver.people[index % 8], chat, line)
                    times.setdefault((line.split()[0], size), []).append(1000 * taken)
        await bot.require(sum(chats) + len(chats) * SAMPLES // 2, "expenses")
    ms = {key: median(taken) for key, taken in times.items()}
    for command in ("/balance", "/settle"):
        ours = ms[command, 10_000]
        result = f"{theirs / ours:.0f} times faster than IHateMoney's {theirs:.0f} ms"
        yield f"`{command}` at 10,000 expenses: {ours:.1f} ms", result, "100", theirs >= 100 * ours
    for command in ("/add", "/balance", "/settle", "/history"):
        small, large = ms[command, 100], ms[command, 100_000]
        result = f"{large / small:.2f} times its {small:.1f} ms at 100"
        yield f"`{command}` at 100,000: {large:.1f} ms", result, "1.5", large <= 1.5 * small


async def idle_sweep(database, peer):
    ms = []
    async with (
        Driver.serving() as driver,
        serving_quits(driver, database, sweep_seconds=0.1) as bot,
    ):
        for more in (100, 9900):
            await seeding.add_quiet_groups(bot.engine, bot.runner, more)
            await _vacuum(bot)
            count_before, seconds_before = await bot.sweep_totals()
            await asyncio.sleep(5)
            count, total_seconds = await bot.sweep_totals()
            ms.append(1000 * (total_seconds - seconds_before) / (count - count_before))
    small, large = ms
    result = f"{large / small:.2f} times its {small:.1f} ms at 100"
    yield f"An idle sweep at 10,000 groups: {large:.1f} ms", result, "2", large <= 2 * small


async def memory(database, peer):
    megabytes = []
    async with Driver.serving() as driver, serving_quits(driver, database) as bot:
        chats = await driver.groups(GROUPS)
        commands = ("/balance", "/settle", "/history", "/members", "/paid")
        others = [(driver.people[0], chat, command) for command in commands for chat in chats]
        for thousand in range(100):
            await driver.all_say([*adds(driver, chats, 250, 250 * thousand), *others * 3])
            driver.forget_messages()
            megabytes.append(bot.megabytes)
        await bot.require(100 * 250, "expenses")
    early, late, most = megabytes[9], megabytes[-1], max(megabytes)
    yield "Memory over 100,000 updates", f"{most:.0f} MB at most", "150 MB", most < 150
    growth = f"{early:.1f} MB after 10,000, {late:.1f} MB after 100,000"
    yield "Its growth", growth, "flat (within 3%)", late <= 1.03 * early


async def message_counts(database, peer):
    async with Driver.serving() as driver, serving_quits(driver, database) as bot:
        [chat] = await driver.groups(1)
        ana, ben, *_ = driver.people

        async def pay_all_that_is_owed():
            await driver.says(ben, chat, "/paid @ana")
            await driver.taps(ana, driver.last_drawn, "Confirm")

        for work, actor, most in (
            ("an expense", lambda: driver.says(ana, chat, "/add 30 taxi for @ben"), 1),
            ("`/balance`", lambda: driver.says(ana, chat, "/balance"), 1),
            ("`/paid`, then Confirm", pay_all_that_is_owed, 3),
        ):
            before = len(chat.calls)
            await actor()
            await asyncio.sleep(1)
            sent = len(chat.calls) - before
            yield f"Group messages for {work}", str(sent), str(most), sent <= most
        await bot.require(1, "settlements WHERE state = 'confirmed'")


async def _vacuum(bot):
    """What autovacuum would have done in the years that such a history takes."""
    async with bot.engine.execution_options(isolation_level="AUTOCOMMIT").connect() as connection:
        await connection.execute(text("VACUUM ANALYZE"))
        await connection.execute(text("CHECKPOINT"))


MEASURES = (throughput, latency, history_size, idle_sweep, message_counts, memory)
