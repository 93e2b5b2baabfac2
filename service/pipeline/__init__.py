"""The stages between a frame and its verdicts. `analyze` runs them in line, and `serve` in two processes."""
