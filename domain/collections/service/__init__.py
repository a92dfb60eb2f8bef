"""Use cases and queries of collections and the pot."""
