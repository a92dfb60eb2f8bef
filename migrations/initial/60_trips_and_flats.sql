-- Finds the last expense for everyone, which every update loads with its group.
CREATE INDEX expenses_for_everyone ON expenses (group_id, number) WHERE split ? 'everyone';
CREATE INDEX expenses_of_trip ON expenses (trip_id) WHERE trip_id IS NOT NULL;

-- A repeating expense. next_day is null once it has ended, and due_at whenever it is not running.
CREATE TABLE schedules (
    group_id bigint REFERENCES groups,
    number integer,
    version integer NOT NULL,
    frequency text NOT NULL CHECK (frequency IN ('weekly', 'monthly', 'yearly')),
    first_day date NOT NULL,
    until_day date,
    posted_day date,
    next_day date CHECK (next_day > posted_day),
    due_at timestamptz,
    paused boolean NOT NULL,
    leaver_ids bigint[] NOT NULL,
    title text NOT NULL,
    currency text NOT NULL REFERENCES currencies,
    amount_minor bigint NOT NULL CHECK (amount_minor <> 0),
    category text,
    split jsonb NOT NULL,
    author_id bigint REFERENCES members,
    PRIMARY KEY (group_id, number)
);
CREATE INDEX schedules_due ON schedules (due_at) WHERE due_at IS NOT NULL;

-- Midnight has moved, so the sweep must work out each due time again.
CREATE FUNCTION wake_schedules() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    UPDATE schedules SET due_at = quits_now() WHERE group_id = NEW.id AND due_at IS NOT NULL;
    RETURN NULL;
END $$;
CREATE TRIGGER wake_schedules AFTER UPDATE OF timezone ON groups
    FOR EACH ROW WHEN (OLD.timezone IS DISTINCT FROM NEW.timezone)
    EXECUTE FUNCTION wake_schedules();

-- "This guest is that member", until both taps are in or someone says no.
CREATE TABLE merge_proposals (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    group_id bigint NOT NULL REFERENCES groups,
    guest_id bigint NOT NULL REFERENCES members,
    member_id bigint NOT NULL REFERENCES members,
    on_joining boolean NOT NULL,
    member_agrees boolean NOT NULL,
    witness_id bigint REFERENCES members,
    CHECK (guest_id <> member_id AND witness_id <> member_id)
);
