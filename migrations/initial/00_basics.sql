-- The one clock. Only the tests and the demo set the shift.
CREATE TABLE clock (
    only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    shift interval NOT NULL DEFAULT '0'
);
INSERT INTO clock DEFAULT VALUES;

CREATE FUNCTION quits_now() RETURNS timestamptz LANGUAGE plpgsql AS $$
BEGIN
    RETURN clock_timestamp() + (SELECT shift FROM clock);
END $$;

CREATE FUNCTION refuse(guard text) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    RAISE integrity_constraint_violation USING MESSAGE = guard, CONSTRAINT = guard;
END $$;

CREATE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM refuse(TG_NAME);
    RETURN NULL;
END $$;

-- Stored, so that an amount keeps its meaning when ISO 4217 changes or withdraws a code.
CREATE TABLE currencies (
    code text PRIMARY KEY CHECK (code ~ '^[A-Z]{3}$'),
    decimals smallint NOT NULL CHECK (decimals BETWEEN 0 AND 4)
);
CREATE TRIGGER currencies_keep_their_decimals BEFORE UPDATE ON currencies
    FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();
