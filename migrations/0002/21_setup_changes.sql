-- A change of trips, teams, members or absences, kept for its Undo. It is no part of the books.
CREATE TABLE setup_changes (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    group_id bigint NOT NULL REFERENCES groups,
    origin text NOT NULL,
    content jsonb NOT NULL
);
CREATE INDEX setup_changes_of_group ON setup_changes (group_id, id);

ALTER TABLE chosen_settings ADD COLUMN chosen_by bigint REFERENCES members;
