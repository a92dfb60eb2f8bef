-- How a Telegram user wants to be paid, in all their groups.
CREATE TABLE pay_details (
    user_id bigint PRIMARY KEY,
    scheme text NOT NULL,
    address text NOT NULL,
    holder text,
    changed_at timestamptz NOT NULL DEFAULT quits_now()
);

-- Settings with a default that someone has chosen for themselves, so only an admin changes them.
CREATE TABLE chosen_settings (
    group_id bigint REFERENCES groups,
    setting text,
    PRIMARY KEY (group_id, setting)
);

-- Claims that expired during quiet hours, whose two people are told in the morning.
CREATE TABLE morning_notices (
    settlement_id bigint PRIMARY KEY REFERENCES settlements,
    group_id bigint NOT NULL REFERENCES groups,
    due_at timestamptz NOT NULL
);
CREATE INDEX morning_notices_due ON morning_notices (due_at);
