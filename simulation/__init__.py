"""Generated scenes, and matches between bots with an all-seeing referee: for training, tests and benchmarks."""
