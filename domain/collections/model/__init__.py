"""Pure rules of collections and the pot."""
