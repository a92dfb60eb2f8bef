-- An import holds the group's lock alone, so its entries are the group's from first to last.
CREATE TABLE imports (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    group_id bigint NOT NULL REFERENCES groups,
    stage text NOT NULL CHECK (stage IN ('previewed', 'cancelled', 'done', 'undone')),
    facts jsonb NOT NULL
);
CREATE INDEX imports_of_group ON imports (group_id, id);

-- The rows of the imports that stand. A row is known even after it is edited or voided.
CREATE TABLE imported_rows (
    group_id bigint,
    fingerprint text,
    import_id bigint NOT NULL,
    PRIMARY KEY (group_id, fingerprint)
);

-- A file's word that a guest is this Telegram user. It counts once the user shows up in the chat.
CREATE TABLE awaited_users (
    group_id bigint REFERENCES groups,
    user_id bigint,
    member_id bigint NOT NULL REFERENCES members,
    PRIMARY KEY (group_id, user_id)
);
