-- The bot's message that it replied to. Once that is deleted, Telegram leaves it out of an edit.
ALTER TABLE message_log ADD COLUMN replied_id bigint;
