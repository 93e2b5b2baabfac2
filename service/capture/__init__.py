"""The capture process: it reads frames, finds positions and facts in them, and sends those to the server."""
