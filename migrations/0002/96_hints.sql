-- The hints that a chat has had. It gets each one once.
CREATE TABLE shown_hints (
    chat_id bigint NOT NULL REFERENCES chats ON DELETE CASCADE,
    code text NOT NULL,
    PRIMARY KEY (chat_id, code)
);
