"""Reading what follows each command."""
