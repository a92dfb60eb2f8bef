"""The Telegram side of Quits."""
