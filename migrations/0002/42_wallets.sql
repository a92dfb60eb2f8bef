-- Members with the same wallet_id settle as one. It is the lowest id among them.
ALTER TABLE members ADD wallet_id bigint REFERENCES members;
CREATE INDEX members_of_wallet ON members (wallet_id) WHERE wallet_id IS NOT NULL;

-- Those who have agreed are kept in agreed_ids: an adult by their own tap, a guest by an outsider's.
CREATE TABLE wallet_invitations (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    group_id bigint NOT NULL REFERENCES groups,
    sender_id bigint NOT NULL REFERENCES members,
    member_ids bigint[] NOT NULL,
    invited_ids bigint[] NOT NULL,
    agreed_ids bigint[] NOT NULL
);
CREATE INDEX wallet_invitations_of_group ON wallet_invitations (group_id);

-- The member, and all who share their wallet.
CREATE FUNCTION wallet_of(member_id bigint) RETURNS bigint[] LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN coalesce((
        SELECT array_agg(partner.id) FROM members JOIN members AS partner USING (wallet_id)
        WHERE members.id = member_id
    ), ARRAY[member_id]);
END $$;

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

    SELECT coalesce(sum(amount_minor) FILTER (WHERE payer_id = ANY(payer_ids)), 0),
        coalesce(sum(amount_minor) FILTER (WHERE recipient_id = ANY(recipient_ids)), 0)
    INTO outgoing, incoming
    FROM transfers
    WHERE group_id = NEW.group_id AND state = 'funds_reserved' AND currency = NEW.currency
      AND expires_at > at;

    room := least(
        (SELECT max(overpay_minor) - sum(net_minor) - outgoing FROM accounts
         WHERE member_id = ANY(payer_ids) AND currency = NEW.currency),
        (SELECT max(overpay_minor) + sum(net_minor) - incoming FROM accounts
         WHERE member_id = ANY(recipient_ids) AND currency = NEW.currency)
    );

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
    IF sign(OLD.net_minor) <> sign(NEW.net_minor) OR cardinality(member_ids) > 1 THEN
        INSERT INTO debt_checks (group_id, settlement_id)
        SELECT group_id, id FROM settlements
        WHERE group_id = NEW.group_id AND currency = NEW.currency
          AND ARRAY[payer_id, recipient_id] && member_ids AND state IN ('requested', 'disputed');
    END IF;
    RETURN NULL;
END $$;
DROP TRIGGER queue_debt_checks ON accounts;
CREATE TRIGGER queue_debt_checks AFTER UPDATE OF net_minor ON accounts
    FOR EACH ROW WHEN (OLD.net_minor <> NEW.net_minor) EXECUTE FUNCTION queue_debt_checks();

-- A request has moved no money, so it can pass to the partners who really pay and are paid.
DROP TRIGGER settlements_are_kept ON settlements;
CREATE TRIGGER settlements_are_kept BEFORE UPDATE OF group_id, currency OR DELETE OR TRUNCATE
    ON settlements FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();
CREATE TRIGGER only_requests_pass_to_partners BEFORE UPDATE OF payer_id, recipient_id
    ON settlements FOR EACH ROW WHEN (NOT (
        OLD.state = 'requested' AND NEW.state = 'requested'
        AND NEW.payer_id = ANY(wallet_of(OLD.payer_id))
        AND NEW.recipient_id = ANY(wallet_of(OLD.recipient_id))
    )) EXECUTE FUNCTION refuse_change();
