"""Undoing a change to the setup, which must know all that can refer to a member or a trip."""
