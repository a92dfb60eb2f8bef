"""From an update to the handler that it is for, and the means that a handler has."""
