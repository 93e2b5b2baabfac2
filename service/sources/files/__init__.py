"""Photos and videos as sources of upright frames, timed in real-life seconds."""
