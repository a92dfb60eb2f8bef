CREATE TABLE groups (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    currency text REFERENCES currencies,
    timezone text,
    language text NOT NULL DEFAULT 'en',
    quiet_hours boolean NOT NULL DEFAULT true
);

CREATE TABLE members (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    group_id bigint NOT NULL REFERENCES groups,
    name text NOT NULL,
    username text,
    user_id bigint,
    standing text NOT NULL CHECK (standing IN ('onlooker', 'active', 'left', 'merged')),
    weight numeric NOT NULL DEFAULT 1 CHECK (weight > 0),
    merged_into bigint REFERENCES members,
    CHECK ((standing = 'merged') = (merged_into IS NOT NULL))
);
CREATE INDEX members_of_group ON members (group_id);
CREATE UNIQUE INDEX one_member_a_user ON members (user_id, group_id) WHERE user_id IS NOT NULL;

CREATE TABLE preferences (
    member_id bigint PRIMARY KEY REFERENCES members,
    autoconfirm boolean NOT NULL DEFAULT false,
    muted boolean NOT NULL DEFAULT false,
    snoozed_until timestamptz
);

CREATE TABLE trips (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    group_id bigint NOT NULL REFERENCES groups,
    name text NOT NULL,
    currency text REFERENCES currencies,
    stays_home bigint[] NOT NULL DEFAULT '{}',
    started_at timestamptz NOT NULL,
    ended_at timestamptz
);
CREATE INDEX trips_of_group ON trips (group_id);
CREATE UNIQUE INDEX one_trip_at_a_time ON trips (group_id) WHERE ended_at IS NULL;

CREATE TABLE teams (
    group_id bigint REFERENCES groups,
    name text,
    member_ids bigint[] NOT NULL,
    PRIMARY KEY (group_id, name)
);

CREATE TABLE absences (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    group_id bigint NOT NULL REFERENCES groups,
    member_id bigint NOT NULL REFERENCES members,
    first_day date NOT NULL,
    last_day date NOT NULL,
    CHECK (first_day <= last_day)
);
CREATE INDEX absences_of_group ON absences (group_id, last_day);
