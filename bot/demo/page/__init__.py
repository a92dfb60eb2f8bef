"""The demo's chat page: a small Telegram app for the local Bot API server."""
