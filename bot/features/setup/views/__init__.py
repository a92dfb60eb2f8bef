"""Messages about the welcome, help, /undo and notices about the bot itself."""
