"""The event log, the results files and traces, and the types of the JSON in them."""
