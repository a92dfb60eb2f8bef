-- The pictures that wait to be read. Each one's message waits in its draft, at this version.
CREATE TABLE scans (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    draft_id bigint NOT NULL REFERENCES drafts ON DELETE CASCADE,
    draft_version integer NOT NULL,
    attempts integer NOT NULL DEFAULT 0,
    -- Reset whenever its group has had a turn.
    waiting_since timestamptz NOT NULL DEFAULT clock_timestamp(),
    leased_until timestamptz
);
