-- A collection or a pot. The version changes with what its lines ask for.
CREATE TABLE collections (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    group_id bigint NOT NULL REFERENCES groups,
    is_pot boolean NOT NULL,
    organiser_id bigint NOT NULL REFERENCES members,
    title text NOT NULL,
    currency text NOT NULL REFERENCES currencies,
    each_minor bigint NOT NULL CHECK (each_minor > 0),
    for_everyone boolean NOT NULL,
    version integer NOT NULL,
    origin text,
    opened_at timestamptz NOT NULL,
    closed_at timestamptz,
    asked_at timestamptz NOT NULL,
    remind_at timestamptz,
    call_id bigint
);
CREATE INDEX collections_of_group ON collections (group_id, id);
CREATE INDEX collections_to_remind ON collections (remind_at) WHERE remind_at IS NOT NULL;
CREATE UNIQUE INDEX one_open_pot ON collections (group_id) WHERE is_pot AND closed_at IS NULL;

-- The one expense that a collection is, or the expenses that were paid from a pot.
CREATE TABLE collection_expenses (
    group_id bigint,
    number integer,
    collection_id bigint NOT NULL REFERENCES collections,
    PRIMARY KEY (group_id, number),
    FOREIGN KEY (group_id, number) REFERENCES expenses
);
CREATE INDEX expenses_of_collection ON collection_expenses (collection_id);

-- What a pot asks of a member, and what they paid before the group was restored from an export.
CREATE TABLE collection_members (
    collection_id bigint REFERENCES collections,
    member_id bigint REFERENCES members,
    asked_minor bigint NOT NULL CHECK (asked_minor >= 0),
    restored_minor bigint NOT NULL CHECK (restored_minor >= 0),
    PRIMARY KEY (collection_id, member_id)
);

ALTER TABLE settlements ADD collection_id bigint REFERENCES collections;
ALTER TABLE transfers ADD collection_id bigint REFERENCES collections;
CREATE INDEX settlements_of_collection ON settlements (collection_id)
    WHERE collection_id IS NOT NULL;
CREATE INDEX transfers_of_collection ON transfers (collection_id) WHERE collection_id IS NOT NULL;
CREATE TRIGGER settlements_keep_their_line BEFORE UPDATE OF collection_id ON settlements
    FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();
CREATE TRIGGER transfers_keep_their_line BEFORE UPDATE OF collection_id ON transfers
    FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();

DROP INDEX one_open_settlement;
CREATE UNIQUE INDEX one_open_settlement
    ON settlements (payer_id, recipient_id, currency, coalesce(collection_id, 0))
    WHERE state IN ('requested', 'marked_paid', 'disputed');

-- The member, or the one they were merged into.
CREATE FUNCTION successor_of(member_id bigint) RETURNS bigint LANGUAGE plpgsql STABLE AS $$
DECLARE
    next_id bigint := (SELECT merged_into FROM members WHERE id = member_id);
BEGIN
    RETURN CASE WHEN next_id IS NULL THEN member_id ELSE successor_of(next_id) END;
END $$;

-- A collection's lines are its expense's shares, so every correction of that expense holds.
CREATE VIEW collection_lines AS
SELECT collections.group_id, collections.id AS collection_id, line.*
FROM collections, LATERAL (
    SELECT successor_of(who) AS member_id, sum(due)::bigint AS due_minor,
        sum(paid)::bigint AS paid_minor
    FROM (
        SELECT key::bigint, (value -> 0)::bigint, 0::bigint
        FROM collection_expenses JOIN expenses USING (group_id, number), jsonb_each(shares)
        WHERE collection_id = collections.id AND NOT is_pot AND entry_id IS NOT NULL
        UNION ALL
        SELECT member_id, asked_minor, restored_minor FROM collection_members
        WHERE collection_id = collections.id
        UNION ALL
        SELECT payer_id, 0, captured_minor FROM transfers
        WHERE collection_id = collections.id AND state IN ('posted', 'settled')
    ) AS part (who, due, paid)
    GROUP BY 1 HAVING sum(due) > 0 OR sum(paid) > 0
) AS line;

CREATE VIEW unpaid_lines AS
SELECT line.group_id, collection_id, version, is_pot, title, member_id AS payer_id,
    successor_of(organiser_id) AS recipient_id, currency, due_minor - paid_minor AS left_minor
FROM collection_lines AS line JOIN collections ON id = collection_id
WHERE closed_at IS NULL AND due_minor > paid_minor AND member_id <> successor_of(organiser_id);

