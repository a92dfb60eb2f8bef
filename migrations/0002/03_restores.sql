-- What happened between a backup and its restore is lost, and its ids are issued again.
CREATE TABLE restores (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    backed_up_at timestamptz NOT NULL,
    restored_at timestamptz NOT NULL DEFAULT quits_now()
);

-- The groups that are yet to hear of a restore.
CREATE TABLE restore_notices (
    group_id bigint PRIMARY KEY REFERENCES groups,
    lost_since timestamptz NOT NULL
);

-- What the bot sent to a chat after a restore, and when it last redrew a message there.
-- Restore 0 is the time before any.
CREATE TABLE sent_ranges (
    chat_id bigint,
    restore_id bigint,
    first_message_id bigint,
    last_message_id bigint,
    redrawn_at timestamptz,
    -- Release 0.1.0 kept the ids of its cards only, so its other messages go by their date.
    sent_before timestamptz,
    PRIMARY KEY (chat_id, restore_id)
);

INSERT INTO sent_ranges (chat_id, restore_id, first_message_id, last_message_id, sent_before)
SELECT chats.id, 0, 0, coalesce(max(message_id), 0), quits_now()
FROM chats LEFT JOIN cards ON chat_id = chats.id GROUP BY chats.id;

-- When the card was last drawn again, even if that changed nothing.
ALTER TABLE cards ADD redrawn_at timestamptz;
