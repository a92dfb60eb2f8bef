-- The group that a message in a private chat went to, so that an edit of it goes there too. It is
-- no foreign key: after an erasure, the edit must not find another group instead.
ALTER TABLE message_log ADD COLUMN chosen_group bigint;
