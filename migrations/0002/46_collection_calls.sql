-- The messages that a collection has posted, of the few that it may.
ALTER TABLE collections
    ADD calls integer NOT NULL DEFAULT 0,
    ADD has_answered_joiner boolean NOT NULL DEFAULT false;
