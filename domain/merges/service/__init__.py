"""Use cases for merging two members, or the two ids of a chat."""
