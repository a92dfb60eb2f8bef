-- The days on which members joined and left, for bills that are shared by the days lived there.
CREATE TABLE membership_changes (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    group_id bigint NOT NULL REFERENCES groups,
    member_id bigint NOT NULL REFERENCES members,
    day date NOT NULL,
    joined boolean NOT NULL,
    is_stated boolean NOT NULL DEFAULT false
);
CREATE INDEX membership_changes_of_group ON membership_changes (group_id);

-- Release 0.1.0 kept no such days, so they are estimated from the expenses for everyone. Someone
-- who was missing from one joined by the first that they had a part in. Someone who has left did
-- so by the next one after their last. Where there is no such expense yet, it is today.
WITH recorded AS (
    SELECT group_id, number, CAST(recorded_at AS date) AS added_on, paid || shares AS people,
           coalesce(split -> 'excluded', '[]') AS excluded, coalesce(stays_home, '{}') AS at_home,
           split ? 'everyone' OR EXISTS (
               SELECT FROM schedules
               WHERE schedules.group_id = expenses.group_id AND schedules.split ? 'everyone'
                 AND origin = 'repeat:' || schedules.number
           ) AS is_for_everyone
    FROM expenses LEFT JOIN (SELECT id AS trip_id, stays_home FROM trips) AS trips USING (trip_id)
), parts AS (
    SELECT members.id, members.group_id, members.standing, number, added_on, is_for_everyone,
           people ? same.id::text OR excluded @> to_jsonb(same.id) OR same.id = ANY(at_home)
               AS was_in
    FROM members
    JOIN members AS same ON coalesce(same.merged_into, same.id) = members.id
    LEFT JOIN recorded ON recorded.group_id = members.group_id
    WHERE members.standing IN ('active', 'left')
), spans AS (
    SELECT id, group_id, standing, coalesce(min(added_on), CAST(quits_now() AS date)) AS began_on,
           min(number) FILTER (WHERE was_in) AS first_in,
           min(number) FILTER (WHERE is_for_everyone) AS first_for_everyone,
           max(number) FILTER (WHERE was_in AND is_for_everyone) AS last_in
    FROM parts GROUP BY id, group_id, standing
), estimates AS (
    SELECT id, group_id, true AS joined, CASE
        WHEN first_for_everyone IS NULL OR first_in <= first_for_everyone THEN began_on
        ELSE (SELECT CAST(recorded_at AS date) FROM expenses
              WHERE group_id = spans.group_id AND number = first_in)
    END AS day
    FROM spans WHERE standing = 'active' OR last_in IS NOT NULL
    UNION ALL
    SELECT id, spans.group_id, false, min(added_on) FROM spans
    LEFT JOIN recorded ON recorded.group_id = spans.group_id AND is_for_everyone AND number > last_in
    WHERE standing = 'left' AND last_in IS NOT NULL GROUP BY id, spans.group_id
)
INSERT INTO membership_changes (group_id, member_id, day, joined)
SELECT group_id, id, coalesce(day, CAST(quits_now() AS date)), joined
FROM estimates ORDER BY joined DESC, id;
