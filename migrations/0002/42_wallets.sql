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
