CREATE TABLE settlements (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    group_id bigint NOT NULL REFERENCES groups,
    payer_id bigint NOT NULL REFERENCES members,
    recipient_id bigint NOT NULL REFERENCES members,
    currency text NOT NULL REFERENCES currencies,
    amount_minor bigint NOT NULL CHECK (amount_minor > 0),
    state text NOT NULL,
    version integer NOT NULL,
    reversed boolean NOT NULL,
    late_receipt text CHECK (late_receipt IN ('awaited', 'offered', 'used')),
    note text,
    claimed_at timestamptz,
    claimed_by bigint REFERENCES members,
    turn_since timestamptz NOT NULL,
    remind_at timestamptz,
    expires_at timestamptz,
    changed_by bigint REFERENCES members,
    changed_at timestamptz NOT NULL,
    CHECK (payer_id <> recipient_id),
    CHECK (NOT reversed OR state = 'confirmed')
);
CREATE UNIQUE INDEX one_open_settlement ON settlements (payer_id, recipient_id, currency)
    WHERE state IN ('requested', 'marked_paid', 'disputed');
CREATE INDEX settlements_of_pair ON settlements (payer_id, recipient_id, changed_at);
CREATE INDEX settlements_of_group ON settlements (group_id, id);
CREATE INDEX settlements_unfinished ON settlements (group_id)
    WHERE state IN ('requested', 'marked_paid', 'disputed') OR late_receipt = 'awaited';
CREATE INDEX settlements_to_remind ON settlements (remind_at) WHERE remind_at IS NOT NULL;
CREATE INDEX settlements_to_expire ON settlements (expires_at) WHERE expires_at IS NOT NULL;

-- settlement_id is null where the guard refused a payment before any settlement existed.
CREATE TABLE transfers (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    group_id bigint NOT NULL REFERENCES groups,
    settlement_id bigint REFERENCES settlements,
    payer_id bigint NOT NULL,
    recipient_id bigint NOT NULL,
    currency text NOT NULL,
    amount_minor bigint NOT NULL CHECK (amount_minor > 0),
    excess_minor bigint NOT NULL CHECK (excess_minor >= 0),
    captured_minor bigint CHECK (captured_minor BETWEEN 1 AND amount_minor),
    state text NOT NULL,
    failure text,
    automatic boolean NOT NULL,
    expires_at timestamptz,
    settles_at timestamptz,
    entry_id bigint UNIQUE REFERENCES entries,
    changed_by bigint REFERENCES members,
    changed_at timestamptz NOT NULL,
    FOREIGN KEY (payer_id, currency) REFERENCES accounts,
    FOREIGN KEY (recipient_id, currency) REFERENCES accounts,
    CHECK (state <> 'funds_reserved' OR expires_at IS NOT NULL),
    CHECK (settlement_id IS NOT NULL OR state IN ('initiated', 'failed')),
    CHECK ((entry_id IS NOT NULL) = (state IN ('posted', 'settled', 'reversed')))
);
CREATE UNIQUE INDEX one_live_transfer ON transfers (settlement_id)
    WHERE state IN ('funds_reserved', 'posted', 'settled', 'reversed');
CREATE INDEX transfers_on_hold ON transfers (group_id) WHERE state = 'funds_reserved';
CREATE INDEX transfers_to_settle ON transfers (settles_at) WHERE state = 'posted';

-- The audit trail of both machines. A null actor is the system.
CREATE TABLE transitions (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    machine text NOT NULL,
    subject_id bigint NOT NULL,
    from_state text NOT NULL,
    to_state text NOT NULL,
    amount_minor bigint NOT NULL,
    actor_id bigint,
    at timestamptz NOT NULL,
    CONSTRAINT only_edges_of_the_machines CHECK ((machine, from_state, to_state) IN (
        ('settlements', 'new', 'requested'),
        ('settlements', 'new', 'marked_paid'),
        ('settlements', 'new', 'confirmed'),
        ('settlements', 'requested', 'requested'),
        ('settlements', 'requested', 'marked_paid'),
        ('settlements', 'requested', 'confirmed'),
        ('settlements', 'requested', 'cancelled'),
        ('settlements', 'requested', 'expired'),
        ('settlements', 'marked_paid', 'marked_paid'),
        ('settlements', 'marked_paid', 'confirmed'),
        ('settlements', 'marked_paid', 'disputed'),
        ('settlements', 'marked_paid', 'cancelled'),
        ('settlements', 'marked_paid', 'expired'),
        ('settlements', 'disputed', 'marked_paid'),
        ('settlements', 'disputed', 'confirmed'),
        ('settlements', 'disputed', 'cancelled'),
        ('settlements', 'disputed', 'expired'),
        ('transfers', 'new', 'initiated'),
        ('transfers', 'initiated', 'funds_reserved'),
        ('transfers', 'initiated', 'failed'),
        ('transfers', 'funds_reserved', 'posted'),
        ('transfers', 'funds_reserved', 'failed'),
        ('transfers', 'funds_reserved', 'expired'),
        ('transfers', 'posted', 'settled'),
        ('transfers', 'posted', 'reversed'),
        ('transfers', 'settled', 'reversed')
    ))
);
CREATE INDEX transitions_of_subject ON transitions (subject_id, machine);

