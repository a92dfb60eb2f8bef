"""Handlers for collections and the pot."""
