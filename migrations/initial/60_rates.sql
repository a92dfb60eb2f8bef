-- The latest fetched rates, for all groups. value is null until a fetch succeeds.
CREATE TABLE rates (
    base text REFERENCES currencies,
    quote text REFERENCES currencies,
    value numeric CHECK (value > 0),
    source text,
    day date,
    fetched_at timestamptz,
    tried_at timestamptz NOT NULL,
    PRIMARY KEY (base, quote)
);

-- What an admin is asked to confirm. A group has one for a currency, and each is used once.
CREATE TABLE conversion_previews (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    group_id bigint NOT NULL REFERENCES groups,
    base text NOT NULL REFERENCES currencies,
    conversion jsonb NOT NULL,
    UNIQUE (group_id, base)
);
