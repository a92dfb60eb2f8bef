"""The runner, and what every use case is built from."""
