"""The desk's side: the broker, what is known of every table, and the rounds."""
