-- Whether the group wants statements, when to look next, and the last entry that one has covered.
ALTER TABLE groups
    ADD COLUMN statements boolean NOT NULL DEFAULT true,
    ADD COLUMN statement_due_at timestamptz NOT NULL DEFAULT quits_now() + interval '720 hours',
    ADD COLUMN stated_entry_id bigint;
CREATE INDEX groups_statement_due ON groups (statement_due_at) WHERE statements;
