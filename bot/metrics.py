"""What /metrics shows. No label names a chat or a person."""

from prometheus_client import Counter, Gauge, Histogram

UPDATE_SECONDS = Histogram("quits_update_seconds", "From an update's claim to its commit")
UPDATE_FAILURES = Counter("quits_update_failures", "Attempts at an update that were rolled back")
SWEEP_SECONDS = Histogram("quits_sweep_seconds", "One round of all the sweeps")
SWEEP_FAILURES = Counter("quits_sweep_failures", "Sweeps that ended in an error")
BACKED_UP_AT = Gauge("quits_backup_timestamp_seconds", "When the newest automatic backup was made")

WAITING = Gauge("quits_queue_waiting", "Rows that wait in a queue", ["queue"])
OLDEST = Gauge("quits_queue_oldest_seconds", "The age of a queue's oldest row", ["queue"])
PARKED = Gauge("quits_parked_updates", "Updates that were given up on")
SILENCE = Gauge("quits_heartbeat_age_seconds", "Since any process last heard Telegram")
LEADING = Gauge("quits_leading", "1 in the process that polls or keeps the webhook registered")
