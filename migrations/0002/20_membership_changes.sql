-- The days on which members joined and left, for bills that are shared by the days lived there.
CREATE TABLE membership_changes (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    group_id bigint NOT NULL REFERENCES groups,
    member_id bigint NOT NULL REFERENCES members,
    day date NOT NULL,
    joined boolean NOT NULL
);
CREATE INDEX membership_changes_of_group ON membership_changes (group_id);

-- Earlier joining days are unknown, so today's members count as there since the first expense.
INSERT INTO membership_changes (group_id, member_id, day, joined)
SELECT group_id, id, CAST(coalesce(began_at, quits_now()) AS date), true
FROM members LEFT JOIN (
    SELECT group_id, min(recorded_at) AS began_at FROM expenses GROUP BY group_id
) AS first_expenses USING (group_id)
WHERE standing = 'active' ORDER BY id;
