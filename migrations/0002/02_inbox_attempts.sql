ALTER TABLE inbox
    -- It may have been in hand when a process ended, so its next start is counted beforehand.
    ADD is_suspect boolean NOT NULL DEFAULT false,
    ADD unfinished_starts integer NOT NULL DEFAULT 0,
    -- Of a parked update. Its sender may have sent it again, so it is never put back.
    ADD sender_was_told boolean NOT NULL DEFAULT false;

UPDATE inbox SET sender_was_told = true
WHERE state = 'parked' AND payload ~ '"(callback_query|text|caption|document|photo)": ';

DROP INDEX inbox_pending;
-- Only the claim states the second condition. The statistics mostly show an empty queue, so the
-- planner would otherwise read all of this index to find one chat's first update.
CREATE INDEX inbox_pending ON inbox (not_before, id)
    WHERE state = 'pending' AND not_before < 'infinity';
