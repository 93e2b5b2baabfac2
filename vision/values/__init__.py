"""What crosses from the pixels to the estimate: plain values that can be stored, replayed and simulated."""
