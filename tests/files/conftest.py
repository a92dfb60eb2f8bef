import pytest

from domain.model.refusals import Refusal


@pytest.fixture
def read_in_this_process(monkeypatch):
    """Starting a process for each preview and each tap would take most of a test's time."""

    async def here(function, *arguments):
        try:
            return function(*arguments)
        except Refusal as refusal:
            return refusal

    monkeypatch.setattr("bot.handlers.imports.apart", here)
