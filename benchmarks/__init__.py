"""`uv run python -m benchmarks` measures the real `quits run`. See docs/speed.md."""
