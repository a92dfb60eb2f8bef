import pytest


@pytest.fixture
def read_in_this_process(monkeypatch):
    """Starting a process for each preview and each tap would take most of a test's time."""

    async def here(function, *arguments, seconds):
        return function(*arguments)

    monkeypatch.setattr("bot.features.files.uploads.run_capped", here)
