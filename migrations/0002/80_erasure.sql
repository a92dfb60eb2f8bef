-- A group's books wait here for seven days before they are erased.
CREATE TABLE erasure_requests (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    group_id bigint NOT NULL UNIQUE REFERENCES groups,
    requested_by bigint NOT NULL REFERENCES members,
    requested_at timestamptz NOT NULL,
    due_at timestamptz NOT NULL,
    -- The group's last entry in the export that was sent.
    last_entry_id bigint NOT NULL,
    reminded boolean NOT NULL DEFAULT false
);

ALTER TABLE members ADD is_forgotten boolean NOT NULL DEFAULT false;

-- The group that a message is about, even in a private chat.
ALTER TABLE outbox ADD COLUMN group_id bigint NOT NULL DEFAULT 0;
UPDATE outbox SET group_id = chats.group_id FROM chats
WHERE chats.group_id IS NOT NULL
  AND chats.id::text IN (outbox.chat_id::text, letter::json -> 'otherwise' ->> 0);
UPDATE outbox SET group_id = cards.group_id FROM cards WHERE cards.id = card_id;

-- Without these, each deleted entry and settlement would cost a scan for rows that refer to it.
CREATE INDEX expenses_by_entry ON expenses (entry_id) WHERE entry_id IS NOT NULL;
CREATE INDEX transfers_of_settlement ON transfers (settlement_id);

CREATE FUNCTION is_erasing() RETURNS boolean LANGUAGE sql STABLE
    RETURN coalesce(current_setting('quits.erasing', true) = 'on', false);

-- An erasure may delete rows, and take a name out of a title. The guards below hold it to that.
CREATE OR REPLACE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF NOT (is_erasing() AND (TG_OP = 'DELETE' OR (TG_OP = 'UPDATE' AND TG_NAME IN (
        'entries_are_append_only', 'expense_revisions_are_append_only'
    )))) THEN
        PERFORM refuse(TG_NAME);
    END IF;
    RETURN NULL;
END $$;

CREATE TRIGGER erasure_changes_only_titles AFTER UPDATE ON entries FOR EACH ROW
    WHEN (to_jsonb(OLD) #- '{details,title}' <> to_jsonb(NEW) #- '{details,title}')
    EXECUTE FUNCTION refuse_change();

CREATE FUNCTION require_group_gone() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_TABLE_NAME = 'postings' THEN
        PERFORM FROM gone JOIN entries ON entries.id = gone.entry_id LIMIT 1;
    ELSE
        PERFORM FROM gone JOIN groups ON groups.id = gone.group_id LIMIT 1;
    END IF;
    IF FOUND THEN
        PERFORM refuse(TG_NAME);
    END IF;
    RETURN NULL;
END $$;
CREATE TRIGGER erasure_takes_whole_groups AFTER DELETE ON entries REFERENCING OLD TABLE AS gone
    FOR EACH STATEMENT EXECUTE FUNCTION require_group_gone();
CREATE TRIGGER erasure_takes_whole_groups AFTER DELETE ON postings REFERENCING OLD TABLE AS gone
    FOR EACH STATEMENT EXECUTE FUNCTION require_group_gone();

-- A revision would keep the very name that is being taken out.
DROP TRIGGER keep_revision ON expenses;
CREATE TRIGGER keep_revision AFTER UPDATE ON expenses
    FOR EACH ROW WHEN (NOT is_erasing()) EXECUTE FUNCTION keep_revision();
