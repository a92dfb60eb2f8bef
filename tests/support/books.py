"""What the tests of expenses read back from the database, by name and in minor units."""


class Books:
    def __init__(self, quits):
        self.quits = quits

    async def nets(self, currency="EUR"):
        rows = await self.quits.sql(
            "SELECT name, net_minor FROM accounts JOIN members ON id = member_id "
            "WHERE currency = :currency AND net_minor <> 0",
            currency=currency,
        )
        return dict(rows)

    async def expenses(self):
        """Those that stand."""
        return await self.quits.sql(
            "SELECT * FROM expenses WHERE entry_id IS NOT NULL ORDER BY group_id, number"
        )

    async def titles(self):
        return [(expense.title, expense.amount_minor) for expense in await self.expenses()]

    async def latest(self):
        """As in `3000 EUR pizza: Ana 3000 > Ana 1500, Ben 1500`."""
        names = dict(await self.quits.sql("SELECT CAST(id AS text), name FROM members"))
        expense = (await self.expenses())[-1]
        paid = sorted(f"{names[who]} {minor}" for who, minor in expense.paid.items())
        shares = sorted(f"{names[who]} {share[0]}" for who, share in expense.shares.items())
        parts = f"{', '.join(paid)} > {', '.join(shares)}"
        return f"{expense.amount_minor} {expense.currency} {expense.title}: {parts}"
