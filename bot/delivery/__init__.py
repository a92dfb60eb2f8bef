"""Updates in and messages out, through tables that survive a crash."""
