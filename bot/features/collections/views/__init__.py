"""Messages about collections and the pot."""
