-- What a joined message shows, in order, so that it can be redrawn when one of its cards changes.
CREATE TABLE joined_parts (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    group_id bigint NOT NULL,
    chat_id bigint NOT NULL,
    message_id bigint NOT NULL,
    card_id bigint REFERENCES cards ON DELETE CASCADE,
    letter text NOT NULL
);
CREATE INDEX joined_parts_by_message ON joined_parts (chat_id, message_id);
CREATE INDEX joined_parts_of_card ON joined_parts (card_id);

-- Sends are spread evenly, so no member needs a limit of their own.
DELETE FROM recent_sends WHERE sender_id <> 0;
ALTER TABLE recent_sends DROP sender_id, ADD PRIMARY KEY (chat_id);
