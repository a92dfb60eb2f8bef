"""One use case a function: lock, load, ask the model, write, emit events."""
