"""What is known of the match beyond one position."""
