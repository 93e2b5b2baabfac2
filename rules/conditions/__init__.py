"""What one position shows, with no knowledge of how it came about."""
