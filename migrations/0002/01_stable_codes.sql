-- Release 0.1.0 stored Python names. Each becomes its code: OverGuard is over_guard.
CREATE FUNCTION code_of(name text) RETURNS text LANGUAGE sql
    RETURN lower(regexp_replace(name, '(?<=[A-Za-z])([A-Z])', '_\1', 'g'));

-- Its digests were of repr(), and cannot be recomputed. A key with none replays for any content.
ALTER TABLE idempotency_keys ALTER content_digest DROP NOT NULL;
UPDATE idempotency_keys SET
    content_digest = NULL,
    outcome = CASE WHEN outcome ? 'refusal'
        THEN jsonb_set(outcome, '{refusal}', to_jsonb(code_of(outcome ->> 'refusal')))
        ELSE outcome END;

-- A parser's question is keyed by its kind and the words in doubt, as in WhichMember:Alex:0.
CREATE FUNCTION question_key(old text) RETURNS text LANGUAGE sql
    RETURN CASE WHEN old ~ '^(Which|Is|Unknown)[A-Za-z]+:'
        THEN code_of(split_part(old, ':', 1)) || substr(old, strpos(old, ':'))
        ELSE old END;

CREATE FUNCTION with_new_keys(holder jsonb) RETURNS jsonb LANGUAGE sql
    RETURN jsonb_set(holder, '{answers}', (
        SELECT coalesce(jsonb_object_agg(question_key(key), value), '{}')
        FROM jsonb_each(holder -> 'answers')
    ));

UPDATE statements SET content = with_new_keys(content) WHERE content -> 'answers' <> '{}';
UPDATE drafts SET question = question_key(question) WHERE said IS NOT NULL;
-- jsonb cannot hold a NUL, which a draft's text may.
UPDATE drafts SET said = with_new_keys(replace(said, '\u0000', '\ufffd')::jsonb)::text
WHERE said NOT LIKE '%"answers":{}%';

DROP FUNCTION with_new_keys, question_key, code_of;
