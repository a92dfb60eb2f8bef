ALTER TABLE pay_details ADD bic text, ADD note text;

-- Anyone can name a user in a group of their own, so payment details show only where their owner
-- has typed a command or tapped a button.
ALTER TABLE members ADD has_spoken boolean NOT NULL DEFAULT false;

-- An imported file can name any author. Only the key of a group's message proves who typed there.
UPDATE members SET has_spoken = true WHERE user_id IS NOT NULL AND EXISTS (
    SELECT FROM idempotency_keys
    WHERE group_id = members.group_id AND actor_id = members.id AND key LIKE 'message:-%'
);

-- The row of someone who was forgotten can come to stand for another user.
CREATE FUNCTION forget_having_spoken() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    NEW.has_spoken := false;
    RETURN NEW;
END $$;
CREATE TRIGGER speaking_stays_with_its_user BEFORE UPDATE OF user_id ON members
    FOR EACH ROW WHEN (OLD.user_id IS DISTINCT FROM NEW.user_id)
    EXECUTE FUNCTION forget_having_spoken();
