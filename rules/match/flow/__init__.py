"""The match round the play: periods, the clock, the score, and what the referee decides."""
