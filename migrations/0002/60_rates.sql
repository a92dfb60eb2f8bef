-- Cached rates under 0.1 may have as few as two digits. They are fetched again when needed.
DELETE FROM rates WHERE value < 0.1;
