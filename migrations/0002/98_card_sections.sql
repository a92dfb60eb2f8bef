-- What a card shows when it holds several notices, in order, so that each can be redrawn alone.
CREATE TABLE card_sections (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    group_id bigint NOT NULL,
    card_id bigint NOT NULL REFERENCES cards ON DELETE CASCADE,
    subject text,
    letter text NOT NULL
);
CREATE INDEX card_sections_of_card ON card_sections (card_id);
CREATE INDEX card_sections_by_subject ON card_sections (group_id, subject);
