-- A wallet as it was until someone left it. Its payments can still be reported by any of them.
CREATE TABLE former_wallets (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    group_id bigint NOT NULL REFERENCES groups,
    member_ids bigint[] NOT NULL,
    ended_at timestamptz NOT NULL
);
CREATE INDEX former_wallets_of_group ON former_wallets (group_id, ended_at);
