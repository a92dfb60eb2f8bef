"""Handlers for pictures of receipts."""
