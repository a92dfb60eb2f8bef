"""Who the bot can reach, and what it hears of the people there."""

import re
from pathlib import Path

import pytest
from telegram import Bot
from telegram.error import BadRequest, ChatMigrated, Forbidden

from bot.demo import local_bot
from bot.demo.telegram.methods import METHODS


async def test_a_private_chat_opens_only_once_the_user_writes(bot, ana):
    with pytest.raises(Forbidden, match="can't initiate conversation"):
        await bot.send_message(ana.id, "hello")
    await ana.private.says("/start")
    await bot.send_message(ana.id, "hello")
    assert ana.private.chat.last.text == "hello"

    await ana.private.kicks_bot()
    with pytest.raises(Forbidden, match="blocked by the user"):
        await bot.send_message(ana.id, "hello")


async def test_a_muted_or_kicked_bot_is_told_and_cannot_send(bot, chat, ana):
    await ana.mutes_bot()
    with pytest.raises(BadRequest, match="enough rights"):
        await bot.send_message(chat.id, "hello")
    await ana.kicks_bot()
    with pytest.raises(Forbidden, match="kicked from the group"):
        await bot.send_message(chat.id, "hello")
    await ana.says("/add 1 unheard")

    statuses = [update.my_chat_member.new_chat_member.status for update in await bot.get_updates()]
    assert statuses == ["restricted", "kicked"]


async def test_a_bot_that_left_is_no_member(bot, chat):
    await bot.leave_chat(chat.id)
    with pytest.raises(Forbidden, match="not a member"):
        await bot.send_message(chat.id, "hello")


@pytest.mark.parametrize("notices", [("old", "new"), ("new", "old"), ()])
async def test_after_an_upgrade_the_old_id_takes_edits_but_no_sends(bot, chat, notices):
    old_id = chat.id
    sent = await bot.send_message(old_id, "before")
    await chat.upgrades(notices)

    heard = [update.message for update in await bot.get_updates()]
    expected = {"old": (old_id, chat.id), "new": (chat.id, old_id)}
    assert [(m.chat_id, m.migrate_to_chat_id or m.migrate_from_chat_id) for m in heard] == [
        expected[notice] for notice in notices
    ]
    with pytest.raises(ChatMigrated) as moved:
        await bot.send_message(old_id, "after")
    assert moved.value.new_chat_id == chat.id
    await sent.edit_text("edited")
    assert chat.last.text == "edited"


async def test_a_forum_takes_only_its_open_topics(bot, telegram):
    forum = await telegram.group("Ana", forum=True)
    topic = await forum.people[0].opens_topic("Money")
    await forum.people[0].says("/balance", topic=topic)
    command = (await bot.get_updates())[-1].message
    assert command.reply_to_message.forum_topic_created.name == "Money"
    assert (await command.reply_text("here", do_quote=False)).message_thread_id == topic

    with pytest.raises(BadRequest, match="thread not found"):
        await bot.send_message(forum.id, "General", message_thread_id=1)
    forum.room.closed_topics.add(topic)
    with pytest.raises(BadRequest, match="Topic_closed"):
        await command.reply_text("here")


async def test_members_are_counted_with_the_bot_and_admins_listed(bot, chat, ana, ben):
    cleo = await chat.enters("Cleo")
    cleo.becomes_admin()
    await ben.leaves()

    entered, left = [update.message for update in await bot.get_updates()]
    assert (entered.new_chat_members[0].id, left.left_chat_member.id) == (cleo.id, ben.id)
    assert await bot.get_chat_member_count(chat.id) == 3
    admins = await bot.get_chat_administrators(chat.id)
    assert {a.user.id: a.status for a in admins} == {ana.id: "creator", cleo.id: "administrator"}
    assert (await bot.get_chat_member(chat.id, ben.id)).status == "left"


async def test_typed_text_gets_its_entities_in_utf16_units(bot, ana, ben):
    await ana.says("/add@quits_bot 1/2 🍕 @cleo a@b.c Ben #food", picks=[ben])
    message = (await bot.get_updates())[0].message
    assert [(entity.type, text) for entity, text in message.parse_entities().items()] == [
        ("bot_command", "/add@quits_bot"),
        ("mention", "@cleo"),
        ("text_mention", "Ben"),
        ("hashtag", "#food"),
    ]


