"""A local Bot API server, as strict as Telegram. The demo's bot talks to it."""
