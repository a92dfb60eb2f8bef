"""Reads typed text, and holds each language's words and messages. Pure.

Bottom first: `text`, `values`, `sentence`, `corrections`, `commands`. `catalogs` words the replies.
"""
