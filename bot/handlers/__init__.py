"""Commands and buttons, a file a feature."""
