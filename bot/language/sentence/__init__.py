"""Reads an /add message. For each line:

1. `phrases` finds every phrase that the language's patterns match, and flags each token that could
   affect the money.
2. `parses` picks sets of phrases that do not overlap, best first. The rest is the title.
3. `expenses` and `transfers` turn each parse into readings, one for each of its `branches`.
4. `ranking` orders the readings. The first is sure only if it leaves no flagged token in the title,
   took no guess, and does not tie with one that moves the money differently.

`lines` splits a message into such lines, and `message` is the entry point.
"""
