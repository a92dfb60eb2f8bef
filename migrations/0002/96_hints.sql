-- The command whose hint came with its answer. A chat gets each hint once.
ALTER TABLE message_log ADD COLUMN hint text;
CREATE INDEX message_log_hints ON message_log (chat_id, hint) WHERE hint IS NOT NULL;