-- A change of state or amount writes its own audit row, so the trail's check guards both tables.
CREATE FUNCTION record_transition() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_OP = 'INSERT' OR (OLD.state, OLD.amount_minor) <> (NEW.state, NEW.amount_minor) THEN
        INSERT INTO transitions
            (machine, subject_id, from_state, to_state, amount_minor, actor_id, at)
        VALUES (TG_TABLE_NAME, NEW.id, coalesce(OLD.state, 'new'), NEW.state,
                NEW.amount_minor, NEW.changed_by, NEW.changed_at);
    END IF;
    RETURN NULL;
END $$;
CREATE TRIGGER record_transition AFTER INSERT OR UPDATE ON settlements
    FOR EACH ROW EXECUTE FUNCTION record_transition();
CREATE TRIGGER record_transition AFTER INSERT OR UPDATE ON transfers
    FOR EACH ROW EXECUTE FUNCTION record_transition();

CREATE TRIGGER transitions_are_append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON transitions
    FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();
CREATE TRIGGER settlements_are_kept
    BEFORE UPDATE OF group_id, payer_id, recipient_id, currency OR DELETE OR TRUNCATE
    ON settlements FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();
CREATE TRIGGER transfers_are_kept
    BEFORE UPDATE OF group_id, settlement_id, payer_id, recipient_id, currency, amount_minor,
        excess_minor OR DELETE OR TRUNCATE
    ON transfers FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();

-- The guard of domain/model/guard.py, checked a second time.
CREATE FUNCTION guard_reservation() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    at timestamptz;
    room numeric;
BEGIN
    PERFORM FROM accounts
    WHERE member_id IN (NEW.payer_id, NEW.recipient_id) AND currency = NEW.currency
    ORDER BY member_id FOR NO KEY UPDATE;
    at := quits_now();

    SELECT min(
        CASE member_id WHEN NEW.payer_id THEN -net_minor ELSE net_minor END + overpay_minor - (
            SELECT coalesce(sum(hold.amount_minor), 0) FROM transfers AS hold
            WHERE hold.group_id = NEW.group_id AND hold.state = 'funds_reserved'
              AND hold.currency = NEW.currency AND hold.expires_at > at
              AND CASE member_id WHEN NEW.payer_id THEN hold.payer_id ELSE hold.recipient_id END
                  = member_id
        )
    ) INTO room
    FROM accounts WHERE member_id IN (NEW.payer_id, NEW.recipient_id) AND currency = NEW.currency;

    IF NEW.amount_minor > room + NEW.excess_minor THEN
        PERFORM refuse('reservations_fit_the_guard');
    END IF;
    RETURN NEW;
END $$;
CREATE TRIGGER guard_reservation BEFORE UPDATE ON transfers
    FOR EACH ROW WHEN (OLD.state = 'initiated' AND NEW.state = 'funds_reserved')
    EXECUTE FUNCTION guard_reservation();

-- Settlements whose debt may be gone. A write may change only its own pair's settlement, so it
-- leaves the others to the sweep. No unique key: two writers must not wait for each other here.
CREATE TABLE debt_checks (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    group_id bigint NOT NULL,
    settlement_id bigint NOT NULL
);

CREATE FUNCTION queue_debt_checks() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO debt_checks (group_id, settlement_id)
    SELECT group_id, id FROM settlements
    WHERE group_id = NEW.group_id AND currency = NEW.currency
      AND NEW.member_id IN (payer_id, recipient_id)
      AND (state IN ('requested', 'disputed') OR late_receipt = 'awaited');
    RETURN NULL;
END $$;
CREATE TRIGGER queue_debt_checks AFTER UPDATE OF net_minor ON accounts
    FOR EACH ROW WHEN (sign(OLD.net_minor) <> sign(NEW.net_minor))
    EXECUTE FUNCTION queue_debt_checks();

CREATE TABLE nudges (
    member_id bigint REFERENCES members,
    about_id bigint REFERENCES members,
    nudged_at timestamptz NOT NULL,
    quiet_until timestamptz NOT NULL,
    PRIMARY KEY (member_id, about_id)
);
CREATE TRIGGER nudges_keep_their_cooldown BEFORE UPDATE ON nudges
    FOR EACH ROW WHEN (NEW.nudged_at < OLD.quiet_until) EXECUTE FUNCTION refuse_change();

-- The plan as it was drawn, and the group's last entry at that time.
CREATE TABLE plans (
    group_id bigint REFERENCES groups,
    currency text,
    lines jsonb NOT NULL,
    last_entry_id bigint NOT NULL,
    PRIMARY KEY (group_id, currency)
);
