-- A group's chats are its aliases; the one with no upgraded_to is current.
-- A private chat has no group.
CREATE TABLE chats (
    id bigint PRIMARY KEY,
    group_id bigint REFERENCES groups,
    title text NOT NULL,
    upgraded_to bigint,
    added_by bigint,
    language text,
    reachable boolean NOT NULL DEFAULT true,
    thread_id bigint,
    headcount integer,
    headcount_at timestamptz,
    active_on date NOT NULL,
    is_basic_group boolean NOT NULL DEFAULT false,
    bot_is_admin boolean NOT NULL DEFAULT false,
    upgraded_from bigint,
    -- The group that a supergroup began before it was known to be an upgrade.
    adopted_group_id bigint REFERENCES groups
);
CREATE UNIQUE INDEX current_chat_of_group ON chats (group_id) WHERE upgraded_to IS NULL;

-- A finished update keeps only its fingerprint, and that only while Telegram might resend it.
CREATE TABLE inbox (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    fingerprint bytea NOT NULL UNIQUE,
    chat_id bigint NOT NULL,
    payload text,
    state text NOT NULL DEFAULT 'pending' CHECK (state IN ('pending', 'done', 'parked')),
    attempts integer NOT NULL DEFAULT 0,
    received_at timestamptz NOT NULL DEFAULT quits_now(),
    not_before timestamptz NOT NULL DEFAULT '-infinity',
    leased_until timestamptz
);
CREATE INDEX inbox_pending ON inbox (id) WHERE state = 'pending';
CREATE INDEX inbox_pending_by_chat ON inbox (chat_id, id) WHERE state = 'pending';
CREATE INDEX inbox_finished ON inbox (received_at) WHERE state <> 'pending';

-- A message that is redrawn when its subject, such as a settlement, changes.
CREATE TABLE cards (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    group_id bigint NOT NULL,
    subject text NOT NULL,
    chat_id bigint NOT NULL,
    thread_id bigint,
    message_id bigint
);
CREATE INDEX cards_of_subject ON cards (group_id, subject);
CREATE INDEX cards_by_message ON cards (chat_id, message_id) WHERE message_id IS NOT NULL;

-- A chat's letters go in the order of their ids, except that a flooder's surplus goes last.
CREATE TABLE outbox (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    chat_id bigint NOT NULL,
    card_id bigint REFERENCES cards,
    letter text NOT NULL,
    attachment bytea,
    sender_id bigint,
    worth text NOT NULL DEFAULT 'news' CHECK (worth IN ('news', 'answer', 'flood notice')),
    is_surplus boolean NOT NULL DEFAULT false,
    revision integer NOT NULL DEFAULT 1,
    attempts integer NOT NULL DEFAULT 0,
    queued_at timestamptz NOT NULL DEFAULT quits_now(),
    not_before timestamptz NOT NULL DEFAULT '-infinity',
    leased_until timestamptz
);
CREATE INDEX outbox_by_chat ON outbox (chat_id, is_surplus, id);
CREATE UNIQUE INDEX one_waiting_redraw ON outbox (card_id) WHERE card_id IS NOT NULL;

-- The latest sends to each chat, and on behalf of each of its members. 0 stands for all together.
CREATE TABLE recent_sends (
    chat_id bigint,
    sender_id bigint,
    sent_at timestamptz[] NOT NULL,
    PRIMARY KEY (chat_id, sender_id)
);

-- A command that waits for an answer. `said` is cleared once the draft is used.
CREATE TABLE drafts (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    origin text NOT NULL UNIQUE,
    chat_id bigint NOT NULL,
    group_id bigint,
    version integer NOT NULL DEFAULT 1,
    said text,
    question text NOT NULL,
    choices jsonb NOT NULL,
    -- The question as it was sent, to be sent again after an upgrade.
    letter text,
    -- The command whose arguments a reply gives, so that an edit of the reply can follow them.
    prompt_for text,
    asked_at timestamptz NOT NULL DEFAULT quits_now()
);
CREATE INDEX drafts_waiting ON drafts (group_id, question) WHERE said IS NOT NULL;
CREATE INDEX drafts_by_age ON drafts (asked_at);

-- When the bot was last known to hear Telegram, in real time.
CREATE TABLE heartbeat (
    only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    beat_at timestamptz
);
INSERT INTO heartbeat DEFAULT VALUES;
