-- An expired claim can be denied by its recipient, and knows the settlement that took its place.
ALTER TABLE settlements
    DROP CONSTRAINT settlements_late_receipt_check,
    ADD CONSTRAINT settlements_late_receipt_check
        CHECK (late_receipt IN ('awaited', 'offered', 'denied', 'used', 'undone', 'withdrawn')),
    ADD successor_id bigint REFERENCES settlements;
CREATE INDEX settlements_by_successor ON settlements (successor_id) WHERE successor_id IS NOT NULL;

-- Release 0.1.0 kept no such link. There it is the pair's next payment of the same amount.
UPDATE settlements AS expired SET successor_id = (
    SELECT min(id) FROM settlements AS later
    WHERE (payer_id, recipient_id, currency, amount_minor)
        = (expired.payer_id, expired.recipient_id, expired.currency, expired.amount_minor)
      AND later.id > expired.id
      AND (state = 'confirmed' OR (state = 'marked_paid' AND expired.late_receipt = 'offered'))
)
WHERE late_receipt IN ('offered', 'used');

-- An expired claim now waits for its recipient, even through a time in which nothing is owed.
CREATE OR REPLACE FUNCTION queue_debt_checks() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO debt_checks (group_id, settlement_id)
    SELECT group_id, id FROM settlements
    WHERE group_id = NEW.group_id AND currency = NEW.currency
      AND NEW.member_id IN (payer_id, recipient_id) AND state IN ('requested', 'disputed');
    RETURN NULL;
END $$;
