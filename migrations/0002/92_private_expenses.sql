-- Not me is free for longer on such an expense. Its origin cannot say so, since a restore replaces it.
ALTER TABLE expenses ADD COLUMN added_in_private boolean;
