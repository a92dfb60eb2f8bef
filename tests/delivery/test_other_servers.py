"""A self-hosted Bot API server, and Telegram's test environment."""

import pytest

from bot.delivery import client
from tests.delivery.test_sending import SPREADSHEET


async def serve(quits, **settings):
    await quits.stop()
    quits.settings = quits.settings.model_copy(update=settings)
    quits.world.is_test_environment = quits.settings.telegram_test
    await quits.start()
    return (await quits.group("Dev", "Eli")).people[0]


async def imports(dev):
    await dev.taps(await dev.sends_file("a.csv", SPREADSHEET, caption="/import"), "Import")
    return [expense["title"] for expense in (await dev.chat.export())["expenses"]]


async def test_the_test_environment_has_paths_of_its_own(quits):
    assert await imports(await serve(quits, telegram_test=True)) == ["bread"]


@pytest.mark.parametrize("is_test", [False, True])
@pytest.mark.parametrize("is_local_mode", [False, True])
async def test_a_file_is_read_from_the_servers_folder(quits, tmp_path, is_local_mode, is_test):
    quits.world.folder, quits.world.is_local_mode = tmp_path, is_local_mode
    dev = await serve(quits, telegram_dir=tmp_path, telegram_test=is_test)
    assert await imports(dev) == ["bread"]


async def test_without_the_folder_only_a_whole_path_is_read_and_the_rest_is_explained(
    quits, tmp_path
):
    quits.world.folder = tmp_path
    dev = await serve(quits)
    answer = await dev.sends_file("a.csv", SPREADSHEET, caption="/import")
    assert "QUITS_TELEGRAM_DIR" in answer.text
    quits.world.is_local_mode = True
    assert await imports(dev) == ["bread"]


async def test_the_usual_folder_needs_no_setting(quits, tmp_path, monkeypatch):
    monkeypatch.setattr(client, "USUAL_SERVER_DIR", tmp_path)
    quits.world.folder = tmp_path
    assert await imports(await serve(quits)) == ["bread"]


async def test_a_server_on_another_host_may_name_only_the_bots_own_files(
    quits, tmp_path, monkeypatch
):
    bot, own = quits.bot.runtime.bot, tmp_path / quits.world.token
    own.mkdir()
    for folder in (tmp_path, own):
        (folder / "a.csv").write_bytes(b"words")

    async def download(path):
        return await bot.download(client.StoredFile(str(path), 5))

    assert await download(tmp_path / "a.csv") == b"words"
    monkeypatch.setattr(client, "is_loopback", lambda _: False)
    assert await download(own / "a.csv") == b"words"
    for path in (tmp_path / "a.csv", own / "../a.csv"):
        with pytest.raises(client.FileOutOfReach):
            await download(path)
