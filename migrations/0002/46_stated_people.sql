-- Whom a collection's command names and excepts, so that an edit changes only what was edited.
ALTER TABLE collections
    ADD COLUMN named_ids bigint[] NOT NULL DEFAULT '{}',
    ADD COLUMN excepted_ids bigint[] NOT NULL DEFAULT '{}';
