-- What each member has changed lately, for /undo. It is no part of the books.
CREATE TABLE recent_changes (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    group_id bigint NOT NULL,
    member_id bigint NOT NULL REFERENCES members ON DELETE CASCADE,
    -- The idempotency key of the message or tap.
    key text NOT NULL,
    -- The steps that take it back, each like a button's data. Empty if there are none, or no longer.
    steps text[] NOT NULL,
    -- Of the card that shows it.
    subject text,
    made_at timestamptz NOT NULL DEFAULT quits_now(),
    UNIQUE (member_id, key)
);
CREATE INDEX recent_changes_by_age ON recent_changes (made_at);
