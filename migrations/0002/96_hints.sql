-- The command whose hint came with its answer. A chat gets each hint once.
ALTER TABLE message_log ADD COLUMN hint text;
