-- Group chats that a message never reached, and that are yet to be told so.
CREATE TABLE lost_messages (chat_id bigint PRIMARY KEY REFERENCES chats ON DELETE CASCADE);