-- The part of each net that the plan, the guard and reminders leave out: a collection's unpaid
-- lines, and all that an open pot has taken in and spent. It sums to zero in each currency.
CREATE VIEW set_asides AS
WITH moved (group_id, currency, from_id, to_id, minor) AS NOT MATERIALIZED (
    SELECT group_id, currency, payer_id, recipient_id, left_minor FROM unpaid_lines
    WHERE NOT is_pot
    UNION ALL
    SELECT line.group_id, currency, organiser_id, member_id, paid_minor
    FROM collection_lines AS line JOIN collections ON id = collection_id
    WHERE is_pot AND closed_at IS NULL
    UNION ALL
    SELECT pot.group_id, pot.currency, key::bigint, organiser_id, (value -> 0)::bigint
    FROM collections AS pot JOIN collection_expenses AS spent ON collection_id = pot.id
    JOIN expenses ON (expenses.group_id, expenses.number) = (spent.group_id, spent.number),
    jsonb_each(shares)
    WHERE is_pot AND closed_at IS NULL AND entry_id IS NOT NULL
)
SELECT group_id, successor_of(who) AS member_id, currency, sum(part)::bigint AS minor
FROM moved, LATERAL (VALUES (from_id, -minor), (to_id, minor)) AS side (who, part)
GROUP BY 1, 2, 3;

-- A copy of that view, which the guard can read under the account's lock.
ALTER TABLE accounts ADD set_aside_minor bigint NOT NULL DEFAULT 0;

-- The guard of domain/payments/model/guard.py, checked a second time.
CREATE OR REPLACE FUNCTION guard_reservation() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    payer_ids bigint[] := wallet_of(NEW.payer_id);
    recipient_ids bigint[] := wallet_of(NEW.recipient_id);
    at timestamptz;
    outgoing numeric;
    incoming numeric;
    room numeric;
BEGIN
    PERFORM FROM accounts
    WHERE member_id = ANY(payer_ids || recipient_ids) AND currency = NEW.currency
    ORDER BY member_id FOR NO KEY UPDATE;
    at := quits_now();

    IF NEW.collection_id IS NULL THEN
        SELECT coalesce(sum(amount_minor) FILTER (WHERE payer_id = ANY(payer_ids)), 0),
            coalesce(sum(amount_minor) FILTER (WHERE recipient_id = ANY(recipient_ids)), 0)
        INTO outgoing, incoming
        FROM transfers
        WHERE group_id = NEW.group_id AND state = 'funds_reserved' AND currency = NEW.currency
          AND expires_at > at AND collection_id IS NULL;

        room := least(
            (SELECT max(overpay_minor) - sum(net_minor - set_aside_minor) - outgoing FROM accounts
             WHERE member_id = ANY(payer_ids) AND currency = NEW.currency),
            (SELECT max(overpay_minor) + sum(net_minor - set_aside_minor) - incoming FROM accounts
             WHERE member_id = ANY(recipient_ids) AND currency = NEW.currency)
        );
    ELSE
        SELECT coalesce(sum(left_minor), 0) INTO room FROM unpaid_lines
        WHERE (collection_id, payer_id, recipient_id, currency)
            = (NEW.collection_id, NEW.payer_id, NEW.recipient_id, NEW.currency);
        room := room - (
            SELECT coalesce(sum(amount_minor), 0) FROM transfers
            WHERE collection_id = NEW.collection_id AND payer_id = NEW.payer_id
              AND state = 'funds_reserved' AND expires_at > at
        );
    END IF;

    IF NEW.amount_minor > room + NEW.excess_minor THEN
        PERFORM refuse('reservations_fit_the_guard');
    END IF;
    RETURN NEW;
END $$;

-- A wallet's net can change sign while none of its members' nets does.
CREATE OR REPLACE FUNCTION queue_debt_checks() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    member_ids bigint[] := wallet_of(NEW.member_id);
BEGIN
    IF sign(OLD.net_minor - OLD.set_aside_minor) <> sign(NEW.net_minor - NEW.set_aside_minor)
        OR cardinality(member_ids) > 1
    THEN
        INSERT INTO debt_checks (group_id, settlement_id)
        SELECT group_id, id FROM settlements
        WHERE group_id = NEW.group_id AND currency = NEW.currency
          AND ARRAY[payer_id, recipient_id] && member_ids AND state IN ('requested', 'disputed');
    END IF;
    RETURN NULL;
END $$;
DROP TRIGGER queue_debt_checks ON accounts;
CREATE TRIGGER queue_debt_checks AFTER UPDATE OF net_minor, set_aside_minor ON accounts
    FOR EACH ROW WHEN ((OLD.net_minor, OLD.set_aside_minor) <> (NEW.net_minor, NEW.set_aside_minor))
    EXECUTE FUNCTION queue_debt_checks();
