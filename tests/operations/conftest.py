import pytest
from structlog.testing import capture_logs

from bot.delivery import workers


@pytest.fixture
def parks_at_once(quits, monkeypatch):
    """No pause between attempts, and no tracebacks drawn, which takes seconds."""
    quits.expects_parked = True
    monkeypatch.setattr(workers, "RETRY_PAUSE", workers.RETRY_PAUSE / 100)
    with capture_logs():
        yield
