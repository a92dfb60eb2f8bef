-- A message that several members' taps share. This is no part of the books.
CREATE TABLE shared_notices (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    group_id bigint NOT NULL REFERENCES groups,
    topic text NOT NULL,
    -- Whom it is about, and whom it notified when it was posted.
    member_ids bigint[] NOT NULL,
    called_ids bigint[] NOT NULL,
    posted_at timestamptz NOT NULL DEFAULT quits_now()
);
CREATE INDEX shared_notices_by_topic ON shared_notices (group_id, topic, id);
