-- What a chat message last said, so that an edit of it changes only what was edited.
-- reply_origin is the reply that completed a message which gave no amount.
CREATE TABLE statements (
    group_id bigint,
    origin text,
    reply_origin text,
    content jsonb NOT NULL,
    PRIMARY KEY (group_id, origin)
);
CREATE INDEX statements_by_reply ON statements (group_id, reply_origin)
    WHERE reply_origin IS NOT NULL;

-- Expenses that were recorded together, and so have one card.
CREATE TABLE expense_batches (
    group_id bigint,
    number integer,
    first_number integer NOT NULL,
    PRIMARY KEY (group_id, number),
    FOREIGN KEY (group_id, number) REFERENCES expenses
);
CREATE INDEX expenses_of_batch ON expense_batches (group_id, first_number);

-- The file stays with Telegram.
CREATE TABLE receipts (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    group_id bigint NOT NULL,
    number integer NOT NULL,
    file_id text NOT NULL,
    kind text NOT NULL CHECK (kind IN ('photo', 'document')),
    UNIQUE (group_id, number, file_id),
    FOREIGN KEY (group_id, number) REFERENCES expenses
);

-- A "not me" that needs the payer's agreement. version is the expense's when it was made.
CREATE TABLE objections (
    group_id bigint,
    number integer,
    member_id bigint REFERENCES members,
    version integer NOT NULL,
    answered boolean NOT NULL,
    PRIMARY KEY (group_id, number, member_id),
    FOREIGN KEY (group_id, number) REFERENCES expenses
);

-- The sharers who are ticked on a card and not saved yet.
CREATE TABLE sharer_picks (
    group_id bigint,
    number integer,
    member_ids bigint[] NOT NULL,
    PRIMARY KEY (group_id, number),
    FOREIGN KEY (group_id, number) REFERENCES expenses
);

CREATE TABLE bills (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    group_id bigint NOT NULL REFERENCES groups,
    origin text NOT NULL,
    content jsonb NOT NULL,
    UNIQUE (group_id, origin)
);

-- A search is too long for a button, which carries its id instead.
CREATE TABLE searches (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    group_id bigint NOT NULL REFERENCES groups,
    digest bytea NOT NULL,
    content jsonb NOT NULL,
    UNIQUE (group_id, digest)
);
