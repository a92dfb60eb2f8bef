"""The welcome, help, /undo and notices about the bot itself."""
