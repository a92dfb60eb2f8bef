def marked(card, mark):
    """The names that a collection's card lists with this mark."""
    rows = (row.removeprefix(mark) for row in card.text.splitlines() if row.startswith(mark))
    return [name for row in rows for name in row.partition(":")[0].strip().split(", ")]
