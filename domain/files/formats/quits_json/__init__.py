"""Our own export: a group, whole, as JSON."""
