CREATE TABLE expense_counters (
    group_id bigint PRIMARY KEY REFERENCES groups,
    last_number integer NOT NULL
);

-- An expense as it now stands. entry_id is its live entry, and null once it is void.
CREATE TABLE expenses (
    group_id bigint REFERENCES groups,
    number integer,
    version integer NOT NULL,
    entry_id bigint REFERENCES entries,
    title text NOT NULL,
    -- The title and category without case or accents, for searching.
    folded_text text NOT NULL,
    day date NOT NULL,
    currency text NOT NULL,
    amount_minor bigint NOT NULL CHECK (amount_minor <> 0),
    category text,
    trip_id bigint REFERENCES trips,
    split jsonb NOT NULL,
    paid jsonb NOT NULL,
    shares jsonb NOT NULL,
    origin text,
    author_id bigint REFERENCES members,
    recorded_at timestamptz NOT NULL,
    changed_by bigint,
    changed_at timestamptz NOT NULL,
    PRIMARY KEY (group_id, number)
);
CREATE INDEX expenses_by_origin ON expenses (group_id, origin) WHERE origin IS NOT NULL;
CREATE INDEX expenses_by_day ON expenses (group_id, day, number);

-- Every earlier version of an expense, as its row stood.
CREATE TABLE expense_revisions (
    group_id bigint,
    number integer,
    version integer,
    expense jsonb NOT NULL,
    PRIMARY KEY (group_id, number, version),
    FOREIGN KEY (group_id, number) REFERENCES expenses
);

CREATE FUNCTION keep_revision() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO expense_revisions VALUES (OLD.group_id, OLD.number, OLD.version, to_jsonb(OLD));
    RETURN NULL;
END $$;
CREATE TRIGGER keep_revision AFTER UPDATE ON expenses
    FOR EACH ROW EXECUTE FUNCTION keep_revision();

CREATE TRIGGER expenses_are_kept BEFORE DELETE OR TRUNCATE ON expenses
    FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();
CREATE TRIGGER expense_revisions_are_append_only
    BEFORE UPDATE OR DELETE OR TRUNCATE ON expense_revisions
    FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();
