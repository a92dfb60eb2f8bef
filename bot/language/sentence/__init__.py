"""Reads one line of an /add message.

1. `phrases` finds every phrase that the language's patterns allow, and marks each token that
   could bear on money.
2. `covers` picks sets of phrases that do not overlap, best first. The rest is the title.
3. `expenses` and `transfers` work out what each cover means, once for each choice that it leaves.
4. `ranking` orders the results. The first is sure only if it leaves no marked token in the title,
   took no guess, and has no equal that moves the money differently.

`lines` does this for each line of a message, or for several together.
"""
