"""A table's side of the desk link: it reports to the desk, and follows its orders."""
