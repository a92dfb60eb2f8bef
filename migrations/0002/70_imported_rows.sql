-- What each row became, so that its fingerprint can go with it into another group's books.
-- Both are null for the rows that release 0.1.0 imported.
ALTER TABLE imported_rows ADD COLUMN number integer, ADD COLUMN entry_id bigint;
