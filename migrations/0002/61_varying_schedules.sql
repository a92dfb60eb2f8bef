-- An amount of 0 means that it varies. `awaited` holds the terms of each date that waits for one.
ALTER TABLE schedules
    DROP CONSTRAINT schedules_amount_minor_check,
    ADD COLUMN awaited jsonb NOT NULL DEFAULT '[]';
