"""All of the domain's SQL. Nothing here commits."""
