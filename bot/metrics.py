"""What /metrics shows. No label names a chat or a person."""

from prometheus_client import Counter, Gauge, Histogram, generate_latest

from bot.delivery.queues import Backlog

UPDATE_SECONDS = Histogram("quits_update_seconds", "From an update's claim to its commit")
UPDATE_FAILURES = Counter("quits_update_failures", "Attempts at an update that were rolled back")
SWEEP_SECONDS = Histogram("quits_sweep_seconds", "One round of all the sweeps")
SWEEP_FAILURES = Counter("quits_sweep_failures", "Sweeps that ended in an error")
BACKED_UP_AT = Gauge("quits_backup_timestamp_seconds", "When the newest automatic backup was made")

_WAITING = Gauge("quits_queue_waiting", "Rows that wait in a queue", ["queue"])
_OLDEST = Gauge("quits_queue_oldest_seconds", "The age of a queue's oldest row", ["queue"])
_PARKED = Gauge("quits_parked_updates", "Updates that were given up on")
_SILENCE = Gauge("quits_heartbeat_age_seconds", "Since any process last heard Telegram")
_LEADING = Gauge("quits_leading", "1 in the process that polls or keeps the webhook registered")


def page(backlog: Backlog, *, is_leading: bool) -> bytes:
    for name, queue in (("inbox", backlog.inbox), ("outbox", backlog.outbox)):
        _WAITING.labels(name).set(queue.count)
        _OLDEST.labels(name).set(queue.oldest.total_seconds())
    _PARKED.set(backlog.parked_count)
    _SILENCE.set(float("inf") if backlog.silence is None else backlog.silence.total_seconds())
    _LEADING.set(is_leading)
    return generate_latest()
