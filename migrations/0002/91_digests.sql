-- Which of the group's messages lists each expense that was added in private. A message is known
-- by its first expense. This is no part of the books.
CREATE TABLE digest_lines (
    group_id bigint NOT NULL,
    number integer NOT NULL,
    first_number integer NOT NULL,
    PRIMARY KEY (group_id, number),
    FOREIGN KEY (group_id, number) REFERENCES expenses
);
