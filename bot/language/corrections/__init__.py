"""Reading a correction of an expense."""
