-- Every day, every few weeks or months, several weekdays, and the last day of the month.
ALTER TABLE schedules
    DROP CONSTRAINT schedules_frequency_check,
    ADD CHECK (frequency IN ('daily', 'weekly', 'monthly', 'yearly')),
    ADD COLUMN every integer NOT NULL DEFAULT 1 CHECK (every > 0),
    ADD COLUMN weekdays integer[] NOT NULL DEFAULT '{}',
    ADD COLUMN month_day integer CHECK (month_day BETWEEN 1 AND 31);
