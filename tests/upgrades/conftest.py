"""Today's bot on what release 0.1.0 left: its database, and its messages in the chats."""

import json
from contextlib import asynccontextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path
from zipfile import ZipFile

import psycopg
import pytest

from bot.database import archive, rows, schema
from bot.database.backup import restore
from bot.database.opening import migrate
from bot.demo.telegram.chats import File, Message
from bot.demo.telegram.formatting import RichText
from tests.conftest import temporary_database
from tests.support.chat import Card, Chat, Person
from tests.support.stack import Stack

FOLDER = Path(__file__).with_name("first_release")
RECORDED = json.loads((FOLDER / "telegram.json").read_text(encoding="utf-8"))


class OldChats(Stack):
    def __init__(self, database):
        super().__init__(database)
        with psycopg.connect(database.conninfo) as connection:
            [(self.shift,)] = connection.execute("SELECT shift FROM clock")
        self.friends, self.flat, self.private = map(self._rebuilt, RECORDED["chats"])
        # New files must not take the ids of the old ones.
        while self.world.serial() < 100:
            pass
        for file_id, text in RECORDED["files"].items():
            self.world.files[file_id] = File(
                file_id, "document", "a.csv", "text/csv", text.encode()
            )

    def card(self, mark):
        chat_id, message_id = RECORDED["marks"][mark]
        return Card(self.world, self.world.chats[chat_id].messages[message_id])

    def _rebuilt(self, recorded):
        world, users = self.world, [self.telegram.user(name) for name in recorded["people"]]
        room = world.chats.get(recorded["id"]) or world.add_group(
            recorded["title"], users, chat_id=recorded["id"]
        )
        room.bot_status = "member" if room.type == "private" else "administrator"
        for _, sender_id, date, edit_date, text, keyboard in recorded["messages"]:
            message = Message(room, world.users[sender_id], date, RichText(text), keyboard=keyboard)
            message.edit_date, message.was_delivered = edit_date, True
            world.post(message)
        chat = Chat(self.telegram, room)
        chat.people = [Person(user, chat) for user in users]
        return chat


@pytest.fixture
def blank(postgres):
    yield from temporary_database(postgres, "template0")


@pytest.fixture
def recent_backup(tmp_path):
    """The backup with its clock set so that it was taken a moment ago, whenever the test runs."""
    stopped = datetime.now(UTC) - timedelta(seconds=5)
    shift = datetime.fromisoformat(RECORDED["taken_at"]) - stopped
    clocks = {
        archive.rows_of("clock"): f"t\t{shift.total_seconds()} seconds\n",
        archive.rows_of("heartbeat"): f"t\t{stopped}\n",
    }
    with ZipFile(FOLDER / "backup.zip") as old, ZipFile(tmp_path / "recent.zip", "w") as new:
        for name in old.namelist():
            new.writestr(name, clocks.get(name) or old.read(name))
    return tmp_path / "recent.zip"


def upgrade_in_place(database, backup):
    with archive.reading(backup) as (file, manifest), database.transaction("fill") as connection:
        schema.upgrade(connection, manifest.schema_version)
        rows.copy_in(connection.connection.driver_connection.cursor(), file, manifest)
    migrate(database)


@pytest.fixture
def opened(blank, recent_backup):
    @asynccontextmanager
    async def serving(way):
        {"upgraded": upgrade_in_place, "restored": restore}[way](blank, recent_backup)
        async with OldChats.serving(blank, sweep_seconds=86_400) as stack:
            await stack.settle()
            yield stack
            assert await stack.audit() == {}
            assert not await stack.sql("SELECT payload FROM inbox WHERE state = 'parked'")

    return serving


@pytest.fixture
async def old(opened):
    async with opened("upgraded") as stack:
        yield stack
