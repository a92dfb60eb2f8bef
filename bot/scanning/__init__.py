"""Turning a picture or a PDF into a receipt, on this machine."""
