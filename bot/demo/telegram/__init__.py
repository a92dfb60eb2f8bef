"""A local Bot API server, as strict as Telegram. The demo, the tests and the benchmarks use it."""
