-- Messages from before this moment may be missing from message_log.
ALTER TABLE chats ADD COLUMN logged_since timestamptz NOT NULL DEFAULT quits_now();

-- One row for each message that was addressed to the bot. It holds none of the text.
CREATE TABLE message_log (
    chat_id bigint REFERENCES chats ON DELETE CASCADE,
    message_id bigint,
    -- The idempotency key of its latest text.
    key text NOT NULL,
    checksum bytea NOT NULL,
    route text NOT NULL,
    -- The route that changed something for it, if one has.
    effect text,
    PRIMARY KEY (chat_id, message_id)
);

-- Release 0.1.0 kept the text of commands that wait for an answer or made or changed an expense.
-- It kept no text of a bill, so the first edit of one that is open counts as a change.
INSERT INTO message_log
SELECT DISTINCT ON (origin) chats.id, split_part(origin, ':', 3)::bigint, origin,
       substring(sha256(convert_to(command || E'\n' || typed, 'UTF8')) FOR 4), route, effect
FROM (
    SELECT 1 AS rank, origin, said::json ->> 'route' AS command,
           said::json -> 'typed' ->> 'text' AS typed, said::json ->> 'route' AS route,
           (SELECT '/add' FROM statements WHERE statements.origin = drafts.origin
                AND content -> 'lines' <> '[]' LIMIT 1) AS effect
    FROM drafts WHERE strpos(said, '\u0000') = 0
    UNION ALL
    SELECT 2, origin, '/add', content ->> 'text', '/add', '/add'
    FROM statements WHERE content -> 'lines' <> '[]' AND content ->> 'text' <> ''
    UNION ALL
    SELECT 2, origin, '/edit', content ->> 'text', '/edit', NULL
    FROM statements WHERE content -> 'lines' = '[]'
    UNION ALL
    SELECT 2, reply_origin, '', content ->> 'text', 'reply draft', '/add' FROM statements
    UNION ALL
    SELECT 2, origin, '/bill', '', '/bill', '/bill' FROM bills WHERE content -> 'is_open' = 'true'
) AS known
JOIN chats ON chats.id::text = split_part(origin, ':', 2)
WHERE origin ~ '^message:-?[0-9]+:[0-9]+$'
ORDER BY origin, rank;
