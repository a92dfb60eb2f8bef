"""IHateMoney under gunicorn, in an environment of its own, on the same PostgreSQL as Quits."""

import asyncio
import os
import socket
import subprocess
import sys
from contextlib import asynccontextmanager
from time import perf_counter

import aiohttp
import psycopg

PACKAGES = ("ihatemoney==7.2.1", "gunicorn", "psycopg2-binary")
CLIENTS = 8

# It has no bulk API, so a long history is made by copying one bill.
COPY_BILL = """
    WITH model AS (SELECT * FROM bill WHERE id = %(bill)s), copies AS (
        INSERT INTO bill (id, payer_id, amount, date, creation_date, what, bill_type,
                          original_currency, converted_amount)
        SELECT nextval(pg_get_serial_sequence('bill', 'id')), (%(people)s::int[])[1 + n %% 8],
               amount + n %% 50, date, creation_date, what, bill_type, original_currency,
               amount + n %% 50
        FROM model, generate_series(1, %(count)s) AS n RETURNING id
    )
    INSERT INTO billowers SELECT id, unnest(%(people)s::int[]) FROM copies
"""


class Project:
    def __init__(self, http, name, headers, people):
        self.http, self.path, self.headers, self.people = (
            http,
            f"/api/projects/{name}",
            headers,
            people,
        )

    @classmethod
    async def create(cls, http, name):
        form = {"name": name, "id": name, "password": "a code", "contact_email": "a@example.com"}
        await http.post("/api/projects", data=form | {"default_currency": "XXX"})
        # Basic auth hashes the password on each request, so it is used only to get a token.
        path = f"/api/projects/{name}"
        basic = {"Authorization": aiohttp.BasicAuth(name, "a code").encode()}
        token = (await (await http.get(f"{path}/token", headers=basic)).json())["token"]
        headers = {"Authorization": f"Bearer {token}"}
        people = [
            await (
                await http.post(f"{path}/members", data={"name": f"P{n}"}, headers=headers)
            ).json()
            for n in range(8)
        ]
        return cls(http, name, headers, people)

    async def add(self, index=0):
        bill = {"date": "2026-07-03", "what": "pizza", "amount": 30 + index % 50}
        bill |= {"payer": self.people[index % 8], "payed_for": self.people, "bill_type": "Expense"}
        response = await self.http.post(f"{self.path}/bills", json=bill, headers=self.headers)
        return await response.json()

    async def balances(self):
        return await (await self.http.get(self.path, headers=self.headers)).json()


class Peer:
    def __init__(self, http, database):
        self.http, self.database = http, database

    async def projects(self, how_many):
        return [await Project.create(self.http, f"p{os.urandom(6).hex()}") for _ in range(how_many)]

    async def adds_a_second(self, projects, how_many):
        indexes = iter(range(how_many))

        async def client():
            for index in indexes:
                await projects[index % len(projects)].add(index)

        return how_many / await seconds(asyncio.gather(*(client() for _ in range(CLIENTS))))

    async def with_history(self, bills):
        [project] = await self.projects(1)
        values = {"bill": await project.add(), "people": project.people, "count": bills - 1}
        with psycopg.connect(self.database.conninfo, autocommit=True) as connection:
            connection.execute(COPY_BILL, values)
            connection.execute("ANALYZE")
        return project


async def seconds(awaitable):
    start = perf_counter()
    await awaitable
    return perf_counter() - start


def _install(folder, database):
    venv, config = folder / "ihatemoney", folder / "ihatemoney.cfg"
    subprocess.run(["uv", "venv", "-q", "--python", sys.executable, venv], check=True)
    subprocess.run(["uv", "pip", "install", "-q", "--python", venv, *PACKAGES], check=True)
    config.write_text(
        "SQLALCHEMY_DATABASE_URI = 'postgresql://'\nSECRET_KEY = 'benchmark'\n"
        "MAIL_SUPPRESS_SEND = True\nRATELIMIT_ENABLED = False\n"
    )
    # Its migrations cannot read a URL that holds a socket's path.
    variables = {
        "PGHOST": database.parameters["host"],
        "PGUSER": database.parameters["user"],
        "PGDATABASE": database.parameters["dbname"],
        "IHATEMONEY_SETTINGS_FILE_PATH": str(config),
    }
    environment = os.environ | variables
    # It migrates when it is imported, which its workers must not all do at once.
    migrate = [venv / "bin" / "python", "-c", "import ihatemoney.wsgi"]
    subprocess.run(migrate, env=environment, check=True, capture_output=True)
    return venv / "bin" / "gunicorn", environment


@asynccontextmanager
async def serving_peer(folder, database):
    gunicorn, environment = _install(folder, database)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        process = await asyncio.create_subprocess_exec(
            *(gunicorn, f"--workers={os.cpu_count()}", "--log-level=error"),
            *(f"--bind=fd://{listener.fileno()}", "--timeout=120", "ihatemoney.wsgi:application"),
            env=environment,
            stderr=subprocess.DEVNULL,
            pass_fds=[listener.fileno()],
        )
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        try:
            async with aiohttp.ClientSession(url, raise_for_status=True) as http:
                yield Peer(http, database)
        finally:
            process.terminate()
            await process.wait()