async def test_an_update_shows_how_and_when_a_message_was_sent(bot, chat, clock, ana, ben):
    await ana.says("/add 1", disguise="admin")
    await ana.says("/add 2", disguise="channel")
    ana.becomes(username="ana_k", language_code="es")
    await ana.says("/add 3", forwarded_from=ben)
    sent_at = clock.now
    clock.advance(days=1)
    await ana.edits(ana.last_message, "/add 4")

    admin, channel, forward, edit = [u.effective_message for u in await bot.get_updates()]
    assert (admin.from_user.id, admin.sender_chat.id) == (1087968824, chat.id)
    assert (channel.from_user.id, channel.sender_chat.type) == (136817688, "channel")
    assert forward.forward_origin.sender_user.id == ben.id
    assert (forward.from_user.username, forward.from_user.language_code) == ("ana_k", "es")
    assert (forward.text, edit.text) == ("/add 3", "/add 4")
    assert (edit.date, edit.edit_date) == (sent_at, clock.now)


async def test_privacy_mode_lets_through_only_what_telegram_promises(bot, world, chat, ana):
    assert not (await bot.get_me()).can_read_all_group_messages
    await ana.adds_bot(admin=False)
    world.updates.drop_pending()
    await ana.says("/add before any bot has posted")
    await bot.send_message(chat.id, "How much?")
    for text in ("@quits_bot 1", "/add@other_bot 1", "so /add 1", "/addé 1", "/add@q 1", "chatter"):
        await ana.says(text)
    await ana.edits(ana.last_message, "/add 1")
    await ana.sends_photo(caption="/add 1")
    await ana.says("/add 2")
    await ana.edits(ana.last_message, "/add 3")
    weather = chat.another_bot_posts()
    await ana.says("/add 1")
    await ana.says("/add@quits_bot 1", reply_to=weather)
    await ana.says("/add@Quits_bot 4")
    await ana.says("5", reply_to=chat.last)

    heard = [update.effective_message.text for update in await bot.get_updates()]
    assert heard == ["/add 2", "/add 3", "/add@Quits_bot 4", "5"]


@pytest.mark.parametrize("supergroup", [False, True])
async def test_only_a_supergroup_shows_a_hidden_message_to_a_reply(bot, telegram, supergroup):
    [ana] = (await telegram.group("Ana", admin=False, supergroup=supergroup)).people
    await ana.sends_file("a.csv", b"a")
    await ana.says("/import@quits_bot", reply_to=ana.last_message)
    assert bool((await bot.get_updates())[-1].message.reply_to_message) is supergroup


@pytest.mark.parametrize("admin", [False, True])
async def test_in_a_large_supergroup_only_an_admin_hears_who_left(bot, world, telegram, admin):
    chat = await telegram.group(*(f"P{n}" for n in range(60)), admin=admin, supergroup=True)
    world.updates.drop_pending()
    await bot.get_updates(allowed_updates=["message", "chat_member"])
    await chat.people[1].leaves()
    changes = [update.chat_member.new_chat_member.status for update in await bot.get_updates()]
    assert changes == ["left"] * admin


async def test_the_menu_is_in_the_users_language_if_there_is_one(bot, world, ana, ben):
    await bot.set_my_commands([("add", "Add")])
    await bot.set_my_commands([("add", "Añadir")], language_code="es")
    ben.becomes(language_code="es")

    assert [world.menu(each.user)[0]["description"] for each in (ana, ben)] == ["Add", "Añadir"]


def test_the_demo_serves_every_method_that_the_bot_calls():
    """The other tests talk to a server with more methods, and would not miss one."""
    package = Path(local_bot.__file__).parents[1]
    source = "".join(p.read_text() for p in package.rglob("*.py") if p.parent.name != "telegram")
    named = re.findall(r'\bcall\(\s*"(\w+)"', source) + re.findall(r"\bbot\.(\w+)", source)
    in_the_api = {name.lower() for name in vars(Bot) if re.fullmatch(r"[a-z]+[A-Z]\w+", name)}
    called = {name.replace("_", "").lower() for name in named} & in_the_api
    # The library calls getMe as it starts, and the demo never uses a webhook.
    assert (called | {"getme"}) - {"setwebhook", "getwebhookinfo"} == set(METHODS)
