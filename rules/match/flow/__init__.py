"""The course of the match: periods, the clock, the score, and the referee's decisions."""
