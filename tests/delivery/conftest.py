import pytest


@pytest.fixture
async def paced(quits, chat):
    """The group is set up first, at full speed."""
    quits.settings = quits.settings.model_copy(update={"send_limits": True})
    await quits.restart()
    quits.world.rates.enforced = True


@pytest.fixture
def tick(quits):
    async def tick(*other_processes, seconds=1.1):
        await quits.skip(seconds=seconds, sweep=False)
        for process in (quits.bot, *other_processes):
            process.runtime.outbox_wakeup.notify()
        await quits.settle()

    return tick
