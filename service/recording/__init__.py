"""Video and traces of a live table: the encoder, the ring buffer for replays, and recordings of whole matches."""
