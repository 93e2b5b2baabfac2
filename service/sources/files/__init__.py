"""Files in; upright frames with true times out."""
