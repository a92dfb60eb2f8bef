from datetime import UTC, datetime, timedelta


class Clock:
    def __init__(self):
        self.now = datetime(2026, 7, 3, 12, tzinfo=UTC)

    def advance(self, **span):
        self.now += timedelta(**span)
