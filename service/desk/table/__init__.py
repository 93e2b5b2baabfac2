"""A table's side: it reports to the desk, and follows its orders."""
