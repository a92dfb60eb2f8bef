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

-- The first and last message that the bot sent to a chat after a restore. 0 is before any restore.
CREATE TABLE sent_ranges (
    chat_id bigint,
    restore_id bigint,
    first_message_id bigint NOT NULL,
    last_message_id bigint NOT NULL,
    -- Release 0.1.0 kept the ids of its cards only, so its other messages go by their date.
    sent_before timestamptz,
    PRIMARY KEY (chat_id, restore_id)
);

INSERT INTO sent_ranges
SELECT chats.id, 0, 0, coalesce(max(message_id), 0), quits_now()
FROM chats LEFT JOIN cards ON chat_id = chats.id GROUP BY chats.id;
